import { STANDINGS } from '../../../record/support.ts';
import { button, clock, html, oncePerFrame, svg } from './dom.ts';
import { AXIS, DOT, drawLanes, GUTTER, MOST_DOTS, ROW, UNANSWERED } from './lanes-drawing.ts';
import { badge, type Moment } from './moment.ts';
import { type Lane, type Row, rowsOf, type Tick, type Timeline } from './timeline.ts';

const LEFT = GUTTER + 14;
const RIGHT = MOST_DOTS * DOT;
const TALLEST = 620;
/** Browsers cannot scroll an element much wider. */
const WIDEST = 15_000_000;
const MOST_EVENTS_IN_VIEW = 600;
const MOST_EVENTS_FITTED = 40;
const REPLAY = { frameMs: 150, frames: 200 };

/** Builds the Lanes picture in `host`, which can then show a moment, and stop its replay. */
export function mountLanes(
  host: HTMLElement,
  timeline: Timeline,
  seek: (time: number) => void,
): { show(now: Moment): void; pause(): void } {
  const { ticks, lanes, typical } = timeline;
  const last = ticks.length - 1;
  const length = Math.max(ticks[last]?.place ?? 0, 1);
  const picture = svg('svg', { role: 'group', 'aria-label': 'Messages and steps of each agent over time' });
  const sheet = html('div', {}, picture);
  const scroller = html('div', { class: 'scroller', tabindex: 0 }, sheet);
  const slider = html('input', { type: 'range', min: 0, max: last, value: last, 'aria-label': 'Time cursor' });
  const readout = html('output');
  const cursor = (): Tick => ticks[slider.valueAsNumber] as Tick;

  let moment: Moment | undefined;
  let rows: Row[] = [];
  let scale = 0;
  const x = (tick: Tick): number => LEFT + tick.place * scale;
  const extent = ({ name, events }: Lane): [number, number] => {
    const [first, final] = [events[0], events.at(-1)] as [Lane['events'][0], Lane['events'][0]];
    const dots = Math.min(final.steps.length, MOST_DOTS) * DOT;
    return [x(first.tick), Math.max(x(final.tick) + (dots || UNANSWERED) + 8, x(first.tick) + 8 * name.length)];
  };

  const draw = (): void => {
    if (!moment) return;
    const { clientWidth: width, clientHeight: height, scrollLeft, scrollTop: top } = scroller;
    const view = { width, height, top, cursor: cursor(), x: (tick: Tick) => x(tick) - scrollLeft };
    picture.setAttribute('width', String(width));
    picture.setAttribute('height', String(height));
    const focused = picture.contains(document.activeElement) && document.activeElement?.getAttribute('data-pick');
    picture.replaceChildren(...drawLanes(rows, ticks, moment, view));
    if (focused)
      picture.querySelector<SVGElement>(`[data-pick="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  };
  // Nothing is drawn past the cursor, so it keeps to the right, with the lane that acted last in view.
  const followCursor = (): void => {
    const { clientWidth, clientHeight, scrollTop } = scroller;
    const tick = cursor();
    scroller.scrollLeft = x(tick) + Math.min(RIGHT, (clientWidth - GUTTER) / 3) - clientWidth;
    const row = rows.findIndex((one) => one.lanes.some(({ events }) => events.some((event) => event.tick === tick)));
    if (row > 0)
      scroller.scrollTop = Math.min(Math.max(scrollTop, AXIS + (row + 1) * ROW - clientHeight), (row - 1) * ROW);
  };
  const zoom = (wanted: number): void => {
    const fit = Math.max(scroller.clientWidth - LEFT - RIGHT, 100) / length;
    const middle = scroller.clientWidth / 2;
    const atCursor = scale === 0 || Math.abs(x(cursor()) - scroller.scrollLeft - middle) < middle;
    const centre = (scroller.scrollLeft + middle - LEFT) / scale;
    scale = Math.min(Math.max(wanted, fit * Math.max(1, ticks.length / MOST_EVENTS_IN_VIEW)), WIDEST / length);
    rows = rowsOf(lanes, extent);
    sheet.style.width = `${Math.floor(LEFT + length * scale + RIGHT)}px`;
    sheet.style.height = `${AXIS + rows.length * ROW + 4}px`;
    if (atCursor) followCursor();
    else scroller.scrollLeft = LEFT + centre * scale - middle;
    draw();
  };

  let timer: number | undefined;
  const play = button('Replay', () => (timer === undefined ? start() : pause()), { class: 'primary' });
  const pause = (): void => {
    clearInterval(timer);
    timer = undefined;
    play.textContent = 'Replay';
  };
  const start = (): void => {
    if (slider.valueAsNumber === last) slider.valueAsNumber = 0;
    play.textContent = 'Pause';
    seek(cursor().time);
    timer = window.setInterval(
      () => {
        slider.valueAsNumber += Math.ceil(ticks.length / REPLAY.frames);
        seek(cursor().time);
        if (slider.valueAsNumber === last) pause();
      },
      Math.max(REPLAY.frameMs, 6000 / ticks.length),
    );
  };
  slider.addEventListener('input', () => {
    pause();
    seek(cursor().time);
  });
  scroller.addEventListener('scroll', oncePerFrame(draw));
  scroller.style.maxHeight = `${TALLEST}px`;

  const zoomOut = button('−', () => zoom(scale / 2), { 'aria-label': 'Zoom out' });
  const zoomIn = button('+', () => zoom(scale * 2), { 'aria-label': 'Zoom in' });
  const controls = html('div', { class: 'controls' }, play, slider, readout, html('span', {}, zoomOut, ' ', zoomIn));
  host.append(html('div', { class: 'card figure' }, controls, scroller, legend()));
  zoom(ticks.length <= MOST_EVENTS_FITTED ? 0 : 70 / typical);
  window.addEventListener('resize', () => zoom(scale));

  const show = (now: Moment): void => {
    const moved = now.time !== moment?.time;
    moment = now;
    slider.valueAsNumber = ticks.findLastIndex(({ time }) => time <= now.time);
    readout.value = `${clock(cursor().time)} · ${now.graph.steps.length.toLocaleString('en')} steps`;
    if (moved) followCursor();
    draw();
  };
  return { show, pause };
}

function legend(): HTMLElement {
  return html(
    'div',
    { class: 'legend' },
    html('span', { class: 'brief' }, '↓ brief (dashed: continuation)'),
    html('span', { class: 'return' }, '↑ return'),
    STANDINGS.map((standing) => badge(standing)),
    badge('other', 'other kinds, by initial: check, objection, verdict…'),
  );
}
