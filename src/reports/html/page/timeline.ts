import { arrivalTime, byArrival, type Graph } from '../../../record/graph.ts';
import { instant } from '../../../record/time.ts';
import { type Message, ROOT_LANE, type Step } from '../../../record/types.ts';

/** A moment at which something happened, and its place on an axis on which long waits are cut short. */
export interface Tick {
  time: number;
  place: number;
  /** The length of the wait before this moment, if it was cut short. */
  skipped?: number;
}

export interface Lane {
  name: string;
  role: string;
  /** In order of time: messages to or from R, and the steps that reached R with them. */
  events: { tick: Tick; messages: Message[]; steps: Step[] }[];
}

export interface Timeline {
  ticks: Tick[];
  /** R first, then by first appearance. */
  lanes: Lane[];
  /** The typical wait for a return, as a distance on the axis. */
  typical: number;
}

export function timelineOf(graph: Graph, roles: Map<string, string>): Timeline {
  const entries = [
    ...graph.record.messages.map((message) => ({
      time: instant(message.at),
      name: message.from === ROOT_LANE ? message.to : message.from,
      entry: message,
    })),
    ...graph.steps
      .toSorted(byArrival(graph))
      .map((step) => ({ time: arrivalTime(graph, step.id), name: step.lane, entry: step })),
  ].sort((a, b) => a.time - b.time);

  const ticks: Tick[] = [];
  const lanes = new Map<string, Lane>([[ROOT_LANE, { name: ROOT_LANE, role: 'root', events: [] }]]);
  const waits: number[] = [];
  for (const { time, name, entry } of entries) {
    if (ticks.at(-1)?.time !== time) ticks.push({ time, place: 0 });
    const tick = ticks.at(-1) as Tick;
    const lane = lanes.get(name) ?? { name, role: roles.get(name) ?? '', events: [] };
    lanes.set(name, lane);
    let event = lane.events.at(-1);
    if (event?.tick !== tick) {
      if (event && entry.kind === 'return') waits.push(time - event.tick.time);
      event = { tick, messages: [], steps: [] };
      lane.events.push(event);
    }
    if (entry.type === 'message') event.messages.push(entry);
    else event.steps.push(entry);
  }

  const span = (ticks.at(-1)?.time ?? 0) - (ticks[0]?.time ?? 0);
  const typical = waits.sort((a, b) => a - b)[waits.length >> 1] ?? Math.max(1, span / ticks.length);
  ticks.forEach((tick, index) => {
    const previous = ticks[index - 1] ?? tick;
    const wait = tick.time - previous.time;
    if (wait > 5 * typical) tick.skipped = wait;
    tick.place = previous.place + (tick.skipped ? 1.5 * typical : wait);
  });
  return { ticks, lanes: [...lanes.values()], typical };
}

export interface Row {
  label: string;
  lanes: Lane[];
}

const MOST_OWN_ROWS = 14;

/** A row for each lane while they are few. Otherwise lanes of one role share a row wherever `extent` leaves room. */
export function rowsOf(lanes: Lane[], extent: (lane: Lane) => [left: number, right: number]): Row[] {
  if (lanes.length <= MOST_OWN_ROWS)
    return lanes.map((lane) => ({ label: `${lane.name} ${lane.role && `· ${lane.role}`}`, lanes: [lane] }));
  const byRole = new Map<string, (Row & { end: number })[]>();
  for (const lane of lanes.slice(1)) {
    const rows = byRole.get(lane.role) ?? [];
    byRole.set(lane.role, rows);
    const [left, right] = extent(lane);
    let row = rows.find(({ end }) => end <= left);
    if (!row) {
      row = { label: rows.length === 0 ? lane.role || 'agents' : '', lanes: [], end: 0 };
      rows.push(row);
    }
    row.lanes.push(lane);
    row.end = right;
  }
  return [...rowsOf(lanes.slice(0, 1), extent), ...[...byRole.values()].flat()];
}
