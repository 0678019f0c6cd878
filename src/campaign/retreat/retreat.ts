import type { Agenda } from '../agenda.ts';
import type { Hold } from '../attack/progress.ts';
import type { Claim } from '../model/claim.ts';
import { jobsOf } from '../state.ts';
import { readThrough } from './read-through.ts';
import { offerWeakenings } from './weakening-menu.ts';

/** What happens when a statement's attempts are used up. */
export function retreat(agenda: Agenda, claim: Claim, hold: Hold | 'asked'): void {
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
  } else if (readThrough(agenda, claim, hold)) {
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
