import { withoutSpace } from '../../text/format.ts';
import type { Claim } from '../model/claim.ts';
import { must, type State } from '../state.ts';

/** Goals and lemmas serve another statement, under the same Contract. */
export function serves({ kind }: Claim): boolean {
  return kind === 'goal' || kind === 'lemma';
}

/** The claim, then the one that it serves, and so on up. */
export function lineageOf(state: State, claim: Claim): Claim[] {
  return serves(claim) ? [claim, ...lineageOf(state, must(state.claims, claim.parentId ?? ''))] : [claim];
}

/** The statement for whose sake the claim is worked on. */
export function principalOf(state: State, claim: Claim): Claim {
  return lineageOf(state, claim).at(-1) ?? claim;
}

/** The claim with its goals, lemmas and counterexamples, at any depth. */
export function familyOf(state: State, claim: Claim): Claim[] {
  const children = state.claims.of(claim.id).filter((child) => serves(child) || child.kind === 'negation');
  return [claim, ...children.flatMap((child) => familyOf(state, child))];
}

/** Equal for two texts that differ only in layout. */
export function wordingOf(text: string): string {
  return withoutSpace(text)
    .replace(/\$|\\[()[\]]/g, '')
    .replace(/\.$/, '');
}

/** The claims that say this, in the language of `speaker`. */
export function claimsSaying(state: State, statement: string, { core }: Claim): Claim[] {
  const wording = wordingOf(statement);
  return state.claims
    .all()
    .filter((claim) => claim.core.definitions === core.definitions && claim.core.conventions === core.conventions)
    .filter((claim) => wordingOf(claim.statement) === wording);
}
