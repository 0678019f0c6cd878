import { type Claim, isCitable } from '../model/claim.ts';
import type { State } from '../state.ts';
import { type Formalization, isAbout } from './model.ts';

export function markOf(row: Formalization | undefined): string | undefined {
  if (!row?.checked || !isAbout(row.checked, row)) return undefined;
  const { toolchain, citedAxioms } = row.checked;
  return citedAxioms.length > 0
    ? `Lean-checked only assuming ${citedAxioms.join(', ')} (${toolchain.version})`
    : `Lean-checked (${toolchain.version})`;
}

/** The words of a claim's Lean mark, if it has one. */
export function leanMark(state: State, claim: Claim): string | undefined {
  return isCitable(claim) ? markOf(state.formalizations.get(claim.id)) : undefined;
}
