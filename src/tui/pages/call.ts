import type { Call } from '../../campaign/model/job.ts';
import { must } from '../../campaign/state.ts';
import { promptText, replyText } from '../../providers/prompt-text.ts';
import { relayPath } from '../../store/layout.ts';
import { span } from '../draw/lines.ts';
import { keyFor } from '../input/keys.ts';
import type { Entry, Page, Pane, Route } from '../page.ts';
import { spoolStamp } from '../spool.ts';
import type { Watch } from '../watch.ts';
import {
  clock,
  cost,
  document,
  dotted,
  duration,
  link,
  prose,
  proseSection,
  remark,
  section,
  verbatim,
} from './parts.ts';
import { readable, streamEntries } from './work.ts';

/** As much of a reply in progress as can be scrolled back through. All of it is there once it ends. */
const LIVE_BYTES = 48_000;

export function promptOf({ store }: Watch, call: Call): string {
  const started = store.eventAt(call.startSeq, 'call_started');
  return started ? promptText(started.prompt) : '';
}

function replyOf({ store }: Watch, call: Call): string {
  const finished = store.eventAt(call.endSeq, 'call_finished');
  return finished ? replyText(finished) : '';
}

function facts(watch: Watch, call: Call): Entry[] {
  const { id, usage, endedAt, startedAt, costUsd } = call;
  const inputTokens = usage && usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
  const failure = watch.store.eventAt(call.endSeq, 'call_failed');
  const { reading, concessions } = watch.store.eventAt(call.endSeq, 'call_finished') ?? {};
  const summary = dotted(
    call.role,
    call.model,
    call.batch && (endedAt ? 'batched' : 'waits in a batch'),
    clock(startedAt, watch.now),
    endedAt && `${call.ending} after ${duration(Date.parse(endedAt) - Date.parse(startedAt))}`,
    costUsd === undefined
      ? call.reservedUsd > 0 && `${cost(watch, call.reservedUsd)} reserved`
      : cost(watch, costUsd, call.estimated),
    usage && `${inputTokens} tokens in, ${usage.outputTokens} out`,
  );
  return [
    remark(summary),
    ...(concessions ? [remark(`The server took it only with ${concessions.join(', ')}.`)] : []),
    ...[failure?.message, reading?.complaint].flatMap((text) => (text ? [remark(text, 'bad')] : [])),
    link({ page: 'prompt', id }, [span('The exact prompt')]),
    ...(endedAt && !failure ? [link({ page: 'reply', id }, [span('The exact reply')])] : []),
  ];
}

function relayEntries(watch: Watch, call: Call): Entry[] {
  const step = (number: number, text: string): Entry => ({ lead: [span(`${number}. `, 'bold')], text: [span(text)] });
  return [
    step(1, `Press ${keyFor('copy-prompt')} to copy the prompt, and paste it into a fresh chat with any model.`),
    step(2, `Copy the whole reply and paste it here, or save it as ${relayPath(watch.dir, call.id, 'reply')}`),
    ...section('The prompt', verbatim(promptOf(watch, call), 'dim')),
  ];
}

function livePane(watch: Watch, open: Route & { id: string }, title: string): Pane {
  const stamp = (): string => spoolStamp(watch.dir, open.id);
  return {
    id: 'live',
    title,
    entries: () => streamEntries(watch, open, LIVE_BYTES),
    stamp,
    follows: true,
    grows: true,
  };
}

export function callPage(watch: Watch, id: string): Page {
  const call = must(watch.state.calls, id);
  const about: Pane = {
    id: 'about',
    title: `${id}: ${call.label}`,
    entries: () => facts(watch, call),
    least: 4,
    rank: 1,
  };
  const page = { name: id, claimId: call.claimId };
  if (call.endSeq !== undefined) {
    const entries = (): Entry[] => [
      ...facts(watch, call),
      ...proseSection(watch, 'Reply', readable(replyOf(watch, call))),
    ];
    return { ...page, columns: [[{ ...about, entries }]], source: () => replyOf(watch, call) };
  }
  if (call.providerKind === 'relay')
    return { ...page, columns: [[{ ...about, entries: () => relayEntries(watch, call) }]], relayId: id };
  return { ...page, columns: [[about, livePane(watch, { page: 'call', id }, 'Reply, as it comes')]], focus: 'live' };
}

export function exactPage(watch: Watch, id: string, part: 'prompt' | 'reply'): Page {
  const call = must(watch.state.calls, id);
  const source = (): string => (part === 'prompt' ? promptOf : replyOf)(watch, call);
  return document(part, `The exact ${part} of ${id}`, () => verbatim(source()), {
    claimId: call.claimId,
    source,
    still: true,
  });
}

export function taskPage(watch: Watch, id: string): Page {
  const { tool, claimId, input, result, status } = must(watch.state.tasks, id);
  const title = `${tool} for ${claimId}`;
  if (status === 'open') return { name: tool, claimId, columns: [[livePane(watch, { page: 'task', id }, title)]] };
  const entries = (): Entry[] => [
    ...section(
      result?.ok === false ? 'It failed' : 'Result',
      result ? verbatim(result.text) : prose(watch, 'It was cancelled.'),
    ),
    ...section('Input', verbatim(input, 'dim')),
  ];
  return document(tool, title, entries, { claimId, source: () => result?.text ?? input });
}
