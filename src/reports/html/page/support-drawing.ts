import { forEachEdge, type Graph, indexRecord } from '../../../record/graph.ts';
import { finishingOrder } from '../../../record/order.ts';
import { SIGNS } from '../../../record/signs.ts';
import { weakestFirst } from '../../../record/support.ts';
import type { Step } from '../../../record/types.ts';
import { clip } from '../../../text/format.ts';
import { svg } from './dom.ts';
import { type Moment, tooltip } from './moment.ts';
import { PICKABLE } from './picking.ts';

const BOX = { width: 104, height: 38 };
const PITCH = { x: 140, y: 54 };
const MARGIN = 22;

/** The picked step, with `below` to its left and `above` to its right, and every edge among them. */
export function drawSupport(moment: Moment, picked: Step, below: Step[], above: Step[]): SVGElement {
  const steps = weakestFirst(moment.graph, [...new Set([picked, ...below, ...above])]);
  const graph = indexRecord({ messages: [], steps });
  const columnOf = columns(graph, picked, new Set(below));
  const leftmost = Math.min(...columnOf);
  const heights = new Map<number, number>();
  const rowOf = columnOf.map((column) => {
    heights.set(column, (heights.get(column) ?? 0) + 1);
    return (heights.get(column) as number) - 1;
  });
  const tallest = Math.max(...heights.values());
  const corner = (position: number): [number, number] => {
    const column = columnOf[position] as number;
    const row = (rowOf[position] as number) + Math.floor((tallest - (heights.get(column) as number)) / 2);
    return [MARGIN + (column - leftmost) * PITCH.x, MARGIN * 1.5 + row * PITCH.y];
  };

  const edges: SVGElement[] = [];
  const boxes = steps.map((step, position) => {
    const [x, y] = corner(position);
    forEachEdge(graph.parents, position, (parent, examines) => {
      const [parentX, parentY] = corner(parent);
      const d = curve(parentX + BOX.width, parentY + BOX.height / 2, x - 2, y + BOX.height / 2);
      const near = step === picked || steps[parent] === picked;
      edges.push(svg('path', { class: `edge${examines ? ' examines' : ''}${near ? ' near' : ''}`, d }));
    });
    const mark = moment.mark(step);
    return svg(
      'g',
      {
        class: `box ${mark}${step === picked ? ' picked' : ''}`,
        'data-pick': step.id,
        ...PICKABLE,
        transform: `translate(${x} ${y})`,
      },
      svg('rect', { ...BOX, rx: 7 }),
      svg('text', { class: 'id', x: 9, y: 16 }, clip(step.id, 10)),
      svg('text', { class: 'symbol', x: BOX.width - 9, y: 17 }, mark === 'other' ? '' : SIGNS[mark].symbol),
      svg('text', { class: 'kind', x: 9, y: 30 }, step.kind),
      tooltip(step, mark),
    );
  });
  const width = 2 * MARGIN + (Math.max(...columnOf) - leftmost) * PITCH.x + BOX.width;
  const height = 3 * MARGIN + (tallest - 1) * PITCH.y + BOX.height;
  return svg('svg', { width, height, role: 'group', 'aria-label': `The steps around ${picked.id}` }, edges, boxes);
}

/** Longest paths from the picked step, so that every edge outside a cycle runs left to right. */
function columns(graph: Graph, picked: Step, below: Set<Step>): number[] {
  const columnOf: number[] = graph.steps.map((step) => (step === picked ? 0 : below.has(step) ? -1 : 1));
  const at = (position: number): number => columnOf[position] as number;
  const order = finishingOrder(graph);
  for (const position of order.filter((own) => at(own) > 0)) {
    forEachEdge(graph.parents, position, (parent) => {
      columnOf[position] = Math.max(at(position), at(parent) + 1);
    });
  }
  for (const position of order.filter((own) => at(own) < 0).reverse()) {
    forEachEdge(graph.children, position, (child) => {
      columnOf[position] = Math.min(at(position), at(child) - 1);
    });
  }
  return columnOf;
}

/** An edge that skips columns runs between rows, where it cannot be taken for an edge of the boxes that it passes. */
function curve(x1: number, y1: number, x2: number, y2: number): string {
  const gap = PITCH.x - BOX.width - 4;
  const bend = (from: number, start: number, to: number, end: number): string =>
    `C${(from + to) / 2} ${start} ${(from + to) / 2} ${end} ${to} ${end}`;
  const head = 'm-5 -3l5 3l-5 3';
  if (x2 - x1 < PITCH.x) return `M${x1} ${y1}${bend(x1, y1, x2, y2)}${head}`;
  const between = y1 + (y2 > y1 ? 1 : -1) * (PITCH.y / 2);
  return `M${x1} ${y1}${bend(x1, y1, x1 + gap, between)}H${x2 - gap}${bend(x2 - gap, between, x2, y2)}${head}`;
}
