import { type Hold, timeText } from '../campaign/holds.ts';
import type { State } from '../campaign/state.ts';
import { type Status, statusOf } from '../campaign/status.ts';
import { DISK_FULL, hasRoom, isWritable } from '../store/disk.ts';
import { type Liveness, livenessOf } from '../store/lock.ts';
import type { Store } from '../store/store.ts';
import { oneLine } from '../text/format.ts';
import { spoolTail } from '../tui/spool.ts';

function orchestratorHold({ state: life, heartbeat }: Liveness, state: State): string | false {
  const since = heartbeat && timeText(new Date(heartbeat.at).toISOString());
  if (life === 'silent')
    return `The orchestrator has given no sign of life since ${since}; check its disk and quota, or stop and start it`;
  if (life === 'dead') return `The orchestrator died after ${since}; nothing goes on until you run \`belay start\``;
  const hasWork = state.jobs.open().length + state.tasks.open().length > 0;
  return life === 'stopped' && hasWork && 'No orchestrator runs; nothing goes on until you run `belay start`';
}

function diskHold(dir: string): string | false {
  if (!isWritable(dir)) return 'The folder is read-only, so the campaign cannot go on from here; copy it elsewhere';
  return !hasRoom(dir) && DISK_FULL;
}

/** A task's own last words say why it waits, as in a cluster's queue or under a library's rate limit. */
function taskHolds(dir: string, state: State): Hold[] {
  return state.tasks.open().map(({ id, tool, claimId, openedAt }) => {
    const words = oneLine(spoolTail(dir, id, 600)?.text.trimEnd().split('\n').at(-1) ?? '', 200);
    const text = `The ${tool} run for ${claimId} has been under way since ${timeText(openedAt)}${words && `: ${words}`}`;
    return { kind: 'task', text };
  });
}

/** The status, with what only the folder and the machine can tell. */
export function liveStatus(store: Store): Status {
  const liveness = livenessOf(store.dir);
  const isRunning = liveness.state === 'running' || liveness.state === 'silent';
  const held = (kind: Hold['kind'], text: string | false): Hold[] => (text ? [{ kind, text }] : []);
  return store.snapshot((state) =>
    statusOf(state, isRunning, [
      ...held('disk', diskHold(store.dir)),
      ...held('orchestrator', orchestratorHold(liveness, state)),
      ...(isRunning ? taskHolds(store.dir, state) : []),
    ]),
  );
}
