import { clip, plural } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { CONTINUATIONS, LONG_WAIT_MS, TRIES_PER_JOB } from '../limits.ts';
import { countedTurns, type Job, toolRuns } from '../model/job.ts';
import type { RoleName } from '../model/role.ts';
import type { Fault } from '../model-call.ts';

/** A pass that nobody could read must never end as a pass with no findings. */
const NEVER_DROPPED: RoleName[] = ['verifier', 'clerk'];

function toolsAreDone(agenda: Agenda, job: Job): boolean {
  return toolRuns(job)
    .map(({ key, name, input }) => agenda.task(key, job.claimId, name, input))
    .every(Boolean);
}

function isStuck(job: Job): boolean {
  const turns = countedTurns(job);
  const last = turns.at(-1);
  if (last?.stop === 'refused' && job.role !== 'verifier') return true;
  if (last?.wasted) return turns.filter((turn) => turn.wasted).length % TRIES_PER_JOB === 0;
  return last?.next === 'continue' && turns.filter((turn) => turn.next === 'continue').length % CONTINUATIONS === 0;
}

function mayTryAgain(agenda: Agenda, job: Job): boolean {
  if (!isStuck(job)) return true;
  const turns = countedTurns(job);
  const answer = agenda.gate(`reply/${job.id}/${turns.length}`, () => ({
    kind: 'reply',
    claimId: job.claimId,
    question: `${job.label}: no usable reply after ${plural(turns.length, 'call')} (${turns.at(-1)?.complaint}). Try again?`,
    evidence: turns.slice(-TRIES_PER_JOB).map((turn) => ({
      heading: `${turn.callId}: ${turn.complaint ?? turn.stop}`,
      text: clip(turn.text ?? '', 2000),
    })),
    choices: [
      {
        id: 'retry',
        label: 'Try again; to change its model or output limit, edit belay.toml first',
        leadsTo: [job.role],
      },
      ...(NEVER_DROPPED.includes(job.role) ? [] : [{ id: 'drop', label: 'Go on without this reply' } as const]),
    ],
    recommended: 'retry',
  }));
  if (answer?.choice === 'drop') agenda.record({ type: 'job_dropped', key: job.id });
  return answer?.choice === 'retry';
}

const CAUSES: Partial<Record<Fault, string>> = {
  credit: 'has no credit or allowance left',
  key: 'did not accept the key',
  request: 'turned the request down',
};

/** Nothing when the provider may be called; otherwise the time to look again, or `null` to wait for the person. */
function providerWait(agenda: Agenda, { trouble, role }: Job): string | null | undefined {
  // A restart or a mended setting earns another try at once, but a rate limit is the provider's word.
  if (!trouble || (trouble.epoch !== agenda.campaign.providerEpoch && trouble.fault !== 'rate-limit')) return undefined;
  const { provider, fault, message, retryAt, since, epoch } = trouble;
  const cause = CAUSES[fault];
  if (cause) {
    const answer = agenda.gate(`provider/${provider}/${fault}/${epoch}`, () => ({
      kind: 'provider',
      question: `The provider "${provider}" ${cause}: ${clip(message, 300)}`,
      evidence: [{ heading: 'Nothing was charged, and no attempt was used', text: message }],
      choices: [{ id: 'retry', label: 'I have fixed it: try again', leadsTo: [role] }],
      recommended: 'retry',
    }));
    if (answer) agenda.record({ type: 'providers_retried' });
    return null;
  }
  const key = `long-wait/${provider}/${agenda.campaign.callsFinished}`;
  const isLong = Date.parse(retryAt ?? agenda.now) - Date.parse(since) >= LONG_WAIT_MS;
  if (isLong && !agenda.isDone(key)) {
    agenda.record({
      type: 'noted',
      key,
      alert: 'wait',
      text: `A long wait on "${provider}"; Belay keeps trying. ${message}`,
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
