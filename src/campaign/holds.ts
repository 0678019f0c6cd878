import { dollars, oneLine } from '../text/format.ts';
import { type Call, type Job, toolRuns } from './model/job.ts';
import { campaignOf, type State } from './state.ts';
import { barTo, leftUsd } from './work/budget.ts';
import { ALL_PASSES, callsUsd } from './work/choice-cost.ts';

/** Something that keeps work from going on. */
export interface Hold {
  kind:
    | 'orchestrator'
    | 'disk'
    | 'paused'
    | 'gate'
    | 'relay'
    | 'batch'
    | 'provider'
    | 'money'
    | 'queue'
    | 'series'
    | 'task';
  /** A whole sentence, which also says what ends it. */
  text: string;
  /** When it ends by itself, if that is known. */
  until?: string;
  since?: string;
}

export function timeText(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;
}

/** Nothing if only the person can end the trouble, since a gate then says so. */
export function providerHold({ trouble, runningCall }: Job): Hold | undefined {
  if (!trouble?.retryAt || runningCall) return undefined;
  const { provider, fault, message, retryAt } = trouble;
  const what = fault === 'rate-limit' ? 'a rate limit' : 'an outage';
  const text = `Wait for the provider "${provider}", which has ${what}, until ${timeText(retryAt)} (${oneLine(message, 100)})`;
  return { kind: 'provider', text, until: retryAt };
}

export function batchHold({ id, label, provider, startedAt }: Call): Hold {
  const text = `Call ${id} (${label}) waits in a batch at "${provider}" since ${timeText(startedAt)}, for up to a day`;
  return { kind: 'batch', text, since: startedAt };
}

/** One for each provider: the last of its jobs to be tried again. */
function providerHolds(jobs: Job[]): Hold[] {
  const byTime = jobs.toSorted((a, b) => (a.trouble?.retryAt ?? '').localeCompare(b.trouble?.retryAt ?? ''));
  const entries = byTime.flatMap((job) => {
    const hold = providerHold(job);
    return hold ? [[job.trouble?.provider, hold] as const] : [];
  });
  return [...new Map(entries).values()];
}

/** It waits for nothing of its own: no call, provider, tool or gate. */
function isReady(state: State, job: Job): boolean {
  return (
    !job.runningCall &&
    !job.trouble &&
    toolRuns(job).every(({ key }) => state.tasks.get(key)?.status === 'done') &&
    !state.gates.open().some(({ key }) => key.startsWith(`reply/${job.id}/`))
  );
}

/** Jobs whose next call has not begun, while others run. */
function queueHolds(state: State, jobs: Job[]): Hold[] {
  const campaign = campaignOf(state);
  const queued = jobs.filter((job) => isReady(state, job));
  const isRunningAny = state.calls.open().some(({ providerKind }) => providerKind !== 'relay');
  const [first] = queued;
  if (!first || !isRunningAny || campaign.paused) return [];
  const who = queued.length > 1 ? `"${first.label}" and ${queued.length - 1} more wait` : `"${first.label}" waits`;
  const opensWork = first.role === 'prover' && first.turns.length === 0;
  const neededUsd = callsUsd(campaign, [first.role, ...(opensWork && !campaign.usesRest ? ALL_PASSES : [])]);
  const freeUsd = leftUsd(campaign) - campaign.reservedUsd;
  if (barTo(campaign, opensWork) || neededUsd > freeUsd) {
    const money = `${dollars(campaign.reservedUsd)} of the ${dollars(leftUsd(campaign))} that is left`;
    return [{ kind: 'money', text: `${who} for money, until the running calls end; they reserve ${money}` }];
  }
  return [{ kind: 'queue', text: `${who} for a turn with the provider, until a running call has begun or ended` }];
}

/** All that the log knows to hold work up. */
export function holdsIn(state: State): Hold[] {
  const jobs = state.jobs.open();
  const { paused, heldBySeries } = campaignOf(state);
  const pause: Hold = { kind: 'paused', text: 'The campaign is paused, until you run `belay resume`' };
  const relays = waitingRelayCalls(state);
  const relay: Hold = {
    kind: 'relay',
    text: `Relay prompts wait until you answer them: ${relays.join(', ')}`,
  };
  return [
    ...(paused ? [pause] : []),
    ...state.gates
      .open()
      .map(({ id, kind }): Hold => ({ kind: 'gate', text: `The ${kind} gate ${id} waits until you answer it` })),
    ...(relays.length > 0 ? [relay] : []),
    ...(heldBySeries ? [{ kind: 'series', text: heldBySeries } as const] : []),
    ...state.calls.open().flatMap((call) => (call.batch ? [batchHold(call)] : [])),
    ...providerHolds(jobs),
    ...queueHolds(state, jobs),
  ];
}

export function waitingRelayCalls(state: State): string[] {
  return state.calls.open().flatMap((call) => (call.providerKind === 'relay' ? [call.id] : []));
}
