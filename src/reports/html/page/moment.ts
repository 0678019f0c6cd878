import { type Graph, indexRecord, recordAt, runVerdict, stepById } from '../../../record/graph.ts';
import { SIGNS, type Sign, signOf } from '../../../record/signs.ts';
import { type Review, reviewer } from '../../../record/support.ts';
import type { Step, StepKind } from '../../../record/types.ts';
import { clip } from '../../../text/format.ts';
import { html, svg } from './dom.ts';

/** What both pictures show: the record at the cursor, and the step that the reader picked. */
export interface Moment {
  time: number;
  graph: Graph;
  review: (step: Step) => Review;
  mark: (step: Step) => Sign;
  picked: Step | undefined;
}

export function momentOf(whole: Graph, time: number, pickedId: string | undefined): Moment {
  const graph = indexRecord(recordAt(whole, time));
  const review = reviewer(graph);
  const picked = stepById(graph, pickedId ?? '') ?? runVerdict(graph) ?? latest(graph);
  return { time, graph, review, mark: (step) => signOf(step, review(step).standing), picked };
}

function latest({ steps, written }: Graph): Step | undefined {
  return steps[written.lastIndexOf(written.reduce((a, b) => Math.max(a, b), -Infinity))];
}

export function symbolOf(mark: Sign, kind: StepKind): string {
  return mark === 'other' ? kind.charAt(0) : SIGNS[mark].symbol;
}

export function badge(mark: Sign, label = SIGNS[mark].label, kind: StepKind = 'check'): HTMLElement {
  return html(
    'span',
    { class: `badge ${mark}`, title: SIGNS[mark].meaning },
    html('i', {}, symbolOf(mark, kind)),
    label,
  );
}

export function tooltip(step: Step, mark: Sign): SVGElement {
  const state = mark === 'other' ? `says ${step.status}` : SIGNS[mark].label;
  return svg('title', {}, `${step.id} · ${step.kind} · ${state}\n${clip(step.statement, 300)}`);
}
