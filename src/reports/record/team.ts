import { must } from '../../campaign/state.ts';
import { recordStep, stepsOfJob } from '../../campaign/teams/steps.ts';
import { isTeamJob, laneOf, turnOf } from '../../campaign/teams/turns.ts';
import { idPrefix } from '../../record/graph.ts';
import { ROOT_LANE, type RunRecord } from '../../record/types.ts';
import type { Store } from '../../store/store.ts';

/**
 * The record of a run in which R is a model. A lane is a seat, and each of its turns is a brief or a continuation with
 * one return. Calls made after the run, to certify or judge its verdict, are no part of it.
 */
export function teamRecord({ state }: Pick<Store, 'state'>): RunRecord {
  const record: RunRecord = { messages: [], steps: [] };
  const briefed = new Set<string>();
  for (const job of state.jobs.all().filter(isTeamJob)) {
    const firstCall = job.turns[0]?.callId ?? job.runningCall;
    if (!firstCall) continue;
    const turn = turnOf(job.id);
    const lane = laneOf(turn);
    const steps = stepsOfJob(state, job);
    const endedAt = state.calls.get(job.turns.at(-1)?.callId ?? '')?.endedAt ?? '';
    if (lane === ROOT_LANE) {
      record.steps.push(...steps.map((step) => recordStep(step, endedAt)));
      continue;
    }
    const kind = briefed.has(lane) ? 'continuation' : 'brief';
    briefed.add(lane);
    const at = must(state.calls, firstCall).startedAt;
    record.messages.push({ type: 'message', id: `to-${turn}`, kind, from: ROOT_LANE, to: lane, at });
    if (steps.length === 0) continue;
    const id = `from-${turn}`;
    record.messages.push({ type: 'message', id, kind: 'return', from: lane, to: ROOT_LANE, at: endedAt });
    for (const step of steps) {
      record.steps.push({ ...recordStep(step, must(state.calls, idPrefix(step.parsedId)).startedAt), return: id });
    }
  }
  return record;
}
