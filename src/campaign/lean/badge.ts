import { type Claim, isCitable } from '../model/claim.ts';
import type { State } from '../state.ts';
import { type Formalization, isAbout } from './model.ts';

export function badgeOf(row: Formalization | undefined): string | undefined {
  if (!row?.checked || !isAbout(row.checked, row)) return undefined;
  const { toolchain, citedAxioms } = row.checked;
  return citedAxioms.length > 0
    ? `Lean-checked only assuming ${citedAxioms.join(', ')} (${toolchain.version})`
    : `Lean-checked (${toolchain.version})`;
}

/** The words of a claim's Lean badge, if it has one. */
export function leanBadge(state: State, claim: Claim): string | undefined {
  return isCitable(claim) ? badgeOf(state.formalizations.get(claim.id)) : undefined;
}
