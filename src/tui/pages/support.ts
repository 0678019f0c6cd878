import { type Graph, runVerdict, stepById } from '../../record/graph.ts';
import { SIGNS, type Sign, signOf } from '../../record/signs.ts';
import { errorFreeFigure, loadBearing, restingOn, reviewer, support, weakestFirst } from '../../record/support.ts';
import { ROOT_LANE, type Step } from '../../record/types.ts';
import type { StepGist } from '../../store/lanes.ts';
import { type Span, span } from '../draw/lines.ts';
import { glyph, type Tone } from '../draw/look.ts';
import type { Entry, Page } from '../page.ts';
import type { Watch } from '../watch.ts';
import { callLink } from './lists.ts';
import { document, dotted, gist, link, orElse, prose, proseSection, remark, section } from './parts.ts';

const MOST_STEPS = 300;
const EXAMPLE_EPSILON = 0.01;
const TONES: Record<Sign, Tone> = {
  rejected: 'bad',
  contested: 'bad',
  'not-proved': 'urgent',
  unchecked: 'urgent',
  confirmed: 'good',
  other: 'dim',
};

export function stepSign(mark: Sign): Span {
  const drawn: Partial<Record<Sign, string>> = { rejected: glyph.cross, confirmed: glyph.tick, other: glyph.dot };
  return span(drawn[mark] ?? SIGNS[mark].symbol, TONES[mark]);
}

function gistOf({ id, kind, statement, argument }: Step): StepGist {
  return [id, kind, statement || argument];
}

export function stepLink(watch: Watch, [id, kind, words]: StepGist, more: Partial<Entry> = {}): Entry {
  const late: Entry['late'] = () => ({
    text: [span(`${id.padEnd(7)} `, 'bold'), span(`${kind} `, 'dim'), gist(watch, words)],
  });
  return link({ page: 'support', id }, [], { stepId: id, late, ...more });
}

function supportEntries(watch: Watch, graph: Graph, step: Step): Entry[] {
  const review = reviewer(graph);
  const bearing = new Set(loadBearing(graph, step.id));
  const all = support(graph, step.id);
  const listed = (name: string, steps: Step[]): Entry[] => {
    const rows = weakestFirst(graph, steps)
      .slice(0, MOST_STEPS)
      .map((other) => {
        const mark = signOf(other, review(other).standing);
        const right = mark === 'other' ? [] : [span(SIGNS[mark].label, TONES[mark])];
        return stepLink(watch, gistOf(other), { key: name + other.id, lead: [stepSign(mark), span(' ')], right });
      });
    const rest =
      steps.length > MOST_STEPS ? [remark(`and ${steps.length - MOST_STEPS} more, none of them weaker`)] : [];
    return section(`${name} (${steps.length}), weakest first`, [...rows, ...rest]);
  };
  const mark = signOf(step, review(step).standing);
  // In these modes R is Belay itself, and its verdicts only record what the referees certified.
  const isCertified = ['ladder', 'verify', 'prove'].includes(watch.campaign.mode);
  const call = watch.state.calls.get(step.lane);
  return [
    ...(step === runVerdict(graph) && !isCertified
      ? [remark("This verdict is R's claim, not a result.", 'urgent')]
      : []),
    ...(mark === 'other' ? [] : [{ text: [stepSign(mark), span(` ${SIGNS[mark].label}: ${SIGNS[mark].meaning}`)] }]),
    ...prose(watch, step.statement),
    ...orElse(listed('It rests on', [...bearing]), 'It uses no other step.'),
    ...listed(
      'Also in its support, as examined only',
      all.filter((other) => !bearing.has(other)),
    ),
    ...listed('Resting on it, or examining it', restingOn(graph, step.id)),
    ...proseSection(watch, 'Argument', step.argument),
    ...section(
      'If each step is wrong one time in a hundred',
      all.length > 0 ? [remark(errorFreeFigure(all.length, EXAMPLE_EPSILON).text)] : [],
    ),
    ...section('Written in', call ? [callLink(watch, call)] : []),
  ];
}

export function supportPage(watch: Watch, id: string | undefined): Page {
  const graph = watch.graph();
  const step = graph && (id ? stepById(graph, id) : (runVerdict(graph) ?? graph.steps.at(-1)));
  if (!graph || !step) {
    return document('Support', 'Support', () => [
      remark(graph ? 'The record has no such step yet.' : 'Reading the record...'),
    ]);
  }
  const title = `Support of ${dotted(step.id, step.kind, step.outcome ?? step.status)}`;
  return document(step.id, title, () => supportEntries(watch, graph, step), {
    stepId: step.id,
    source: () => step.statement,
  });
}

export function rootStepsPage(watch: Watch): Page {
  const graph = watch.graph();
  const steps = graph?.steps.filter(({ lane }) => lane === ROOT_LANE).reverse() ?? [];
  const rows = (): Entry[] => steps.map((step) => stepLink(watch, gistOf(step)));
  return document('R', 'The steps of R, newest first', () => orElse(rows(), graph ? 'None.' : 'Reading the record...'));
}
