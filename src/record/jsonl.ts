import { z } from 'zod';
import { BadInput } from '../errors.ts';
import { standardTime } from './time.ts';
import { type Message, type RunRecord, STEP_KINDS, STEP_STATUSES, type Step } from './types.ts';

export const RECORD_LIMITS = { entries: 2_000_000, lineLength: 20_000_000, nesting: 100, nameLength: 200 } as const;

// Names are printed in reports and on terminals, so they hold nothing that moves a cursor.
const A_NAME = `a name of 1 to ${RECORD_LIMITS.nameLength} characters with no control character`;
const name = z.string(A_NAME).regex(new RegExp(`^[^\\p{Cc}\\p{Cs}]{1,${RECORD_LIMITS.nameLength}}$`, 'u'), A_NAME);
const names = z.array(name, 'a list of ids');
const text = z.string('text');
const time = z.iso.datetime({ offset: true, error: 'a time with seconds and a zone, such as 2027-01-02T02:02:00Z' });
const oneOf = (values: readonly string[]): z.ZodType => z.enum(values, `one of ${values.join(', ')}`);

const SHAPES = {
  message: z.object({ id: name, kind: oneOf(['brief', 'continuation', 'return']), from: name, to: name, at: time }),
  step: z.object({
    id: name,
    lane: name,
    t: time,
    return: name.optional(),
    kind: oneOf(STEP_KINDS),
    status: oneOf(STEP_STATUSES),
    statement: text,
    argument: text,
    parents: names,
    about: names.optional(),
    outcome: text.optional(),
  }),
};

/** Checks the form of each line only. Duplicate ids, missing parents and cycles are left for the audit to report. */
export function parseRecord(source: string): RunRecord {
  const record: RunRecord = { messages: [], steps: [] };
  for (const [index, line] of source.split('\n').entries()) {
    if (line.trim() === '') continue;
    const refuse = (cause: string): never => {
      throw new BadInput(`Run record, line ${index + 1}: ${cause}.`);
    };
    if (record.messages.length + record.steps.length === RECORD_LIMITS.entries) {
      refuse(`a record holds at most ${RECORD_LIMITS.entries} messages and steps; split the run`);
    }
    const entry = parseEntry(line, refuse);
    if (entry.type === 'message') record.messages.push(entry);
    else record.steps.push(entry);
  }
  return record;
}

export function printRecord(record: RunRecord): string {
  return [...record.messages, ...record.steps].map((entry) => `${JSON.stringify(entry)}\n`).join('');
}

function parseEntry(line: string, refuse: (cause: string) => never): Message | Step {
  if (line.length > RECORD_LIMITS.lineLength) refuse(`longer than ${RECORD_LIMITS.lineLength} characters; shorten it`);
  let entry: unknown;
  try {
    entry = JSON.parse(line);
  } catch {
    refuse('not valid JSON; write one whole object on each line, and double each backslash in its text');
  }
  if (!isContainer(entry) || Array.isArray(entry)) refuse('not a JSON object; write one message or step on each line');
  if (entry.type !== 'message' && entry.type !== 'step') refuse('"type" must be "message" or "step"');
  if (nestsTooDeep(entry)) refuse(`nested more than ${RECORD_LIMITS.nesting} levels deep; flatten it`);
  if (entry.type === 'step') {
    for (const field of ['return', 'about', 'outcome']) if (entry[field] === null) delete entry[field];
  }
  const clock = entry.type === 'step' ? 't' : 'at';
  if (typeof entry[clock] === 'string') entry[clock] = standardTime(entry[clock]);
  const issue = SHAPES[entry.type].safeParse(entry).error?.issues[0];
  if (issue) {
    const [field, item] = issue.path.map(String) as [string, string?];
    if (!(field in entry)) refuse(`the ${entry.type} has no "${field}", which must be ${issue.message}`);
    refuse(`${item === undefined ? '' : `item ${Number(item) + 1} of `}"${field}" must be ${issue.message}`);
  }
  // The line's own object rather than the schema's copy, so that other programs' fields survive.
  return entry as unknown as Message | Step;
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function nestsTooDeep(entry: Record<string, unknown>): boolean {
  let level = [entry];
  for (let depth = 0; depth < RECORD_LIMITS.nesting && level.length > 0; depth++) {
    level = level.flatMap((container) => Object.values(container).filter(isContainer));
  }
  return level.length > 0;
}
