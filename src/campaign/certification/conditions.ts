import { paragraphs } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Agenda } from '../agenda.ts';
import type { Claim } from '../model/claim.ts';
import { type Job, verdictOf } from '../model/job.ts';
import { isSameWork } from '../sources/requests.ts';
import { must, type State } from '../state.ts';
import { citedResult } from './bundle.ts';
import { foundationsOf } from './dependencies.ts';
import { isConditional, obstacleToFreeing, openAssumptions } from './freeze.ts';
import type { Assumption } from './model.ts';
import { isRechecked, recheckEvents } from './older-rules.ts';

interface Evidence {
  id: string;
  text: string;
}

/** Like a dismissal by Triage, a match is believed only when a second fresh reader agrees. */
function matchKeys(assumption: Assumption, evidence: Evidence): string[] {
  return [1, 2].map((number) => `matcher/${assumption.id}/${shortHash(evidence.text)}/opinion-${number}`);
}

/** What might give an assumption: a card that came after the proof or names its source, or a frozen result that the person names. */
function evidenceFor(state: State, claim: Claim, assumption: Assumption): Evidence[] {
  const { cardCount } = must(state.proofs, claim.proofId ?? '');
  const named = state.errands.of(claim.id).flatMap((errand) => (errand.kind === 'match' ? [errand.text] : []));
  const cards = state.cards
    .all()
    .filter(
      (card, index) => index >= cardCount || named.includes(card.id) || isSameWork(card.citation, assumption.reference),
    );
  const results = named
    .flatMap((id) => state.claims.get(id) ?? [])
    .filter((result) => result.status === 'frozen')
    .filter(
      (result) => !foundationsOf(state, must(state.proofs, result.proofId ?? '')).some(({ id }) => id === claim.id),
    );
  return [...cards, ...results.map((result) => ({ id: result.id, text: citedResult(result, claim) }))];
}

function gives(job: Job | undefined): boolean {
  return job !== undefined && verdictOf(job)?.outcome === 'gives';
}

export function freeConditional(agenda: Agenda, claim: Claim): void {
  const { state } = agenda;
  const proof = must(state.proofs, claim.proofId ?? '');
  if (!obstacleToFreeing(state, claim)) agenda.record({ type: 'claim_freed', id: claim.id });
  // Older rules freeze nothing new.
  if (proof.rules !== agenda.campaign.rules && !isConditional(state, proof) && !isRechecked(state, claim))
    agenda.record(...recheckEvents(state, claim));
  for (const assumption of openAssumptions(proof)) {
    for (const evidence of evidenceFor(state, claim, assumption)) {
      const ask = (key: string): Job | undefined =>
        agenda.job({
          key,
          role: 'matcher',
          label: `Check ${evidence.id} against what ${claim.id} assumes`,
          claimId: claim.id,
          given: () => ({
            assumption: { text: paragraphs(`The mark names: ${assumption.reference}`, assumption.text) },
            evidence: { text: evidence.text, ids: [evidence.id] },
          }),
        });
      if (matchKeys(assumption, evidence).every((key) => gives(ask(key)))) {
        agenda.record({
          type: 'assumption_discharged',
          proofId: proof.id,
          assumptionId: assumption.id,
          evidenceId: evidence.id,
        });
      }
    }
  }
}
