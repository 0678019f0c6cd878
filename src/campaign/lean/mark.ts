import type { Claim } from '../model/claim.ts';
import type { State } from '../state.ts';

/** The words of a claim's Lean mark, if it has one. */
export function leanMark(_state: State, _claim: Claim): string | undefined {
  return undefined;
}
