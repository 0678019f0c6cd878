import { citedResult } from '../certification/bundle.ts';
import { dependentsOf } from '../certification/dependencies.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import type { State } from '../state.ts';

/** The card or frozen result of this id, as text, if a Lean statement of `claim` may assume it. */
export function borrowable(state: State, claim: Claim, id: string): string | undefined {
  const card = state.cards.get(id);
  if (card) return `### ${card.id}\n${card.text}`;
  const result = state.claims.get(id);
  if (!result || !isCitable(result) || id === claim.id) return undefined;
  return dependentsOf(state, claim.id).includes(id) ? undefined : citedResult(result, claim);
}

/** An axiom names what stands behind it, as in `S01_mordell`. The name comes from the compiled file. */
export function sourceOfAxiom(state: State, claim: Claim, name: string): string | undefined {
  return borrowable(state, claim, /(?:^|\.)([A-Z]\d+)(?:_[^.]*)?$/.exec(name)?.[1] ?? '');
}
