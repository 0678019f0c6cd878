import type { Event, LoggedEvent } from '../campaign/events.ts';
import { campaignOf, must, type State } from '../campaign/state.ts';
import { nameSteps } from '../campaign/teams/steps.ts';
import { isTeamJob, isTeamMode, laneOf, turnOf } from '../campaign/teams/turns.ts';
import { arrivalTime, indexRecord } from '../record/graph.ts';
import { instant } from '../record/time.ts';
import { ROOT_LANE, type RunRecord, type Step } from '../record/types.ts';
import type { Store } from './store.ts';

/**
 * Who did what, when, kept beside the tables so that any stretch of a run can be drawn without replaying its log.
 * A moment numbers the distinct times from 1. `total` counts the lane's steps so far, and `until` is the moment of a
 * brief's return.
 */
export const LANES_SCHEMA = `
  DROP TABLE IF EXISTS marks;
  CREATE TABLE marks (
    moment INTEGER NOT NULL, time REAL NOT NULL, lane TEXT NOT NULL, kind TEXT NOT NULL,
    total INTEGER NOT NULL, until INTEGER, newsId TEXT, steps TEXT NOT NULL
  );
  CREATE INDEX marks_by_moment ON marks (moment);
  CREATE INDEX marks_by_lane ON marks (lane, moment);
  CREATE INDEX briefs_by_return ON marks (until) WHERE until IS NOT NULL;
`;

const NOT_RETURNED = Number.MAX_SAFE_INTEGER;
const GIST_CHARACTERS = 600;

type Written = Pick<Step, 'id' | 'kind' | 'statement' | 'argument'>;
export type StepGist = [id: string, kind: Step['kind'], gist: string];

export interface Mark {
  moment: number;
  time: number;
  lane: string;
  kind: 'brief' | 'return' | 'wrote';
  total: number;
}

interface NewMark extends Pick<Mark, 'time' | 'lane' | 'kind'> {
  steps?: Written[];
  newsId?: string;
}

/** Whether R is Belay and the person. Its lane then holds the news, since its steps come only from a replay. */
export function isRootNews(state: State): boolean {
  const { mode } = campaignOf(state);
  return mode !== 'imported' && !isTeamMode(mode);
}

function importedMarks(record: RunRecord): NewMark[] {
  const graph = indexRecord(record);
  const marks = record.messages.map(
    ({ at, from, to, kind }): NewMark => ({
      time: instant(at),
      lane: from === ROOT_LANE ? to : from,
      kind: kind === 'return' ? kind : 'brief',
    }),
  );
  const arrivals = new Map<string, Written[]>();
  for (const step of record.steps) {
    const time = arrivalTime(graph, step.id);
    const key = `${time}/${step.lane}`;
    const steps = arrivals.get(key) ?? [];
    if (steps.push(step) > 1) continue;
    arrivals.set(key, steps);
    marks.push({ time, lane: step.lane, kind: 'wrote', steps });
  }
  return marks.sort((a, b) => a.time - b.time);
}

type CallEvent = Extract<Event, { type: 'call_started' | 'call_finished' | 'call_failed' }>;

/** In a team a lane is a seat, and a job is one brief and one return, however many calls it takes. */
function teamMarks(state: State, event: CallEvent, time: number): NewMark[] {
  const job = must(state.jobs, must(state.calls, event.id).jobKey);
  if (!isTeamJob(job)) return [];
  const lane = laneOf(turnOf(job.id));
  if (event.type === 'call_started')
    return lane !== ROOT_LANE && job.turns.length === 0 ? [{ time, lane, kind: 'brief' }] : [];
  const steps = job.status === 'done' ? nameSteps(turnOf(job.id), job.steps) : [];
  return steps.length > 0 ? [{ time, lane, kind: lane === ROOT_LANE ? 'wrote' : 'return', steps }] : [];
}

