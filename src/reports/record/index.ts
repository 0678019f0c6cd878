import { setImmediate as nextTurn } from 'node:timers/promises';
import { replay } from '../../campaign/apply/index.ts';
import { memoryState } from '../../campaign/memory-state.ts';
import { campaignOf, type State } from '../../campaign/state.ts';
import { isTeamMode } from '../../campaign/teams/turns.ts';
import type { RunRecord } from '../../record/types.ts';
import type { Store } from '../../store/store.ts';
import { RecordBuilder } from './builder.ts';
import { teamRecord } from './team.ts';

/** Whether R is a model. */
export function isTeamRun(state: State): boolean {
  return isTeamMode(campaignOf(state).mode);
}

/** Stops after each event, for a caller that has other work. */
function* making(store: Store): Generator<void, RunRecord> {
  if (isTeamRun(store.state)) return store.snapshot((state) => teamRecord({ state }));
  const state = memoryState();
  const builder = new RecordBuilder(state);
  for (const logged of store.events()) yield replay(state, logged, builder);
  return builder.finish();
}

/** The campaign as a run record, made from its log. */
export function recordOf(store: Store): RunRecord {
  const work = making(store);
  for (let turn = work.next(); ; turn = work.next()) if (turn.done) return turn.value;
}

/** The same, with the event loop let in between events, so that a screen goes on answering keys. */
export async function recordInTurns(store: Store): Promise<RunRecord> {
  const work = making(store);
  for (let turn = work.next(); ; turn = work.next()) {
    if (turn.done) return turn.value;
    await nextTurn();
  }
}
