import type { Agenda } from '../agenda.ts';
import type { Event } from '../events.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { rulesOf } from '../rules.ts';
import { isReadingSources } from '../sources/lookup.ts';
import { isUsable } from '../sources/model.ts';
import { requestSources } from '../sources/requests.ts';
import type { State } from '../state.ts';
import { certify } from './certify.ts';
import { cardsUsedBy, foundationsOf } from './dependencies.ts';
import type { Assumption, Proof } from './model.ts';
import { reviewOf } from './review.ts';
import { runRound } from './round.ts';
import { submitAgain } from './submission.ts';

/** Whatever was said against the text goes with it, and so do the external verdicts on it. */
function startOver(state: State, claim: Claim, proof: Proof, reason: string, cards: string[] = []): Event[] {
  const again = submitAgain(state, claim, proof, cards);
  const externals = cards.length > 0 ? [] : proof.externals;
  return [
    { type: 'proof_withdrawn', id: proof.id, reason },
    again,
    ...externals.map((verdict): Event => ({ type: 'external_received', proofId: again.proof.id, verdict })),
  ];
}

function requestAssumed(agenda: Agenda, proof: Proof, assumptions: Assumption[]): boolean {
  const wanted = assumptions.map(({ reference, text, unnamed }) => ({
    citation: reference,
    need: text,
    assumed: (rulesOf(proof).assumesCitations && !unnamed) || undefined,
  }));
  return requestSources(agenda, proof.hash, proof.claimId, wanted);
}

/** Takes a proof that is under review to its certificate, its rejection or its withdrawal. */
export function referee(agenda: Agenda, claim: Claim, proof: Proof): undefined {
  const { state, campaign } = agenda;
  const fallen = foundationsOf(state, proof).find((used): boolean => !isCitable(used));
  if (fallen) {
    const reason = `it rests on ${fallen.id}, which is ${fallen.status}`;
    return agenda.record({ type: 'proof_withdrawn', id: proof.id, reason });
  }
  const card = cardsUsedBy(state, proof).find(({ withdrawn }) => withdrawn);
  if (card) return agenda.record({ type: 'proof_withdrawn', id: proof.id, reason: `the card ${card.id} is withdrawn` });
  if (proof.rules !== campaign.rules)
    return agenda.record(...startOver(state, claim, proof, "it goes in again under today's rules"));
  if (!requestAssumed(agenda, proof, proof.assumptions)) return;

  // The person's own proof waits for the papers that came with it, so that no pass is bought without their cards.
  const { passes, findings } = reviewOf(state, proof);
  // Starting over would lose an external verdict that no clerk has read.
  const isUnread = proof.own && !passes.some((pass) => pass.started || (pass.external && rulesOf(proof).failsClosed));
  if (isUnread && state.documents.open().some(({ requestId }) => !requestId)) return;
  const newCards = state.cards.all().slice(proof.cardCount).filter(isUsable);
  if (newCards.length > 0 && (isUnread || findings.some(({ standing }) => standing === 'needs-source'))) {
    const ids = newCards.map(({ id }) => id);
    return agenda.record(...startOver(state, claim, proof, 'it goes in again with a new source card', ids));
  }

  const review = runRound(agenda, proof);
  if (review?.outcome === 'upheld') agenda.record({ type: 'proof_rejected', id: proof.id });
  if (review?.outcome !== 'clean') return;

  // A cited work is read first where it can be, since it may lack the result. Its cards are matched afterwards.
  const { assumptions } = review;
  const isRead = assumptions.length === 0 || !rulesOf(proof).assumesCitations || !isReadingSources(state);
  if (requestAssumed(agenda, proof, assumptions) && isRead) certify(agenda, claim, proof);
}
