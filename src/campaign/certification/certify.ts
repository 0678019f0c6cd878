import type { Agenda } from '../agenda.ts';
import type { Claim } from '../model/claim.ts';
import { must } from '../state.ts';
import { certificateFor } from './certificate.ts';
import { retractionPreview } from './challenge.ts';
import { retraction } from './dependencies.ts';
import { conflictKey, negationsOf, obstacleToCertifying, rivalProof } from './freeze.ts';
import { answerMatch, askMatchers, isSameAnswer, spareEnding } from './matching.ts';
import type { Proof } from './model.ts';
import { reviewOf } from './review.ts';

/** A statement and its negation both have five clean passes. At least one set of referees is wrong, and only the person can say which. */
function hearConflict(agenda: Agenda, disproof: Proof, proof: Proof): void {
  const { state } = agenda;
  const negation = must(state.claims, disproof.claimId);
  const claim = must(state.claims, proof.claimId);
  const isCertified = proof.status === 'certified';
  const answer = agenda.gate(conflictKey(proof, disproof), () => ({
    kind: 'conflict',
    claimId: claim.id,
    question: `${claim.id} and the counterexample ${negation.id} have both passed the referees. Which stands?`,
    evidence: [
      { heading: 'The proof', text: proof.bundle },
      { heading: 'The counterexample', text: disproof.bundle },
      ...(isCertified ? [{ heading: `What would fall with ${claim.id}`, text: retractionPreview(state, claim) }] : []),
    ],
    choices: [
      { id: 'counterexample', label: `The counterexample: ${claim.id} is false` },
      { id: 'proof', label: `The proof: reject ${negation.id}` },
    ],
  }));
  if (!answer) return;
  const reason = `The person sided with the ${answer.choice}`;
  const loser = answer.choice === 'proof' ? disproof : proof;
  if (loser.status === 'certified') agenda.record(retraction(state, loser.claimId, reason));
  else if (loser === disproof) agenda.record({ type: 'claim_closed', id: negation.id, status: 'rejected', reason });
  // A counterexample under review goes on to refute the claim. One that is certified already is only conditional.
  else if (disproof.status === 'certified')
    agenda.record({ type: 'claim_closed', id: claim.id, status: 'set-aside', reason });
}

/** For a proof whose round has come out clean. */
export function certify(agenda: Agenda, claim: Claim, proof: Proof): undefined {
  const { state } = agenda;
  if (!obstacleToCertifying(state, proof)) {
    const agreeing = negationsOf(state, claim).filter(
      (one) => one.status === 'open' && isSameAnswer(state, proof, one),
    );
    return agenda.record(certificateFor(state, proof), ...agreeing.map((negation) => spareEnding(negation, claim)));
  }
  const rival = rivalProof(state, proof);
  if (!rival || (rival.status !== 'certified' && reviewOf(state, rival).outcome !== 'clean')) return;
  const denies = claim.kind === 'negation' && must(state.claims, rival.claimId).parentId !== claim.id;
  const [disproof, affirming] = denies ? [proof, rival] : [rival, proof];
  const negation = must(state.claims, disproof.claimId);
  if (isSameAnswer(state, affirming, negation)) return;
  const match = answerMatch(state, affirming, negation);
  const label = `Compare the answers of ${affirming.claimId} and ${negation.id}`;
  if (!match || askMatchers(agenda, must(state.claims, affirming.claimId), label, match) === false)
    hearConflict(agenda, disproof, affirming);
}
