import type { Agenda } from '../agenda.ts';
import { isBeingProved, negationsOf } from '../certification/freeze.ts';
import { isSameAnswer, spareEnding, wasSpare } from '../certification/matching.ts';
import type { Proof } from '../certification/model.ts';
import { reviewOf } from '../certification/review.ts';
import type { RuledFinding } from '../certification/rulings.ts';
import type { Claim } from '../model/claim.ts';
import { must, type State } from '../state.ts';

function isOnItsWay(state: State, proof: Proof): boolean {
  const stops = ({ standing }: RuledFinding): boolean => ['upheld', 'escalated', 'needs-source'].includes(standing);
  return proof.status === 'in-review' && !reviewOf(state, proof).findings.some(stops);
}

/**
 * A Prover and the Refuter often find the same thing, and one hearing is enough. The second disproof blocks the
 * statement meanwhile, and goes to the referees as soon as a finding stops the first.
 */
export function awaitsItsTurn(agenda: Agenda, negation: Claim): boolean {
  const { state } = agenda;
  const parent = must(state.claims, negation.parentId ?? '');
  const siblings = negationsOf(state, parent);
  const refuting = siblings.find(({ status }) => status === 'frozen');
  if (refuting) {
    agenda.record(spareEnding(negation, refuting));
    return true;
  }
  // The Prover may answer no as well, and say more; nor could this freeze while the Prover is at work.
  if (negation.answersNo && isBeingProved(state, parent.id)) return true;
  return [
    ...siblings.flatMap(({ id }) => state.proofs.of(id)),
    ...state.proofs.of(parent.id).filter((proof) => isSameAnswer(state, proof, negation)),
  ].some((proof) => isOnItsWay(state, proof));
}

/** A statement is open again, so the disproof that was spared must be heard after all. */
export function recallSpares(agenda: Agenda, claim: Claim): void {
  const spare = negationsOf(agenda.state, claim).find((negation) => negation.sourceJob && wasSpare(negation));
  if (spare) agenda.record({ type: 'claim_revived', id: spare.id, reason: `${claim.id} is open again` });
}
