import type { ReplyStep } from '../campaign/model/job.ts';
import { STEP_KINDS, STEP_STATUSES, type StepKind, type StepStatus } from '../record/types.ts';
import { FIELDS, MISPLACED, type Tag, tagsIn } from './tags.ts';

const MAX_STEPS_PER_REPLY = 2000;

export interface ParsedStep extends ReplyStep {
  /** As it stands in the reply, tags and all. */
  source: string;
}

export interface ParsedReply {
  steps: ParsedStep[];
  tools: { name: string; input: string }[];
  /** The end marker follows the last step, and no step was left unfinished. */
  ended: boolean;
  /** Something looked like a step and could not be read as one. It might have been an objection. */
  garbled: boolean;
  /** The text outside the steps' fields, tool calls and thinking, without the end marker. */
  aside: string;
}

const END = /^[\s#*_`]{0,20}END\sOF\sARTIFACT\b[^\n]{0,40}$|#{2,4}\s?END\sOF\sARTIFACT\b[^\n#]{0,30}#{2}/im;
const STEP_DEBRIS = /(?:<|&lt;)(?:\/step\b|step\s+\w+\s*=)/i;

const KIND_SYNONYMS: Record<string, StepKind> = {
  finding: 'objection',
  ruling: 'check',
  theorem: 'lemma',
  claim: 'lemma',
  proposition: 'lemma',
  corollary: 'lemma',
  definition: 'lemma',
  remark: 'idea',
};

function word(value: string | undefined): string | undefined {
  return value
    ?.trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
}

/** A further paragraph, if the piece holds anything. */
function joined(earlier = '', piece = ''): string {
  const words = piece.trim();
  return earlier && words ? `${earlier}\n\n${words}` : earlier || words;
}

function safeId(id: string): string {
  return id.replace(/[^\w.'-]/g, '').slice(0, 40);
}

function idList(value: string | undefined): string[] {
  if (!value) return [];
  if (/^\d{1,40}$/.test(value)) return [value];
  return [...new Set(value.split(/[\s,;]+/).map(safeId))].filter((id) => id && id.toLowerCase() !== 'none');
}

/** An attribute may have been written as a field. Written both ways and differently, it is neither value. */
function attributesOf({ attributes }: Tag, fields: Record<string, string>): Record<string, string> {
  const misplaced = MISPLACED.filter((name) => fields[name]);
  if (misplaced.length === 0) return attributes;
  const moved = misplaced.map((name) => [
    name,
    word(attributes[name] ?? fields[name]) === word(fields[name])
      ? fields[name]
      : `${attributes[name]} ${fields[name]}`,
  ]);
  return { ...attributes, ...Object.fromEntries(moved) };
}

function stepOf(
  id: string,
  number: number,
  open: Tag,
  fields: Record<string, string>,
  source: string,
): ParsedStep | undefined {
  const { id: local, kind: spelled, status: claimed, uses, about, outcome, ...attributes } = attributesOf(open, fields);
  const name = word(spelled) ?? '';
  const kind =
    STEP_KINDS.find((known) => known === name) ??
    (Object.hasOwn(KIND_SYNONYMS, name) ? KIND_SYNONYMS[name] : undefined);
  if (!kind) return undefined;
  const { statement = '', argument = '', ...others } = fields;
  const usual: StepStatus = kind === 'idea' ? 'heuristic' : kind === 'blocked' ? 'blocked' : 'proved';
  // A status that we do not know is never taken for "proved".
  const status = claimed === undefined ? usual : (STEP_STATUSES.find((known) => known === word(claimed)) ?? 'partial');
  return {
    id,
    local: safeId(local ?? '') || String(number),
    kind,
    status,
    statement,
    argument,
    uses: idList(uses),
    about: idList(about),
    outcome: word(outcome),
    extra: { ...others, ...attributes },
    source,
  };
}

/** Reads the fields of the step that opens at `first`. Inside a field nothing is markup, so a quoted step stays a quotation. */
function readStep(
  text: string,
  tags: Tag[],
  first: number,
): { fields: Record<string, string>; next: number; end?: number; stray?: string } {
  const open = tags[first] as Tag;
  if (open.selfClosing) return { fields: {}, next: first + 1, end: open.end };
  const fields: Record<string, string> = {};
  let loose = '';
  let position = open.end;
  const finish = (next: number, stop: number, end: number | undefined): ReturnType<typeof readStep> => {
    // Words in a step but in no field are its content only when it has no other.
    const stray = joined(loose, text.slice(position, stop));
    if (fields.argument) return { fields, next, end, stray };
    if (stray) fields[fields.statement ? 'argument' : 'statement'] = stray;
    return { fields, next, end };
  };
  for (let index = first + 1; index < tags.length; index++) {
    const tag = tags[index] as Tag;
    if (tag.name === 'step')
      return tag.closes ? finish(index + 1, tag.start, tag.end) : finish(index, tag.start, tag.start);
    if (tag.closes || tag.selfClosing || !FIELDS.includes(tag.name)) continue;
    // A field whose closing tag was forgotten ends at the next tag.
    const last = tag.partner ?? index;
    const stop = tags[tag.partner ?? index + 1]?.start;
    if (stop === undefined) break;
    loose = joined(loose, text.slice(position, tag.start));
    fields[tag.name] = joined(fields[tag.name], text.slice(tag.end, stop));
    position = tag.partner === undefined ? stop : (tags[last] as Tag).end;
    index = last;
  }
  const rest = text.slice(position);
  const onlyTheClosingTagIsMissing = position > open.end && END.test(rest) && !/<\w+>/.test(rest);
  return { fields, next: tags.length, end: onlyTheClosingTagIsMissing ? position : undefined };
}

function withoutFence(input: string): string {
  const lines = input
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  return (lines[0]?.trim().startsWith('```') && lines.at(-1)?.trim() === '```' ? lines.slice(1, -1) : lines).join('\n');
}

/** The one parser for every role's reply. It is linear in the text, and changes no byte inside a field. */
export function parseReply(text: string, lane: string): ParsedReply {
  const tags = tagsIn(text);
  const reply: ParsedReply = { steps: [], tools: [], ended: false, garbled: false, aside: '' };
  let position = 0;
  const skipTo = (start: number, end: number): void => {
    const between = text.slice(position, start);
    reply.garbled ||= STEP_DEBRIS.test(between);
    reply.aside = joined(reply.aside, between.replace(END, ''));
    position = end;
  };
  for (let index = 0; index < tags.length; ) {
    const tag = tags[index] as Tag;
    const closer = tags[tag.partner ?? -1];
    if (closer && (tag.name === 'tool' || tag.name.startsWith('think'))) {
      if (tag.name === 'tool')
        reply.tools.push({
          name: word(tag.attributes.name) ?? '',
          input: withoutFence(text.slice(tag.end, closer.start)),
        });
      skipTo(tag.start, closer.end);
      index = (tag.partner ?? index) + 1;
    } else if (tag.name === 'step' && !tag.closes && Object.keys(tag.attributes).length > 0) {
      const { fields, next, end, stray } = readStep(text, tags, index);
      if (end === undefined || reply.steps.length >= MAX_STEPS_PER_REPLY) return reply;
      const number = reply.steps.length + 1;
      const step = stepOf(`${lane}-${number}`, number, tag, fields, text.slice(tag.start, end));
      if (step) reply.steps.push(step);
      else reply.garbled = true;
      skipTo(tag.start, end);
      reply.aside = joined(reply.aside, stray);
      index = next;
    } else index++;
  }
  reply.ended = END.test(text.slice(position));
  skipTo(text.length, text.length);
  return reply;
}
