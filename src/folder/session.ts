import type { LoggedEvent } from '../campaign/events.ts';
import type { State } from '../campaign/state.ts';
import { amountText } from '../campaign/work/budget.ts';
import { bullets, inline, minute } from '../reports/markdown.ts';
import { plural } from '../text/format.ts';

const LISTED = 5;

/** What one run of the orchestrator has done so far. It stays small however long that runs. */
export interface Session {
  number: number;
  startedAt: string;
  startedWith?: string;
  calls: Record<string, number>;
  models: string[];
  costUsd: number;
  isUnpriced?: boolean;
  results: string[];
  surprises: string[];
}

export function newSession(number: number, startedAt: string): Session {
  return { number, startedAt, calls: {}, models: [], costUsd: 0, results: [], surprises: [] };
}

/** Code cannot be surprised, so these stand in: the events that go against what the campaign expected. */
const SURPRISES = ['proof_rejected', 'attempt_ended', 'claim_challenged', 'claim_retracted', 'proof_withdrawn'];

export function observe(session: Session, state: State, { seq, event }: LoggedEvent): void {
  const news = state.news.get(String(seq));
  const adding = (lines: string[]): string[] => [...lines, inline(news?.text ?? '', 240)].slice(-LISTED);
  if (news && SURPRISES.includes(event.type)) session.surprises = adding(session.surprises);
  else if (news?.alert === 'result') session.results = adding(session.results);
  if (event.type === 'call_started') session.startedWith ??= state.calls.get(event.id)?.label;
  const call = event.type === 'call_finished' ? state.calls.get(event.id) : undefined;
  if (!call) return;
  session.calls[call.role] = (session.calls[call.role] ?? 0) + 1;
  session.models = [...new Set([...session.models, call.model])];
  session.costUsd += call.costUsd ?? 0;
  if (call.providerKind === 'command') session.isUnpriced = true;
}

/** `ahead` is what is left to do, where that is still known. */
export function sessionEntry(session: Session, at: string, ahead?: { undone: string[]; next: string }): string {
  const did = Object.entries(session.calls).map(([role, calls]) => plural(calls, `${role} call`));
  const listed = (lines: string[], otherwise: string): string => inline(lines.join('; '), 1500) || otherwise;
  return `### Session ${session.number}, ${minute(session.startedAt)} to ${minute(at)}\n\n${bullets([
    `Models: ${listed(session.models, 'none called')}`,
    `Spent: ${amountText(session)}`,
    `Started at: ${inline(session.startedWith ?? 'nothing to call', 200)}`,
    `Did: ${listed(did, 'bookkeeping only')}`,
    `Result: ${listed(session.results, 'nothing newly certified')}`,
    `SURPRISED ME: ${listed(session.surprises, 'no proof, plan or result fell')}`,
    ahead && `Did NOT do: ${listed(ahead.undone, 'nothing was left in flight')}`,
    ahead && `NEXT ACTION: ${inline(ahead.next, 1000)}`,
  ])}\n`;
}
