import { clip, paragraphs, plural } from '../../text/format.ts';
import { stepElement } from '../certification/bundle.ts';
import { field, type Material } from '../model/job.ts';
import type { State } from '../state.ts';
import { addresseesOf, needsCheck, rulingsOn, type TeamStep } from './steps.ts';

const SUMMARY_LENGTH = 500;

function stepMarkup(step: TeamStep, checked?: string): string {
  const { id, kind, status, outcome, uses, about, statement, argument, runs = [] } = step;
  const lists = { uses: uses.join(' '), about: about.join(' '), to: addresseesOf(step).join(' ') };
  const attributes = Object.entries({ id, kind, status, part: field(step, 'part'), outcome, ...lists, checked });
  const fields = [{ statement, argument }, ...runs].flatMap((texts) => Object.entries(texts));
  return stepElement(
    Object.fromEntries(attributes.map(([name, value]) => [name, value?.replace(/[^\w. -]/g, '')])),
    fields.filter(([, text]) => text),
  );
}

export function statementOnly(step: TeamStep): TeamStep {
  return { ...step, argument: '', runs: undefined };
}

/** Writes a step with what its checker made of it. */
export function checkedMarkup(state: State, steps: TeamStep[]): (step: TeamStep) => string {
  const rulings = rulingsOn(state, steps);
  return (step) => stepMarkup(step, needsCheck(step) ? (rulings.get(step.id) ?? 'no') : undefined);
}

export function section(heading: string, steps: TeamStep[], markup = (step: TeamStep) => stepMarkup(step)): Material {
  const text = steps.length > 0 ? `## ${heading}\n\n${steps.map(markup).join('\n')}` : '';
  return { text, ids: steps.map(({ id }) => id) };
}

export function joined(...parts: Material[]): Material {
  return { text: paragraphs(...parts.map(({ text }) => text)), ids: parts.flatMap(({ ids }) => ids ?? []) };
}

function shortened(step: TeamStep): TeamStep {
  const argument = '[Shortened. Recall this id to read the step whole.]';
  return { ...statementOnly(step), statement: clip(step.statement, SUMMARY_LENGTH), argument };
}

/** Steps within about `room` characters. As many as fit are shown shortened, verdicts first; what room is left makes them whole. */
export function sectionWithin(state: State, heading: string, steps: TeamStep[], room: number): Material {
  const markup = checkedMarkup(state, steps);
  const byWeight = steps.toSorted((a, b) => Number(b.kind === 'verdict') - Number(a.kind === 'verdict'));
  const texts = new Map<TeamStep, string>();
  let left = room;
  const offer = (step: TeamStep, text: string): void => {
    const growth = text.length - (texts.get(step)?.length ?? -1);
    if (growth > left) return;
    left -= growth;
    texts.set(step, text);
  };
  for (const step of byWeight) {
    const [whole, short] = [markup(step), markup(shortened(step))];
    offer(step, whole.length <= short.length ? whole : short);
  }
  for (const step of byWeight) if (texts.has(step)) offer(step, markup(step));
  const shown = steps.filter((step) => texts.has(step));
  const missing = steps.length - shown.length;
  return joined(
    section(heading, shown, (step) => texts.get(step) ?? ''),
    { text: missing > 0 ? `There was no room for ${plural(missing, 'more step')}; recall can find them.` : '' },
  );
}
