import type { Agenda } from '../agenda.ts';
import type { Event } from '../events.ts';
import { claimKey } from '../ids.ts';
import type { Claim } from '../model/claim.ts';
import { verdictOf } from '../model/job.ts';
import { outcomeOf } from '../replies.ts';
import { requestSources, wantedIn } from './requests.ts';
import { citedWorks, scoutReport } from './scout-report.ts';

/** Whether the literature has been searched and nothing in it stops the work. */
export function scout(agenda: Agenda, claim: Claim): boolean {
  const { state, campaign } = agenda;
  const key = `scout/${claimKey(claim)}`;
  const job = agenda.job({ key, role: 'scout', label: `Scout the literature on ${claim.id}`, claimId: claim.id });
  if (!job) return false;

  // A load-bearing citation from memory stops the planning, just as the deciding source does.
  const recalled = citedWorks(state, job)
    .filter((work) => work.loadBearing && work.retrieval === 'MEMORY')
    .map((work) => ({
      citation: work.citation,
      need: `The Scout relies on it from memory: ${work.statement}`,
      deciding: true,
    }));
  if (!requestSources(agenda, key, claim.id, [...wantedIn(job), ...recalled])) return false;
  if (state.requests.open().some((request) => request.deciding && request.claimId === claim.id)) return false;

  if (outcomeOf('scout', job) !== 'settled') return true;
  const answer = agenda.gate(`settled/${claimKey(claim)}`, () => ({
    kind: 'settled',
    claimId: claim.id,
    question: `The Scout reports that ${claim.id} is settled in the literature. Accept that?`,
    evidence: [{ heading: 'The report', text: scoutReport(state, job) }],
    choices: [
      { id: 'accept', label: 'It is settled: stop work on it. Nothing is frozen' },
      { id: 'continue', label: 'Work on it all the same', leadsTo: ['planner'] },
    ],
    recommended: citedWorks(state, job).some((work) => work.loadBearing && work.retrieval === 'READ')
      ? 'accept'
      : 'continue',
  }));
  if (answer?.choice === 'accept') {
    const signed: Event[] =
      claim.id === campaign.rootId ? [{ type: 'outcome_signed', outcome: 'settled', claimId: claim.id }] : [];
    agenda.record(
      { type: 'claim_closed', id: claim.id, status: 'settled', reason: verdictOf(job)?.statement ?? '' },
      ...signed,
    );
  }
  return answer?.choice === 'continue';
}
