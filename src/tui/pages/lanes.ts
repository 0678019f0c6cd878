import { arrivalTime, type Graph } from '../../record/graph.ts';
import { instant } from '../../record/time.ts';
import { type Message, ROOT_LANE, type Step } from '../../record/types.ts';
import { plural } from '../../text/format.ts';
import type { Size } from '../draw/frame.ts';
import { type Line, padded, span, spread } from '../draw/lines.ts';
import { glyph, type Tone } from '../draw/look.ts';
import type { Entry, Page, Pane, Sight } from '../page.ts';
import type { Watch } from '../watch.ts';
import { clock, document, orElse, remark } from './parts.ts';
import { stepLink } from './support.ts';

const MOST_STEPS = 300;

interface Lane {
  name: string;
  messages: { time: number; kind: Message['kind'] }[];
  steps: { time: number; step: Step }[];
}

/** The moments are the distinct times at which something happened. */
interface Timeline {
  moments: number[];
  lanes: Lane[];
}

const timelines = new WeakMap<Graph, Timeline>();

/** With seconds, since many moments share a minute. */
function timeOf(watch: Watch, time: number): string {
  return `${clock(time, watch.now)}:${String(new Date(time).getSeconds()).padStart(2, '0')}`;
}

function timelineOf(graph: Graph): Timeline {
  const known = timelines.get(graph);
  if (known) return known;
  const lanes = new Map<string, Lane>();
  const lane = (name: string): Lane =>
    lanes.get(name) ?? (lanes.set(name, { name, messages: [], steps: [] }).get(name) as Lane);
  const byTime = (a: { time: number }, b: { time: number }): number => a.time - b.time;
  lane(ROOT_LANE);
  const messages = graph.record.messages.map((message) => ({ ...message, time: instant(message.at) })).sort(byTime);
  const steps = graph.steps.map((step) => ({ step, time: arrivalTime(graph, step.id) })).sort(byTime);
  for (const message of messages) lane(message.from === ROOT_LANE ? message.to : message.from).messages.push(message);
  for (const arrival of steps) lane(arrival.step.lane).steps.push(arrival);
  const moments = [...new Set([...messages, ...steps].map(({ time }) => time))].sort((a, b) => a - b);
  const timeline = { moments, lanes: [...lanes.values()] };
  timelines.set(graph, timeline);
  return timeline;
}

/** A lane over the moments in sight, as far as the cursor. Each moment has `cells` cells. */
function track(lane: Lane, moments: number[], cursor: number, cells: number): Line | undefined {
  const sent = new Map(lane.messages.map(({ time, kind }) => [time, kind]));
  const wrote = new Set(lane.steps.map(({ time }) => time));
  let isWorking = (lane.messages.findLast(({ time }) => time < (moments[0] ?? 0))?.kind ?? 'return') !== 'return';
  let isSeen = lane.name === ROOT_LANE;
  const line = moments.flatMap((time): Line => {
    if (time > cursor) return [span(' '.repeat(cells))];
    const kind = sent.get(time);
    if (kind) isWorking = kind !== 'return';
    isSeen ||= isWorking || !!kind || wrote.has(time);
    const rest = isWorking || lane.name === ROOT_LANE ? glyph.rule : ' ';
    const arrow: [string, Tone] | undefined = kind && (kind === 'return' ? [glyph.up, 'good'] : [glyph.down, 'accent']);
    const [mark, tone] =
      arrow ?? (wrote.has(time) ? [glyph.full, 'bold' as const] : [time === cursor ? glyph.bar : rest, 'dim' as const]);
    return [span(mark, tone), span((time === cursor ? ' ' : rest).repeat(cells - 1), 'dim')];
  });
  return isSeen ? line : undefined;
}

