import type { ClaimCertified } from '../events.ts';
import { must, type State } from '../state.ts';
import { pinnedBy } from './bundle.ts';
import { dependentsOf } from './dependencies.ts';
import { isConditional } from './freeze.ts';
import type { Proof } from './model.ts';
import { reviewOf } from './review.ts';

/** All that is concluded when a proof has passed. The store and the audit each work it out again. */
export function certificateFor(state: State, proof: Proof): ClaimCertified {
  const claim = must(state.claims, proof.claimId);
  const { passes, assumptions } = reviewOf(state, proof);
  const clean = passes.filter((pass) => pass.state === 'clean');
  const status = isConditional(state, { ...proof, assumptions }) ? 'conditional' : 'frozen';
  return {
    type: 'claim_certified',
    id: claim.id,
    proofId: proof.id,
    status,
    statement: proof.answer === undefined ? undefined : pinnedBy(claim, proof).statement,
    assumed: assumptions.slice(proof.assumptions.length),
    referees: clean.map(({ model = '', family = '' }) => ({ model, family })),
    externalsClean: clean.filter((pass) => pass.external).length,
    lowered: claim.status === 'frozen' && status === 'conditional' ? dependentsOf(state, claim.id) : [],
  };
}
