import type { Agenda } from '../agenda.ts';
import type { Hold } from '../attack/progress.ts';
import { reviveOnNews } from '../attack/waves.ts';
import type { Claim } from '../model/claim.ts';
import { readThrough } from './read-through.ts';
import { offerWeakenings } from './weakening-menu.ts';

/** What happens when a statement's attempts are used up. */
export function retreat(agenda: Agenda, claim: Claim, hold: Hold | 'asked'): void {
  const { state } = agenda;
  // Work that waits on a paper or on the Refuter is not stalled.
  if (state.requests.open().some((request) => request.claimId === claim.id)) return;
  if (state.jobs.open().some((job) => job.role === 'refuter' && job.claimId === claim.id)) return;
  if (reviveOnNews(agenda, claim) || !readThrough(agenda, claim, hold)) return;
  if (offerWeakenings(agenda, claim) === 'declined')
    agenda.record({
      type: 'claim_closed',
      id: claim.id,
      status: 'set-aside',
      reason: claim.obstruction ?? 'It resisted',
    });
}
