import type { Call } from '../../campaign/model/job.ts';
import type { State } from '../../campaign/state.ts';
import { assertsSomething, judgementOf } from '../../campaign/teams/judge.ts';
import { supportOf } from '../../campaign/teams/support.ts';
import { isTeamJob, MARKS } from '../../campaign/teams/turns.ts';
import { type TeamVerdict, teamVerdict, verdictStep } from '../../campaign/teams/verdict.ts';
import { roundUsd } from '../../campaign/work/budget.ts';
import { isClaim } from '../../record/support.ts';
import { type Rate, rate } from '../eval/score.ts';
import type { Arm } from './design.ts';

interface Measures {
  /** The run is over and judged. Until then it counts for nothing but its cost. */
  finished: boolean;
  claim: TeamVerdict['outcome'] | 'none';
  /** R claims a complete proof or disproof. */
  claimed: boolean;
  /** It does, nothing under it is left open, and the outside readers found it and all its support correct. */
  solved: boolean;
  /** Of the assertions in the verdict's support: how many were judged, were wrong, and got no usable judgement. */
  judged: number;
  mistakes: number;
  unjudged: number;
  loadBearingMistakes: number;
  verdictWrong: boolean;
  calls: number;
  costUsd: number;
  judgingUsd: number;
  seconds: number;
}

export interface Run extends Arm, Measures {
  problem: string;
  dir: string;
}

/** The time during which some call was running, so that a night spent waiting for money is not held against a run. */
export function busySeconds(calls: Pick<Call, 'startedAt' | 'endedAt'>[]): number {
  let [totalMs, coveredTo] = [0, Number.NEGATIVE_INFINITY];
  for (const { startedAt, endedAt = startedAt } of calls.toSorted((a, b) => a.startedAt.localeCompare(b.startedAt))) {
    const [start, end] = [Math.max(Date.parse(startedAt), coveredTo), Date.parse(endedAt)];
    totalMs += Math.max(0, end - start);
    coveredTo = Math.max(start, end);
  }
  return totalMs / 1000;
}

const costOf = (calls: Call[]): number => roundUsd(calls.reduce((sum, call) => sum + (call.costUsd ?? 0), 0));

export function measure(state: State): Measures {
  const verdict = verdictStep(state);
  const { all, loadBearing } = verdict ? supportOf(state, verdict) : { all: [], loadBearing: [] };
  const judgements = new Map(all.filter(assertsSomething).map((step) => [step.id, judgementOf(state, step)]));
  const count = (judgement?: string): number => [...judgements.values()].filter((one) => one === judgement).length;
  const onVerdict = verdict && judgementOf(state, verdict);
  const hasGap = loadBearing.some((step) => isClaim(step) && step.status !== 'proved');
  const calls = state.calls.all();
  const own = calls.filter(isTeamJob);
  return {
    finished: state.done.get(verdict ? MARKS.judged : MARKS.ended) !== undefined,
    claim: teamVerdict(state)?.outcome ?? 'none',
    claimed: verdict?.status === 'proved',
    solved: onVerdict === 'correct' && count('correct') === judgements.size && !hasGap,
    judged: judgements.size - count(undefined),
    mistakes: count('wrong'),
    unjudged: count(undefined),
    loadBearingMistakes: loadBearing.filter(({ id }) => judgements.get(id) === 'wrong').length,
    verdictWrong: onVerdict === 'wrong',
    calls: own.filter(({ endSeq }) => endSeq !== undefined).length,
    costUsd: costOf(own),
    judgingUsd: costOf(calls.filter(({ role }) => role === 'judge')),
    seconds: busySeconds(own),
  };
}

/** An arm over all the problems that it has finished. What is per run is missing while there is no such run. */
export interface Summary extends Arm {
  runs: number;
  claimed: number;
  solved: number;
  /** Wrong steps among those judged, pooled over the runs. */
  steps: Rate;
  epsilon?: number;
  mistakesPerRun?: number;
  costPerRunUsd?: number;
  secondsPerRun?: number;
}

export function summarize(arm: Arm, all: Run[]): Summary {
  const runs = all.filter(
    ({ finished, architecture, agents, verifying }) =>
      finished && architecture === arm.architecture && agents === arm.agents && verifying === arm.verifying,
  );
  const total = (name: 'claimed' | 'solved' | 'judged' | 'mistakes' | 'costUsd' | 'seconds'): number =>
    runs.reduce((sum, run) => sum + Number(run[name]), 0);
  const over = (sum: number, count: number): number | undefined => (count > 0 ? sum / count : undefined);
  return {
    ...arm,
    runs: runs.length,
    claimed: total('claimed'),
    solved: total('solved'),
    steps: rate(total('mistakes'), total('judged')),
    epsilon: over(total('mistakes'), total('judged')),
    mistakesPerRun: over(total('mistakes'), runs.length),
    costPerRunUsd: over(total('costUsd'), runs.length),
    secondsPerRun: over(total('seconds'), runs.length),
  };
}