function laneEntries(watch: Watch, { moments, lanes }: Timeline, index: number, { width }: Size): Entry[] {
  const [nameWidth, countWidth] = width < 70 ? [6, 4] : [20, 10];
  const room = width - nameWidth - countWidth;
  const cells = Math.max(1, Math.min(6, Math.floor(room / moments.length)));
  const count = Math.floor(room / cells);
  const start = Math.max(0, moments.length - (Math.floor((moments.length - 1 - index) / count) + 1) * count);
  const [inSight, cursor] = [moments.slice(start, start + count), moments[index] ?? 0];
  const [earliest = 0, last = 0] = [inSight[0], inSight.at(-1)];
  const rows = lanes.flatMap((lane): Entry[] => {
    const [opening, closing] = [lane.messages[0], lane.messages.at(-1)];
    const isElsewhere = opening && (opening.time > cursor || (closing?.kind === 'return' && closing.time < earliest));
    const line = isElsewhere ? undefined : track(lane, inSight, cursor, cells);
    if (!line) return [];
    const call = watch.state.calls.get(lane.name);
    const name = [span(`${lane.name} `, 'bold'), span(call && width >= 70 ? `${call.role} ${call.claimId}` : '')];
    const arrived = lane.steps.filter(({ time }) => time <= cursor).length;
    const right = [span(arrived === 0 ? '' : width < 70 ? String(arrived) : plural(arrived, 'step'), 'dim')];
    const text = [...padded(name, nameWidth - 1), span(' '), ...line];
    const first = lane.messages.some(({ time }) => time === cursor) || lane.steps.some(({ time }) => time === cursor);
    return [{ key: lane.name, first, open: call && { page: 'call', id: call.id }, clip: true, text, right }];
  });
  const ends = spread(
    [span(timeOf(watch, earliest), 'dim')],
    [span(timeOf(watch, last), 'dim')],
    Math.max(32, inSight.length * cells),
  );
  return [{ clip: true, text: [...padded([], nameWidth), ...ends] }, ...rows];
}

export function lanesPage(watch: Watch, sight: Sight): Page {
  const graph = watch.graph();
  const timeline = graph && timelineOf(graph);
  if (!timeline?.moments.length) {
    return document('Lanes', 'Lanes', () => [remark(graph ? 'Nothing has happened yet.' : 'Reading the record...')]);
  }
  const { moments } = timeline;
  const index = (): number =>
    Math.max(
      0,
      moments.findLastIndex((time) => time <= (sight.time ?? Number.POSITIVE_INFINITY)),
    );
  const cursor = (): number => moments[index()] ?? 0;
  const selected = (): string => sight.selected('lanes')?.key ?? ROOT_LANE;
  const lanes: Pane = {
    id: 'lanes',
    leads: true,
    title: () => `Lanes at ${timeOf(watch, cursor())}, moment ${index() + 1} of ${moments.length}`,
    note: [span(`brief ${glyph.down}${glyph.rule}${glyph.up} return,  ${glyph.full} step of R`, 'dim')],
    entries: (room) => laneEntries(watch, timeline, index(), room),
    stamp: index,
    grows: true,
  };
  const arrived = (): Entry[] => {
    const steps = timeline.lanes.find(({ name }) => name === selected())?.steps ?? [];
    const shown = steps.filter(({ time }) => time <= cursor()).slice(-MOST_STEPS);
    // The latest return is selected, so that what the cursor has just passed is in sight.
    return shown.map(({ step, time }) => stepLink(watch, step, { first: time === shown.at(-1)?.time }));
  };
  const steps: Pane = {
    id: 'steps',
    title: () => `Steps of ${selected()} that had arrived`,
    entries: () => orElse(arrived(), 'None.'),
    stamp: () => `${index()}/${selected()}`,
    rows: 6,
  };
  const travel = (step: number, far: boolean): void => {
    const to = Math.max(0, index() + step * (far ? Math.ceil(moments.length / 10) : 1));
    sight.time = to >= moments.length - 1 ? undefined : moments[to];
  };
  return { name: 'Lanes', scope: 'lanes', columns: [[lanes, steps]], travel };
}
