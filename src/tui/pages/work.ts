import { END_MARKER } from '../../campaign/certification/bundle.ts';
import type { Call, Job, Task } from '../../campaign/model/job.ts';
import { oneLine } from '../../text/format.ts';
import { graphemes, type Line, lineWidth, span, widthOf } from '../draw/lines.ts';
import { glyph } from '../draw/look.ts';
import type { Entry, Route } from '../page.ts';
import { spoolTail, type Tail } from '../spool.ts';
import type { Watch } from '../watch.ts';
import { ago, clock, dotted, duration, prose, remark, verbatim } from './parts.ts';

/** A reply without its markup, for reading. The exact text is a page of its own. */
export function readable(reply: string): string {
  const stepTitle = (attributes: string): string =>
    dotted(
      ...['kind', 'id', 'class', 'outcome'].map((name) => new RegExp(`\\b${name}="([^"]*)"`).exec(attributes)?.[1]),
    );
  return reply
    .replace(/<step\s([^>]{0,400})>\s*/g, (_, attributes) => `\n## ${stepTitle(attributes)}\n`)
    .replace(/<\/?(?:step|statement|argument|title|note)>/g, '')
    .replace(/<\/?quote>/g, '"')
    .replace(/<\/[a-z]*$|<step\b[^>]{0,400}$/, '')
    .replace(END_MARKER, '')
    .replace(/\n{3,}/g, '\n\n');
}

/** From the start of a line, since a cut inside a formula would turn the rest of the text inside out. */
function wholeLines({ text, isCut }: Tail): string | undefined {
  if (!isCut) return text;
  const start = text.indexOf('\n');
  return start >= 0 && start < text.length / 2 ? text.slice(start + 1) : undefined;
}

export function streamEntries(watch: Watch, open: Route, maxBytes: number): Entry[] {
  const tail = 'id' in open && open.id ? spoolTail(watch.dir, open.id, maxBytes) : undefined;
  if (!tail) return [remark('Nothing has come yet.')];
  const whole = wholeLines(tail);
  if (open.page === 'task' || tail.part === 'thinking')
    return verbatim((whole ?? tail.text).trimEnd(), open.page === 'task' ? undefined : 'dim');
  return whole === undefined ? verbatim(readable(tail.text)) : prose(watch, readable(whole));
}

export function lastWords(text: string, width: number): Line {
  const all = graphemes(span(oneLine(text)).text);
  let [start, used] = [all.length, 1];
  while (start > 0 && used + widthOf(all[start - 1] ?? '') <= width) used += widthOf(all[--start] ?? '');
  return width > 4 ? [span((start > 0 ? glyph.more : '') + all.slice(start).join(''), 'dim')] : [];
}

function who(id: string, role: string, claimId: string): Line {
  return [span(id.padEnd(5), 'bold'), span(`${role.padEnd(10)} ${claimId.padEnd(4)} `)];
}

function running(watch: Watch, start: Line, verb: string, since: string, words: string, width: number): Line {
  if (!watch.isAlive) return [...start, span('interrupted', 'bad')];
  const line = [
    ...start,
    span(`${verb.padEnd(8)} `, 'accent'),
    span(`${duration(watch.now - Date.parse(since)).padStart(5)}  `),
  ];
  return [...line, ...lastWords(words, width - lineWidth(line))];
}

function callRow(watch: Watch, call: Call, width: number): Entry {
  const start = who(call.id, call.role, call.claimId);
  const entry: Entry = {
    key: call.id,
    open: { page: 'call', id: call.id },
    claimId: call.claimId,
    clip: true,
    text: [],
  };
  if (call.providerKind === 'relay') {
    const text = [...start, span('waits for your reply', 'urgent')];
    return { ...entry, relayId: call.id, text, right: [span(ago(call.startedAt, watch.now), 'dim')] };
  }
  // A batch goes on whether or not the orchestrator does.
  if (call.batch) {
    const since = `${clock(call.startedAt, watch.now)} (${duration(watch.now - Date.parse(call.startedAt))})`;
    return { ...entry, text: [...start, span('in a batch ', 'accent'), span(`since ${since}`)] };
  }
  const tail = spoolTail(watch.dir, call.id, 800);
  const verb = tail ? (tail.part === 'text' ? 'writing' : 'thinking') : 'waiting';
  const whole = tail && wholeLines(tail);
  const words = whole === undefined ? readable(tail?.text ?? '') : watch.math(readable(whole));
  return { ...entry, text: running(watch, start, verb, call.startedAt, words.replaceAll('## ', ''), width) };
}

function taskRow(watch: Watch, task: Task, width: number): Entry {
  const words = spoolTail(watch.dir, task.id, 400)?.text ?? '';
  const text = running(watch, who('run', task.tool, task.claimId), 'running', task.openedAt, words, width);
  return { key: task.id, open: { page: 'task', id: task.id }, claimId: task.claimId, clip: true, text };
}

function whyWaiting({ campaign, isAlive, now }: Watch, { trouble }: Job): string {
  if (!isAlive) return 'waits for the orchestrator';
  if (campaign.paused) return 'paused';
  if (!trouble) return campaign.shortfall ? 'waits for money' : 'queued';
  const left = Date.parse(trouble.retryAt ?? '') - now;
  return `${trouble.fault.replace('-', ' ')}${left > 0 ? `, retry in ${duration(left)}` : ''}: ${trouble.message}`;
}

/** What runs, and then what waits and why. The campaign is read once; the function gives the rows as of now. */
export function workRows(watch: Watch): (width: number) => Entry[] {
  const [calls, tasks] = [watch.state.calls.open(), watch.state.tasks.open()];
  const waiting = watch.state.jobs.open().filter((job) => !job.runningCall);
  return (width) => [
    ...calls.map((call) => callRow(watch, call, width)),
    ...tasks.map((task) => taskRow(watch, task, width)),
    ...waiting.map((job) => ({
      clip: true,
      text: [...who('', job.role, job.claimId), span(whyWaiting(watch, job), job.trouble ? 'urgent' : 'dim')],
    })),
  ];
}
