import { paragraphs } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import type { Event } from '../events.ts';
import type { Claim } from '../model/claim.ts';
import { rulesOf } from '../rules.ts';
import { isSameWork } from '../sources/citations.ts';
import { type Card, isUsable } from '../sources/model.ts';
import { must, type State } from '../state.ts';
import { citedResult } from './bundle.ts';
import { dependentsOf, foundationsOf, openAssumptions, retraction } from './dependencies.ts';
import { isConditional, obstacleToFreeing } from './freeze.ts';
import { askMatchers, type Match } from './matching.ts';
import type { Assumption, Proof } from './model.ts';
import { isRechecked, recheckEvents } from './older-rules.ts';
import { lackingSources } from './review.ts';

type Evidence = Match['evidence'];

/** What might give an assumption: a card that came after the proof or names its source, or a frozen result that the person names. */
function evidenceFor(state: State, claim: Claim, assumption: Assumption): Evidence[] {
  const proof = must(state.proofs, claim.proofId ?? '');
  const named = state.errands.of(claim.id).flatMap((errand) => (errand.kind === 'match' ? [errand.text] : []));
  const isOfThatWork = (citation = ''): boolean => isSameWork(citation, assumption.reference);
  const mayGive = (card: Card, index: number): boolean => {
    if (named.includes(card.id) || isOfThatWork(card.citation)) return true;
    if (!rulesOf(proof).assumesCitations) return index >= proof.cardCount;
    const request = state.requests.get(card.requestId ?? '');
    return request ? isOfThatWork(request.citation) : index >= proof.cardCount || proof.cites.includes(card.id);
  };
  const cards = state.cards.all().filter(mayGive).filter(isUsable);
  const results = named
    .flatMap((id) => state.claims.get(id) ?? [])
    .filter((result) => result.status === 'frozen')
    .filter(
      (result) => !foundationsOf(state, must(state.proofs, result.proofId ?? '')).some(({ id }) => id === claim.id),
    );
  return [...cards, ...results.map((result) => ({ id: result.id, text: citedResult(result, claim, rulesOf(proof)) }))];
}

/** A cited work has since been read, and lacks the result. What rests on nothing else falls at once. */
function hearLack(agenda: Agenda, claim: Claim, proof: Proof): void {
  const { state } = agenda;
  const { id } = claim;
  for (const lack of lackingSources(state, openAssumptions(proof))) {
    const [key, reason] = [`lack/${proof.id}/${lack.finding.id}`, lack.finding.text];
    if (agenda.isDone(key)) continue;
    const isUsed = dependentsOf(state, id).length > 0;
    const noted: Event = { type: 'noted', key, claimId: id, text: `A work that ${id} cites lacks the result` };
    agenda.record(noted, isUsed ? { type: 'claim_challenged', id, reason } : retraction(state, id, reason));
  }
}

export function freeConditional(agenda: Agenda, claim: Claim): void {
  const { state } = agenda;
  const proof = must(state.proofs, claim.proofId ?? '');
  if (!obstacleToFreeing(state, claim)) agenda.record({ type: 'claim_freed', id: claim.id });
  // Older rules freeze nothing new.
  if (proof.rules !== agenda.campaign.rules && !isConditional(state, proof) && !isRechecked(state, claim))
    agenda.record(...recheckEvents(state, claim));
  hearLack(agenda, claim, proof);
  for (const assumption of openAssumptions(proof)) {
    // After an amendment the same words may mean something else, so no earlier match counts.
    const id = claim.supersedes ? `${assumption.id}-${claim.id}` : assumption.id;
    const wanted = { id, text: paragraphs(`The mark names: ${assumption.reference}`, assumption.text) };
    for (const evidence of evidenceFor(state, claim, assumption)) {
      if (askMatchers(agenda, claim, `Check ${evidence.id} against what ${claim.id} assumes`, { wanted, evidence }))
        agenda.record({
          type: 'assumption_discharged',
          proofId: proof.id,
          assumptionId: assumption.id,
          evidenceId: evidence.id,
        });
    }
  }
}
