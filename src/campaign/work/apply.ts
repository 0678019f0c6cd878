import { dollars } from '../../text/format.ts';
import type { Handlers } from '../apply/handlers.ts';
import type { CallFinished, Stamp, WorkEvent } from '../events.ts';
import { useId } from '../ids.ts';
import type { Spending } from '../model/campaign.ts';
import type { Call, Job, ReplyStep, Turn } from '../model/job.ts';
import { campaignOf, type State, update, updateCampaign } from '../state.ts';
import { budgetState, roundUsd } from './budget.ts';
import { withPromptOf } from './choice-cost.ts';

function endCall(state: State, id: string, stamp: Stamp, ending: Partial<Call>): Call {
  const call = update(state.calls, id, { ...ending, endSeq: stamp.seq, endedAt: stamp.at });
  const reservedUsd = roundUsd(state.calls.open().reduce((sum, running) => sum + running.reservedUsd, 0));
  updateCampaign(state, { reservedUsd });
  return call;
}

function addSpending(state: State, call: Call, costUsd: number): void {
  const names = { role: call.role, claim: call.claimId, model: call.model, provider: call.provider };
  for (const by of ['role', 'claim', 'model', 'provider'] as const) {
    const id = `${by}/${names[by]}`;
    const before: Spending = state.spending.get(id) ?? { id, by, name: names[by], calls: 0, costUsd: 0 };
    const isUnpriced = before.isUnpriced || call.providerKind === 'command' || undefined;
    state.spending.put({ ...before, isUnpriced, calls: before.calls + 1, costUsd: roundUsd(before.costUsd + costUsd) });
  }
}

/** A continuation adds to the steps so far, and may write one of them again. */
export function mergeSteps(earlier: ReplyStep[], later: ReplyStep[]): ReplyStep[] {
  const rewritten = new Set(later.filter((step) => step.kind !== 'verdict').map((step) => step.local));
  const hasVerdict = later.some((step) => step.kind === 'verdict');
  const stands = (step: ReplyStep): boolean => (step.kind === 'verdict' ? !hasVerdict : !rewritten.has(step.local));
  return [...earlier.filter(stands), ...later];
}

type Failure = Pick<NonNullable<Job['trouble']>, 'fault' | 'message' | 'provider' | 'retryAt'>;

function troubleAfter(state: State, { trouble, role }: Job, failure: Failure, at: string): Job['trouble'] {
  const { providerEpoch: epoch, policy } = campaignOf(state);
  const count = trouble?.epoch === epoch ? trouble.count + 1 : 1;
  return { ...failure, epoch, endpoint: policy.endpoints?.[role], count, since: trouble?.since ?? at };
}

function afterReply(state: State, job: Job, call: Call, { text, stop, reading, retryAt }: CallFinished): Partial<Job> {
  const message = `A reply was broken off: ${reading.complaint}`;
  const outage: Failure = { fault: 'unavailable', message, provider: call.provider, retryAt };
  const { steps, ...rest } = reading;
  const accepted = reading.next === 'done' || reading.next === 'continue';
  // A Triage that is carried on may write a step again, and must not take back what it upheld.
  const kept = job.role === 'triage' && reading.next === 'continue' ? { strays: steps } : {};
  const turn: Turn = { ...rest, callId: call.id, stop, ...(accepted ? kept : { text, strays: steps }) };
  return {
    runningCall: undefined,
    trouble: stop === 'outage' ? troubleAfter(state, job, outage, call.endedAt ?? '') : undefined,
    turns: [...job.turns, turn],
    steps: accepted ? mergeSteps(job.steps, steps) : reading.keepsSteps ? job.steps : [],
    status: reading.next === 'done' ? 'done' : job.status,
    model: call.model,
    family: call.family,
  };
}

export const workHandlers: Handlers<WorkEvent> = {
  job_opened(state, { job: { key, ...job } }, { at }) {
    const earlier = state.jobs.get(key) ?? { turns: [], steps: [], shown: [] };
    state.jobs.put({ ...earlier, ...job, id: key, status: 'open', openedAt: at });
  },
  job_cancelled(state, { key }) {
    update(state.jobs, key, { status: 'cancelled' });
  },
  job_dropped(state, { key }) {
    update(state.jobs, key, { status: 'done', steps: [] });
  },
  call_started(state, event, { seq, at }) {
    const { id, jobKey, provider, providerKind, model, family, reservedUsd, carriedUsd, batchTag, shown } = event;
    useId(state, id);
    const { role, label, claimId } = update(state.jobs, jobKey, (job) => ({
      runningCall: id,
      shown: [...new Set([...job.shown, ...shown])],
    }));
    const whose = { jobKey, role, label, claimId, provider, providerKind, model, family };
    const batch = batchTag ? { tag: batchTag } : undefined;
    state.calls.put({ id, ...whose, reservedUsd, carriedUsd, batch, startedAt: at, startSeq: seq });
    updateCampaign(state, (campaign) => ({
      reservedUsd: roundUsd(campaign.reservedUsd + reservedUsd),
      promptsUsd: withPromptOf(campaign, role, reservedUsd),
    }));
  },
  call_queued(state, { id, batchId }) {
    const { label, claimId } = update(state.calls, id, ({ batch }) => ({ batch: batch && { ...batch, id: batchId } }));
    return { text: `${id} waits in a batch: ${label}`, claimId };
  },
  call_finished(state, event, stamp) {
    const { id, stop, usage, costUsd, estimated } = event;
    const before = campaignOf(state);
    const call = endCall(state, id, stamp, { ending: stop, usage, costUsd, estimated });
    update(state.jobs, call.jobKey, (waiting) => afterReply(state, waiting, call, event));
    addSpending(state, call, costUsd);
    const after = updateCampaign(state, {
      spentUsd: roundUsd(before.spentUsd + costUsd),
      estimatedUsd: roundUsd(before.estimatedUsd + (estimated ? costUsd : 0)),
      callsFinished: before.callsFinished + 1,
      unpricedCalls: before.unpricedCalls + Number(call.providerKind === 'command'),
      overrunId: costUsd > call.reservedUsd && call.providerKind !== 'replay' ? id : before.overrunId,
    });
    if (budgetState(before) === budgetState(after)) return undefined;
    const text = `The budget is ${budgetState(after)}: ${dollars(after.spentUsd)} of ${dollars(after.capUsd)}`;
    return { text, alert: 'budget' };
  },
  call_failed(state, { id, fault, message, retryAt }, stamp) {
    const { jobKey, provider } = endCall(state, id, stamp, { ending: fault, costUsd: 0 });
    update(state.jobs, jobKey, (job) => ({
      runningCall: undefined,
      trouble: troubleAfter(state, job, { fault, message, provider, retryAt }, stamp.at),
    }));
  },
  task_opened(state, { key, claimId, tool, input }, { at }) {
    state.tasks.put({ id: key, claimId, tool, input, status: 'open', openedAt: at });
  },
  task_finished(state, { key, result }) {
    update(state.tasks, key, { status: 'done', result });
  },
  task_cancelled(state, { key }) {
    update(state.tasks, key, { status: 'cancelled' });
  },
};
