import type { CallFinished, LoggedEvent } from '../campaign/events.ts';
import type { Call } from '../campaign/model/job.ts';
import { campaignOf, must, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { amountText } from '../campaign/work/budget.ts';
import { replyText } from '../providers/prompt-text.ts';
import { replyFile } from '../reports/file-names.ts';
import { inline, minute } from '../reports/markdown.ts';
import type { Store } from '../store/store.ts';
import { FILES_META } from './disk.ts';
import { newSession, observe, type Session, sessionEntry } from './session.ts';

export const CURSOR_KEY = `${FILES_META}cursor`;
const RECENT_ARTIFACTS = 30;

/** How far the files have followed the log, with the little that must be remembered of the events before. */
export interface Cursor {
  seq: number;
  cycle: number;
  session?: Session;
  /** Whether that session has its entry in the log. */
  ended?: boolean;
  /** The last lines of the manifest. */
  artifacts: string[];
}

/** What one event adds to the files that only grow. */
interface Additions {
  log?: string;
  reply?: { name: string; content: string; manifestLine: string };
}

export function freshCursor(): Cursor {
  return { seq: 0, cycle: 0, artifacts: [] };
}

export function cursorOf(store: Store): Cursor {
  const stored = store.meta(CURSOR_KEY);
  return stored ? JSON.parse(stored) : freshCursor();
}

export function workAhead(state: State): { undone: string[]; next: string } {
  const undone = [...state.gates.open().map(({ id }) => `${id} waits`), ...state.jobs.open().map(({ label }) => label)];
  return { undone, next: nextAction(state) };
}

function replyOf(call: Call, finished: CallFinished, cycle: number): Additions['reply'] {
  const { reading, stop } = finished;
  const outcome = reading.steps.findLast(({ kind }) => kind === 'verdict')?.outcome;
  const status = {
    done: `accepted${outcome ? `, says ${outcome}` : ''}`,
    tools: 'asked for tools',
    continue: reading.complaint ? `unfinished: ${reading.complaint}` : 'prose, to be written up as steps',
    retry: `void: ${reading.complaint ?? stop}`,
  }[reading.next];
  const header = {
    id: call.id,
    agent: call.role,
    model: call.model,
    cycle: String(cycle),
    status,
    task: call.label,
    provider: call.providerKind,
    date: call.endedAt ?? '',
    cost:
      amountText({ costUsd: call.costUsd ?? 0, isUnpriced: call.providerKind === 'command' }) +
      (call.estimated ? ' (estimated)' : ''),
  };
  // A value that YAML could misread is written as a JSON string, which YAML also reads.
  const value = (raw: string): string => (/^\w[\w ,./-]*$/.test(raw) ? raw : JSON.stringify(inline(raw)));
  const lines = Object.entries(header).map(([field, raw]) => `${field}: ${value(raw)}\n`);
  const name = replyFile(call.id, call.role, cycle);
  const manifestLine = inline([call.id, name, call.label, call.model, `cycle ${cycle}`, status].join(' · '), 400);
  return { name, content: `---\n${lines.join('')}---\n\n${replyText(finished)}`, manifestLine };
}

/** Moves the cursor past one event. */
export function advance(cursor: Cursor, state: State, logged: LoggedEvent): Additions {
  const { seq, at, event } = logged;
  const { session } = cursor;
  cursor.seq = seq;
  if (session) observe(session, state, logged);
  if (event.type === 'attempts_started' && event.attempts.some(({ cycle }) => cycle)) cursor.cycle++;

  const news = state.news.get(String(seq));
  let log = news && `- ${minute(at)}: ${inline(news.text, 1000)}`;
  if (event.type === 'session_started') {
    if (session && !cursor.ended) log = `\n${sessionEntry(session, at)}- It ended without saying so.\n\n${log}`;
    cursor.session = newSession((session?.number ?? 0) + 1, at);
    cursor.ended = false;
  } else if (event.type === 'session_ended' && session) {
    const isLatest = session.number === campaignOf(state).sessions;
    log = `\n${sessionEntry(session, at, isLatest ? workAhead(state) : undefined)}${log}`;
    cursor.ended = true;
  }
  const reply = event.type === 'call_finished' ? replyOf(must(state.calls, event.id), event, cursor.cycle) : undefined;
  if (reply) cursor.artifacts = [...cursor.artifacts, reply.manifestLine].slice(-RECENT_ARTIFACTS);
  return { log, reply };
}
