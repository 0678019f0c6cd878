import { nextId } from '../ids.ts';
import type { Claim, NewClaim } from '../model/claim.ts';
import type { State } from '../state.ts';

const DISPROOF =
  'A complete disproof. An explicit counterexample must meet every hypothesis, and its failure must be confirmed by ' +
  'two independent methods, one of them exact. A script counts as evidence only where its captured output is shown.';

/** A counterexample is a proof of this claim, and needs the same five passes as any other. */
export function negationClaim(state: State, claim: Claim, attemptLimit: number, sourceJob?: string): NewClaim {
  const { quantifiers } = claim.core;
  return {
    id: nextId(state, 'N'),
    kind: 'negation',
    title: `${claim.id} is false`,
    statement: `The following statement is false.\n\n${claim.statement}`,
    core: {
      ...claim.core,
      quantifiers: quantifiers && `Of the statement that is denied: ${quantifiers}`,
      solution: DISPROOF,
    },
    pinned: true,
    parentId: claim.id,
    attemptLimit,
    sourceJob,
  };
}