function callMarks(state: State, event: CallEvent, time: number): NewMark[] {
  if (isTeamMode(campaignOf(state).mode)) return teamMarks(state, event, time);
  const steps = event.type === 'call_finished' ? event.reading.steps : [];
  return [{ time, lane: event.id, kind: event.type === 'call_started' ? 'brief' : 'return', steps }];
}

function marksOf(state: State, { event, seq, at }: LoggedEvent): NewMark[] {
  if (event.type === 'record_imported' && campaignOf(state).mode === 'imported') return importedMarks(event.record);
  const [time, newsId] = [instant(at), String(seq)];
  const isCall = event.type === 'call_started' || event.type === 'call_finished' || event.type === 'call_failed';
  const marks = isCall ? callMarks(state, event, time) : [];
  if (state.news.get(newsId) && isRootNews(state)) marks.push({ time, lane: ROOT_LANE, kind: 'wrote', newsId });
  return marks;
}

const MARK = 'SELECT moment, time, lane, kind, total FROM marks';

export class Lanes {
  constructor(private readonly store: Store) {}

  /** For the writer, once it has applied the event. */
  note(state: State, logged: LoggedEvent): void {
    const { store } = this;
    for (const { time, lane, kind, steps = [], newsId = null } of marksOf(state, logged)) {
      const last = this.last();
      const moment = (last?.moment ?? 0) + Number(time !== last?.time);
      const total = (this.lastOf(lane, moment)?.total ?? 0) + steps.length;
      const gists = steps.map(
        (step): StepGist => [step.id, step.kind, (step.statement || step.argument).slice(0, GIST_CHARACTERS)],
      );
      if (kind === 'return')
        store
          .prepared('UPDATE marks INDEXED BY briefs_by_return SET until = ? WHERE until = ? AND lane = ?')
          .run(moment, NOT_RETURNED, lane);
      store
        .prepared('INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?, ?)')
        .run(moment, time, lane, kind, total, kind === 'brief' ? NOT_RETURNED : null, newsId, JSON.stringify(gists));
    }
  }

  last(): Mark | undefined {
    return this.store.prepared<[], Mark>(`${MARK} ORDER BY rowid DESC LIMIT 1`).get();
  }

  timeOf(moment: number): number | undefined {
    return this.store.prepared<[number], Mark>(`${MARK} WHERE moment = ? LIMIT 1`).get(moment)?.time;
  }

  /** The lane's latest mark up to a moment. */
  lastOf(lane: string, moment: number): Mark | undefined {
    return this.store
      .prepared<[string, number], Mark>(
        `${MARK} WHERE lane = ? AND moment <= ? ORDER BY moment DESC, rowid DESC LIMIT 1`,
      )
      .get(lane, moment);
  }

  /** The marks of these moments, led by the earlier briefs that were still out when they began. */
  between(first: number, last: number): Mark[] {
    const earlier = `${MARK} INDEXED BY briefs_by_return WHERE until >= @first AND moment < @first ORDER BY rowid`;
    const within = `${MARK} WHERE moment BETWEEN @first AND @last ORDER BY moment, rowid`;
    return [earlier, within].flatMap((sql) => this.store.prepared<[object], Mark>(sql).all({ first, last }));
  }

  /** What had arrived from a lane by a moment, earliest first: all of its latest marks that hold anything. */
  arrivals(lane: string, moment: number, marks: number): { newsId: string | null; steps: StepGist[] }[] {
    return this.store
      .prepared<[string, number, number], { newsId: string | null; steps: string }>(
        `SELECT newsId, steps FROM marks WHERE lane = ? AND moment <= ? AND (steps <> '[]' OR newsId IS NOT NULL)
         ORDER BY moment DESC, rowid DESC LIMIT ?`,
      )
      .all(lane, moment, marks)
      .map(({ newsId, steps }) => ({ newsId, steps: JSON.parse(steps) }))
      .reverse();
  }
}
