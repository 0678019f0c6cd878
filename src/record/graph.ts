import { instant } from './time.ts';
import { type Message, ROOT_LANE, type RunRecord, type Step } from './types.ts';

/** The edges at step `i` are the entries `first[i]` up to `first[i + 1]` of the other two lists. */
export interface Edges {
  first: Int32Array;
  /** The position of the step at the other end. */
  other: number[];
  /** Whether the citing step examines its parent rather than uses it. */
  examines: boolean[];
}

/** An index over a record, sound or not. Lists of numbers go by position in `steps`. */
export interface Graph {
  record: RunRecord;
  steps: Step[];
  /** Of several steps with one id, the first. */
  positions: Map<string, number>;
  messages: Map<string, Message>;
  duplicates: Set<string>;
  /** Cited ids that are not steps, by the step that cites them. */
  missing: Map<Step, string[]>;
  /** t, in milliseconds. */
  written: Float64Array;
  /** τ, in milliseconds; NaN for an agent's step whose return cannot be identified. */
  arrived: Float64Array;
  parents: Edges;
  children: Edges;
}

export function indexRecord(record: RunRecord): Graph {
  const { steps } = record;
  const messages = new Map<string, Message>();
  const positions = new Map<string, number>();
  const duplicates = new Set<string>();
  // Backwards, so that the first of several wins with one lookup each: lookups are most of a long audit's time.
  for (let position = steps.length - 1; position >= 0; position--) {
    const { id } = steps[position] as Step;
    const known = positions.size;
    if (positions.set(id, position).size === known) duplicates.add(id);
  }
  for (const message of record.messages) {
    const repeated = messages.has(message.id);
    if (repeated || positions.has(message.id)) duplicates.add(message.id);
    if (!repeated) messages.set(message.id, message);
  }

  const written = new Float64Array(steps.length);
  const arrived = new Float64Array(steps.length);
  steps.forEach((step, position) => {
    const t = instant(step.t);
    const carrier = step.return === undefined || duplicates.has(step.return) ? undefined : messages.get(step.return);
    written[position] = t;
    if (carrier && carrier.from !== ROOT_LANE && (carrier.from === step.lane || carrier.from === idPrefix(step.id))) {
      arrived[position] = instant(carrier.at);
    } else arrived[position] = step.lane === ROOT_LANE ? t : Number.NaN;
  });

  const missing = new Map<Step, string[]>();
  const parents = parentEdges(steps, positions, missing);
  const children = reversed(parents);
  return { record, steps, positions, messages, duplicates, missing, written, arrived, parents, children };
}

/** `A7` for `A7-22`; empty for an id with no counter. */
export function idPrefix(id: string): string {
  return id.slice(0, Math.max(0, id.lastIndexOf('-')));
}

/** The ids that a step examines rather than uses. Naming an id in `about` declares it a parent. */
export function examinedIds(step: Step): string[] {
  return step.about ?? (step.kind === 'check' || step.kind === 'objection' ? step.parents : []);
}

export function stepById(graph: Graph, id: string): Step | undefined {
  return graph.steps[graph.positions.get(id) ?? -1];
}

export function forEachEdge(edges: Edges, position: number, visit: (other: number, examines: boolean) => void): void {
  for (let edge = edges.first[position] as number; edge < (edges.first[position + 1] as number); edge++) {
    visit(edges.other[edge] as number, edges.examines[edge] as boolean);
  }
}

/** τ in milliseconds. A step whose return is unknown is placed at the time that it claims for itself. */
export function arrivalTime(graph: Graph, id: string): number {
  const position = graph.positions.get(id) ?? -1;
  const arrived = graph.arrived[position] ?? Number.NaN;
  return Number.isNaN(arrived) ? (graph.written[position] ?? Number.NaN) : arrived;
}

/** The record as R held it at `time`, in milliseconds. */
export function recordAt(graph: Graph, time: number): RunRecord {
  return {
    messages: graph.record.messages.filter((message) => instant(message.at) <= time),
    steps: graph.steps.filter((step) => arrivalTime(graph, step.id) <= time),
  };
}

const byCounter = new Intl.Collator('en', { numeric: true }).compare;

/** Orders steps by arrival, then by id, so that the order of a record's lines never matters. */
export function byArrival(graph: Graph): (a: Step, b: Step) => number {
  return (a, b) => arrivalTime(graph, a.id) - arrivalTime(graph, b.id) || byCounter(a.id, b.id);
}

/** R's last verdict. It is R's claim, and no more. */
export function runVerdict(graph: Graph): Step | undefined {
  const compare = byArrival(graph);
  let last: Step | undefined;
  for (const step of graph.steps) {
    if (step.lane === ROOT_LANE && step.kind === 'verdict' && (!last || compare(step, last) > 0)) last = step;
  }
  return last;
}

function parentEdges(steps: Step[], positions: Map<string, number>, missing: Map<Step, string[]>): Edges {
  const edges: Edges = { first: new Int32Array(steps.length + 1), other: [], examines: [] };
  const lastCitedBy = new Int32Array(steps.length).fill(-1);
  steps.forEach((step, position) => {
    const cite = (id: string, examines: boolean): void => {
      const parent = positions.get(id);
      if (parent === undefined) {
        if (!missing.has(step)) missing.set(step, []);
        missing.get(step)?.push(id);
      } else if (lastCitedBy[parent] !== position) {
        lastCitedBy[parent] = position;
        edges.other.push(parent);
        edges.examines.push(examines);
      }
    };
    const examined = examinedIds(step);
    for (const id of examined) cite(id, true);
    if (examined !== step.parents) for (const id of step.parents) cite(id, false);
    edges.first[position + 1] = edges.other.length;
  });
  return edges;
}

export function reversed(edges: Edges): Edges {
  const first = new Int32Array(edges.first.length);
  for (const other of edges.other) (first[other + 1] as number)++;
  for (let position = 1; position < first.length; position++) (first[position] as number) += first[position - 1] ?? 0;
  const result: Edges = { first, other: edges.other.slice(), examines: edges.examines.slice() };
  const free = first.slice();
  for (let position = 0; position < first.length - 1; position++) {
    forEachEdge(edges, position, (other, examines) => {
      const slot = (free[other] as number)++;
      result.other[slot] = position;
      result.examines[slot] = examines;
    });
  }
  return result;
}
