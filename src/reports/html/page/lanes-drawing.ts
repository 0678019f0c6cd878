import { STANDINGS } from '../../../record/support.ts';
import type { Step } from '../../../record/types.ts';
import { clip } from '../../../text/format.ts';
import { clock, svg } from './dom.ts';
import { type Moment, symbolOf, tooltip } from './moment.ts';
import { PICKABLE } from './picking.ts';
import type { Lane, Row, Tick } from './timeline.ts';

export const GUTTER = 128;
export const AXIS = 40;
export const ROW = 36;
export const DOT = 15;
export const MOST_DOTS = 10;
/** The length of the stub for a brief that was never answered. */
export const UNANSWERED = 40;
const ROOT_Y = AXIS + ROW / 2;

/** The part of the picture that is on screen. Only that part is drawn, however long the run. */
interface Viewport {
  width: number;
  height: number;
  top: number;
  cursor: Tick;
  x: (tick: Tick) => number;
}

export function drawLanes(rows: Row[], ticks: Tick[], moment: Moment, view: Viewport): SVGElement[] {
  const [lines, arrows, dots, labels] = [svg('g'), svg('g'), svg('g'), svg('g')];
  rows.forEach((row, index) => {
    // R stays in view while the agents scroll beneath it.
    const y = index === 0 ? ROOT_Y : ROOT_Y + index * ROW - view.top;
    if (index > 0 && (y < ROOT_Y + ROW / 2 || y > view.height + ROW)) return;
    lines.append(svg('path', { class: index === 0 ? 'root' : 'rule', d: `M${GUTTER} ${y}H${view.width}` }));
    labels.append(svg('text', { class: 'row', x: 12, y: y + 4 }, clip(row.label, 16), svg('title', {}, row.label)));
    for (const lane of row.lanes) {
      const [first, last] = [lane.events[0], lane.events.at(-1)];
      if (!first || !last || first.tick.time > moment.time) continue;
      if (view.x(first.tick) > view.width) continue;
      if (view.x(last.tick) < -MOST_DOTS * DOT) continue;
      if (index > 0 && !row.label.startsWith(`${lane.name} `)) {
        dots.append(svg('text', { class: 'name', x: view.x(first.tick) + 5, y: y - 9 }, clip(lane.name, 12)));
      }
      drawLane(lane, y, moment, view, { lines, arrows, dots });
    }
  });
  const gutter = svg('rect', { class: 'gutter', width: GUTTER, height: view.height });
  labels.append(svg('text', { class: 'time', x: 12, y: 30 }, 'UTC'));
  return [axis(ticks, view), lines, arrows, dots, gutter, labels];
}

function drawLane(
  lane: Lane,
  y: number,
  moment: Moment,
  view: Viewport,
  { lines, arrows, dots }: Record<'lines' | 'arrows' | 'dots', SVGElement>,
): void {
  const clusters: { x: number; steps: Step[] }[] = [];
  lane.events.forEach(({ tick, messages, steps }, index) => {
    if (tick.time > moment.time) return;
    const x = view.x(tick);
    const next = lane.events[index + 1];
    if (x > view.width || (next && view.x(next.tick) < -MOST_DOTS * DOT)) return;

    if (
      next?.messages.some(({ kind }) => kind === 'return') ||
      (messages.length === 1 && messages[0]?.kind !== 'return')
    ) {
      const until = next && next.tick.time <= moment.time ? next.tick : view.cursor;
      const end = Math.min(view.x(until), next ? view.width : x + UNANSWERED);
      lines.append(
        svg('path', { class: until === next?.tick ? 'work' : 'work open', d: `M${Math.max(x, 0)} ${y}H${end}` }),
      );
    }
    for (const { id, kind, from, to, at } of messages) {
      const [start, end, back] = kind === 'return' ? [y, ROOT_Y + 2, 6] : [ROOT_Y, y - 4, -6];
      const d = `M${x} ${start}V${end}m-3 ${back}l3 ${-back}l3 ${back}`;
      arrows.append(
        svg('path', { class: `arrow ${kind}`, d }, svg('title', {}, `${kind} ${id}: ${from} → ${to}, ${at}`)),
      );
    }

    if (steps.length === 0) return;
    // Steps too close to the previous ones to be told apart are drawn together with them.
    const previous = clusters.at(-1);
    if (previous && x - previous.x < Math.min(previous.steps.length, 4) * DOT) {
      for (const step of steps) previous.steps.push(step);
    } else clusters.push({ x, steps: [...steps] });
  });
  clusters.forEach(({ x, steps }, index) => {
    const room = Math.floor(((clusters[index + 1]?.x ?? Infinity) - x) / DOT);
    dots.append(...stepDots(steps, Math.min(room, MOST_DOTS), x + DOT * 0.7, y, moment));
  });
}

/** When there is no room for all, the weakest are the ones shown. */
function stepDots(steps: Step[], room: number, x: number, y: number, moment: Moment): SVGElement[] {
  let marked = steps.map((step) => ({ step, mark: moment.mark(step) }));
  if (steps.length > room) {
    const order = [...STANDINGS, 'other'];
    marked = marked.sort((a, b) => order.indexOf(a.mark) - order.indexOf(b.mark)).slice(0, room - 2);
  }
  const dots = marked.map(({ step, mark }, index) =>
    svg(
      'g',
      {
        class: `dot ${mark}${step === moment.picked ? ' picked' : ''}`,
        'data-pick': step.id,
        ...PICKABLE,
        transform: `translate(${x + index * DOT} ${y})`,
      },
      svg('circle', { r: 6.5 }),
      svg('text', { y: 3.5 }, symbolOf(mark, step.kind)),
      tooltip(step, mark),
    ),
  );
  const rest = steps.length - dots.length;
  if (rest > 0) dots.push(svg('text', { class: 'name', x: x + dots.length * DOT - 6, y: y + 4 }, `+${rest}`));
  return dots;
}

function axis(ticks: Tick[], view: Viewport): SVGElement {
  const group = svg('g');
  let free = GUTTER;
  let day = '';
  ticks.forEach((tick, index) => {
    const x = view.x(tick);
    const previous = view.x(ticks[index - 1] ?? tick);
    if (x < GUTTER || previous > view.width) return;
    if (tick.skipped) {
      const note = `${duration(tick.skipped)} skipped`;
      const band = { class: 'skipped', x: previous, y: AXIS, width: x - previous, height: view.height };
      group.append(svg('rect', band, svg('title', {}, `No message or step: ${note}`)));
      const at = { class: 'time middle', x: (x + previous) / 2, y: ROOT_Y + 18 };
      if (x - previous > 36) group.append(svg('text', at, x - previous > 90 ? note : duration(tick.skipped)));
    }
    if (x < free || x > view.width - 50) return;
    const [date = '', time = ''] = clock(tick.time).split(' ');
    if (date !== day) group.append(svg('text', { class: 'time day', x: x + 4, y: 16 }, date));
    group.append(
      svg('text', { class: 'time', x: x + 4, y: 30 }, time),
      svg('path', { class: 'rule', d: `M${x} 20v20` }),
    );
    [free, day] = [x + 96, date];
  });
  group.append(svg('path', { class: 'cursor', d: `M${view.x(view.cursor)} ${AXIS - 6}V${view.height}` }));
  return group;
}

function duration(ms: number): string {
  if (ms >= 172_800_000) return `${Math.round(ms / 86_400_000)} days`;
  if (ms >= 7_200_000) return `${Math.round(ms / 3_600_000)} h`;
  return ms >= 120_000 ? `${Math.round(ms / 60_000)} min` : `${Number((ms / 1000).toPrecision(3))} s`;
}
