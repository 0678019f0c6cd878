import { clip, plural } from '../../text/format.ts';
import type { Agenda, Offer } from '../agenda.ts';
import { timeText } from '../holds.ts';
import { CONTINUATIONS, LONG_WAIT_MS, TRIES_PER_JOB } from '../limits.ts';
import type { Campaign } from '../model/campaign.ts';
import { countedTurns, isReport, type Job, type Turn, toolRuns } from '../model/job.ts';
import type { Fault } from '../model-call.ts';
import { must, type State } from '../state.ts';

function toolsAreDone(agenda: Agenda, job: Job): boolean {
  return toolRuns(job)
    .map(({ key, name, input }) => agenda.task(key, job.claimId, name, input))
    .every(Boolean);
}

function crosses(before: number, after: number, step: number): boolean {
  return Math.floor(after / step) > Math.floor(before / step);
}

/** An outage uses no try. But each is charged, so the person is asked once they have cost what the tries could have. */
function areOutagesDear(state: State, { turns }: Job): boolean {
  if (turns.at(-1)?.stop !== 'outage') return false;
  const shares = turns
    .filter(({ stop }) => stop === 'outage')
    .map(({ callId }) => must(state.calls, callId))
    .map(({ costUsd = 0, reservedUsd }) => (reservedUsd > 0 ? costUsd / reservedUsd : 0));
  const total = shares.reduce((sum, share) => sum + share, 0);
  return crosses(total - (shares.at(-1) ?? 0), total, TRIES_PER_JOB);
}

function isStuck(job: Job): boolean {
  const turns = countedTurns(job);
  const last = turns.at(-1);
  if (last?.stop === 'prompt-cut' || (last?.stop === 'refused' && job.role !== 'verifier')) return true;
  if (last?.wasted) return turns.filter((turn) => turn.wasted).length % TRIES_PER_JOB === 0;
  return last?.next === 'continue' && turns.filter((turn) => turn.next === 'continue').length % CONTINUATIONS === 0;
}

/** What a yes can buy before the person is asked again, each call repeating all the replies before it. */
function retryChoice({ state, campaign }: Agenda, job: Job, last: Turn): Offer<'reply'> {
  const { carriedUsd = 0 } = must(state.calls, last.callId);
  const wasted = job.turns.filter((turn) => turn.wasted).length;
  const calls = last.next === 'continue' && !last.wasted ? CONTINUATIONS : TRIES_PER_JOB - (wasted % TRIES_PER_JOB);
  const outputUsd = campaign.policy.ceilingsUsd[job.role];
  const label =
    last.stop === 'prompt-cut'
      ? "I have raised the server's context length: try again"
      : `Give it up to ${plural(calls, 'more try', 'more tries')}; to change its model or output limit, edit belay.toml first`;
  return {
    id: 'retry',
    label,
    leadsTo: Array(calls).fill(job.role),
    carriedShare: outputUsd && carriedUsd / outputUsd,
  };
}

function mayTryAgain(agenda: Agenda, job: Job): boolean {
  const isOutage = areOutagesDear(agenda.state, job);
  const turns = isOutage ? job.turns : countedTurns(job);
  const last = turns.at(-1);
  if (!last || !(isOutage || isStuck(job))) return true;
  const answer = agenda.gate(`reply/${job.id}/${isOutage ? 'outage-' : ''}${turns.length}`, () => ({
    kind: 'reply',
    claimId: job.claimId,
    question: `${job.label}: no usable reply after ${plural(turns.length, 'call')} (${last.complaint}). Try again?`,
    evidence: turns.slice(-TRIES_PER_JOB).map((turn) => ({
      heading: `${turn.callId}: ${turn.complaint ?? turn.stop}`,
      text: clip(turn.text ?? turn.aside ?? '', 2000),
    })),
    choices: [
      retryChoice(agenda, job, last),
      // A pass that nobody could read must never end as a pass with no findings.
      ...(isReport(job) ? [] : [{ id: 'drop', label: 'Go on without this reply' } as const]),
    ],
    recommended: 'retry',
  }));
  if (answer?.choice === 'drop') agenda.record({ type: 'job_dropped', key: job.id });
  return answer?.choice === 'retry';
}

/** A restart or a mended setting earns another try at once. A rate limit is the word of one endpoint, and holds for that. */
export function standingTrouble({ providerEpoch, policy }: Campaign, { trouble, role }: Job): Job['trouble'] {
  const stands =
    trouble?.fault === 'rate-limit' ? trouble.endpoint === policy.endpoints?.[role] : trouble?.epoch === providerEpoch;
  return stands ? trouble : undefined;
}

const CAUSES: Partial<Record<Fault, string>> = {
  credit: 'has no credit or allowance left',
  key: 'did not accept the key',
  request: 'turned the request down',
};

/** Nothing when the provider may be called; otherwise the time to look again, or `null` to wait for the person. */
function providerWait(agenda: Agenda, job: Job): string | null | undefined {
  const trouble = standingTrouble(agenda.campaign, job);
  if (!trouble) return undefined;
  const { provider, fault, message, retryAt, since, epoch } = trouble;
  const cause = CAUSES[fault];
  if (cause) {
    const answer = agenda.gate(`provider/${provider}/${fault}/${epoch}`, () => ({
      kind: 'provider',
      question: `The provider "${provider}" ${cause}: ${clip(message, 300)}`,
      evidence: [{ heading: 'Nothing was charged, and no attempt was used', text: message }],
      choices: [{ id: 'retry', label: 'I have fixed it: try again', leadsTo: [job.role] }],
      recommended: 'retry',
    }));
    if (answer) agenda.record({ type: 'providers_retried' });
    return null;
  }
  const key = `long-wait/${provider}/${agenda.campaign.callsFinished}`;
  const isLong = Date.parse(retryAt ?? agenda.now) - Date.parse(since) >= LONG_WAIT_MS;
  if (isLong && !agenda.isDone(key)) {
    const next = retryAt ? `tries again at ${timeText(retryAt)}` : 'keeps trying';
    agenda.record({
      type: 'noted',
      key,
      alert: 'wait',
      text: `A long wait on "${provider}"; Belay ${next}. ${message}`,
    });
  }
  return retryAt && retryAt > agenda.now ? retryAt : undefined;
}

/** The one agent loop: every role's job runs its tools, waits out its provider and is retried within bounds here. */
export function advanceJobs(agenda: Agenda): { ready: Job[]; wakeAt?: string } {
  const ready: Job[] = [];
  const waits: string[] = [];
  for (const job of agenda.state.jobs.open()) {
    if (!agenda.jobKeys.has(job.id) || job.runningCall) continue;
    if (!toolsAreDone(agenda, job) || !mayTryAgain(agenda, job)) continue;
    const wait = providerWait(agenda, job);
    if (wait) waits.push(wait);
    if (wait === undefined) ready.push(job);
  }
  return { ready, wakeAt: waits.sort()[0] };
}
