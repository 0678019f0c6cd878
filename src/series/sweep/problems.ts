import { z } from 'zod';
import type { Posed } from '../../campaign/model/campaign.ts';
import { BadInput } from '../../errors.ts';
import { slugOf } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { parseLines } from '../json-lines.ts';
import type { Member } from '../series.ts';

const MAX_PROBLEMS = 5000;
/** Far above any statement, and about what a model can read. */
const MAX_PROBLEM_CHARACTERS = 1_000_000;
const MAX_ID_CHARACTERS = 200;

export interface Problem extends Posed {
  id: string;
  /** Where the person wrote it, for messages. */
  place: string;
}

/** Any other field is dropped here, so that an answer which lies beside a problem cannot reach a model. */
const line = z.object({ id: z.union([z.string().trim().min(1), z.int()]), problem: z.string().trim().min(1) });

export function problemsInLines(text: string, path: string): Problem[] {
  const lines = parseLines(text, path, line, 'an "id" and a "problem"');
  if (lines.length === 0) throw new BadInput(`${path} holds no problem; give one JSON object on each line.`);
  return lines.map(({ number, fields }) => {
    const id = String(fields.id);
    const origin = { name: id, posed: fields.problem, context: '', macros: '', sourceName: 'a list of problems' };
    return { ...origin, id, place: `${path}, line ${number}` };
  });
}

/** The id itself where that is a safe name on every file system, also one that ignores case. */
export function folderFor(id: string): string {
  return /^[a-z0-9][a-z0-9_-]{0,59}$/.test(id) ? id : `${slugOf(id) || 'problem'}.${shortHash(id).slice(0, 8)}`;
}

export function isSameProblem(one: Pick<Posed, 'posed' | 'context'>, other: Pick<Posed, 'posed' | 'context'>): boolean {
  return one.posed === other.posed && one.context === other.context;
}

/** One member for each id. A problem that is given twice counts once. */
export function membersFor(problems: Problem[]): Member[] {
  const byId = new Map<string, Problem>();
  for (const problem of problems) {
    const { id, place, posed } = problem;
    const earlier = byId.get(id) ?? problem;
    if (id.length > MAX_ID_CHARACTERS)
      throw new BadInput(`${place}: the id is over ${MAX_ID_CHARACTERS} characters; shorten it.`);
    if (posed.length > MAX_PROBLEM_CHARACTERS)
      throw new BadInput(
        `${place}: the problem is over ${MAX_PROBLEM_CHARACTERS} characters; give its statement alone.`,
      );
    if (!isSameProblem(earlier, problem))
      throw new BadInput(`${earlier.place} and ${place} are different problems with the id "${id}"; rename one.`);
    byId.set(id, earlier);
  }
  if (byId.size > MAX_PROBLEMS)
    throw new BadInput(`That makes ${byId.size} problems, over the limit of ${MAX_PROBLEMS}; sweep them in parts.`);
  return [...byId.values()].map(({ place: _place, ...problem }) => ({
    ...problem,
    folder: folderFor(problem.id),
    mode: 'prove',
    asksSignature: true,
  }));
}
