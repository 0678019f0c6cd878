import { paragraphs } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { deadPlansText, refuterReports } from '../attack/briefing.ts';
import { hintEvents } from '../attack/hints.ts';
import { claimKey } from '../ids.ts';
import type { Attempt, Claim } from '../model/claim.ts';
import { jobsOf } from '../state.ts';
import { stallText } from './stall.ts';
import { offerWeakenings } from './weakening-menu.ts';

/** After two cycles without a proof, the person reads what happened before anything is weakened. */
function readThrough(agenda: Agenda, claim: Claim, made: Attempt[]): boolean {
  const { state } = agenda;
  const kept = state.lemmas.of(claim.id).map(({ id, statement }) => `${id}: ${statement}`);
  const answer = agenda.gate(`read-through/${claimKey(claim)}/round-${claim.round}`, () => ({
    kind: 'read-through',
    claimId: claim.id,
    question: `${claim.id} has resisted ${made.length} attempts. Read what happened; what next?`,
    evidence: [
      { heading: claim.id, text: claim.statement },
      { heading: 'Why each attempt ended', text: deadPlansText(claim) },
      { heading: 'Lemmas kept, not refereed (`belay certify` sends one to the referees)', text: paragraphs(...kept) },
      { heading: 'The Refuter', text: refuterReports(state, claim).text },
      { heading: 'The four tests of a stall', text: stallText(state, claim) },
    ].filter(({ text }) => text),
    choices: [
      { id: 'weaken', label: 'Call the Weakener', leadsTo: ['weakener'] },
      {
        id: 'hint',
        label: 'Try again with a hint',
        needsNote: 'the hint',
        leadsTo: ['strategist', 'prover', 'prover', 'prover'],
      },
      { id: 'set-aside', label: 'Set it aside; it stays open in the record' },
    ],
    recommended: 'weaken',
  }));
  if (answer?.choice === 'hint') {
    agenda.record(...hintEvents(state, answer.note, claim.id), {
      type: 'claim_revived',
      id: claim.id,
      reason: 'you gave a hint',
    });
  }
  if (answer?.choice === 'set-aside') {
    agenda.record({
      type: 'claim_closed',
      id: claim.id,
      status: 'set-aside',
      reason: `It resisted ${made.length} attempts`,
    });
  }
  return answer?.choice === 'weaken';
}

/** What happens when a statement's attempts are used up. */
export function retreat(agenda: Agenda, claim: Claim, made: Attempt[]): void {
  const { state } = agenda;
  // Work that waits on a paper or on the Refuter is not stalled.
  if (state.requests.open().some((request) => request.claimId === claim.id)) return;
  if (state.jobs.open().some((job) => job.role === 'refuter' && job.claimId === claim.id)) return;
  const lastShown = new Set(jobsOf(state, 'prover', claim.id).flatMap((job) => job.shown));
  const asked = new Set(state.requests.of(claim.id).map((request) => request.id));
  const card = state.cards.all().find(({ id, requestId }) => asked.has(requestId ?? '') && !lastShown.has(id));
  if (card && !agenda.isDone(`revived/${claim.id}/${card.id}`)) {
    agenda.record(
      {
        type: 'noted',
        key: `revived/${claim.id}/${card.id}`,
        text: `${card.id} is new to ${claim.id}`,
        claimId: claim.id,
      },
      { type: 'claim_revived', id: claim.id, reason: `the source card ${card.id} has arrived` },
    );
  } else if (readThrough(agenda, claim, made)) {
    const ending = offerWeakenings(agenda, claim);
    if (ending === 'declined') {
      agenda.record({
        type: 'claim_closed',
        id: claim.id,
        status: 'set-aside',
        reason: claim.obstruction ?? 'It resisted',
      });
    }
  }
}
