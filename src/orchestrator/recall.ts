import type { TaskResult } from '../campaign/model/job.ts';
import { needsCheck, rulingsOn, stepsNamed, type TeamStep } from '../campaign/teams/steps.ts';
import { searchArchive } from '../store/archive.ts';
import type { Writer } from '../store/writer.ts';
import { clip, paragraphs } from '../text/format.ts';

const STEPS_PER_RECALL = 8;
/** Shared among the steps of one result. A single step gets all of it, which is more than a solver is asked to write. */
const CHARACTERS = { byId: 16_000, byWords: 6000 };
const STEP_ID = /\b(?:R|[SV]\d)-\d+[a-z]?\.\d+\b/g;

function entry(step: TeamStep, ruling: string | undefined, room: number): string {
  const { id, kind, status, outcome, uses, about, statement, argument } = step;
  const facts = [
    `${kind}, ${status}`,
    outcome && `outcome ${outcome}`,
    needsCheck(step) && `checked: ${ruling ?? 'no'}`,
    uses.length > 0 && `uses ${uses.join(' ')}`,
    about.length > 0 && `about ${about.join(' ')}`,
  ];
  const whole = paragraphs(`${id} (${facts.filter(Boolean).join('; ')})\n${statement}`, argument);
  return whole.length > room ? `${clip(whole, room)} [Shortened.]` : whole;
}

/** R's way back into the archive: by step ids, or by words. The result is bounded, and R may cite what it holds. */
export function recall(writer: Writer, query: string): TaskResult {
  const { state } = writer;
  const named = stepsNamed(state, (query.match(STEP_ID) ?? []).slice(0, STEPS_PER_RECALL));
  const steps =
    named.length > 0 ? named : searchArchive(writer, query, STEPS_PER_RECALL).flatMap((id) => stepsNamed(state, [id]));
  if (steps.length === 0) return { ok: true, text: 'Nothing in the archive matches. Try other words, or a step id.' };
  const rulings = rulingsOn(state, steps);
  const room = Math.floor(CHARACTERS[named.length > 0 ? 'byId' : 'byWords'] / steps.length);
  const text = paragraphs(...steps.map((step) => entry(step, rulings.get(step.id), room)));
  return { ok: true, text, stepIds: steps.map(({ id }) => id) };
}
