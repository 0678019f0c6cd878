import { byArrival, type Edges, forEachEdge, type Graph } from './graph.ts';
import type { Step } from './types.ts';

/** All ancestors of a step, nearest first. It includes the step itself only on a cycle. */
export function support(graph: Graph, id: string): Step[] {
  return reach(graph, graph.parents, id, true);
}

/** The ancestors reached through parents that are used, never through those that are only examined. */
export function loadBearing(graph: Graph, id: string): Step[] {
  return reach(graph, graph.parents, id, false);
}

/** The steps that have this one in their support or, with `usedOnly`, in its load-bearing part. */
export function restingOn(graph: Graph, id: string, usedOnly = false): Step[] {
  return reach(graph, graph.children, id, !usedOnly);
}

function reach(graph: Graph, edges: Edges, id: string, throughExamined: boolean): Step[] {
  const start = graph.positions.get(id);
  if (start === undefined) return [];
  const seen = new Uint8Array(graph.steps.length);
  const queue = [start];
  const visit = (other: number, examines: boolean): void => {
    if (seen[other] || (examines && !throughExamined)) return;
    seen[other] = 1;
    queue.push(other);
  };
  for (const position of queue) forEachEdge(edges, position, visit);
  return queue.slice(1).map((position) => graph.steps[position] as Step);
}

/** Weakest first. */
export const STANDINGS = ['rejected', 'contested', 'not-proved', 'unchecked', 'confirmed'] as const;
export type Standing = (typeof STANDINGS)[number];

export const STANDING_MEANINGS: Record<Standing, string> = {
  rejected: 'a check rejects it, and no other lane confirms it',
  contested: 'an objection to it stands, or checks disagree',
  'not-proved': 'its own author does not call it proved',
  unchecked: 'no check from another lane confirms it',
  confirmed: 'a check from another lane confirms it',
};

/** What a check says of the steps that it examines; nothing unless the check is itself proved. */
function rulingOf(step: Step): 'confirms' | 'rejects' | undefined {
  if (step.kind !== 'check' || step.status !== 'proved') return undefined;
  if (step.outcome === undefined || step.outcome === 'upheld') return 'confirms';
  return ['fails', 'overruled', 'pedantic'].includes(step.outcome) ? 'rejects' : undefined;
}

export interface Review {
  standing: Standing;
  /** Confirming checks from other lanes. */
  confirmedBy: Step[];
  rejectedBy: Step[];
  /** Only those that stand. */
  objections: Step[];
}

/** Returns the lookup from a step to what others have said of it. Asking about every step takes linear time. */
export function reviewer(graph: Graph): (step: Step) => Review {
  const examiners = ({ id }: Step): Step[] => {
    const found: Step[] = [];
    forEachEdge(graph.children, graph.positions.get(id) ?? graph.steps.length, (child, examines) => {
      if (examines) found.push(graph.steps[child] as Step);
    });
    return found;
  };
  const dismissed = new Map<string, boolean>();
  const stands = (step: Step): boolean => {
    if (step.kind !== 'objection') return false;
    if (!dismissed.has(step.id)) {
      const rulings = examiners(step).map(rulingOf);
      dismissed.set(step.id, rulings.includes('rejects') && !rulings.includes('confirms'));
    }
    return !dismissed.get(step.id);
  };
  return (step) => {
    const review: Review = { standing: 'unchecked', confirmedBy: [], rejectedBy: [], objections: [] };
    for (const other of examiners(step)) {
      const ruling = rulingOf(other);
      if (ruling === 'confirms' && other.lane !== step.lane) review.confirmedBy.push(other);
      if (ruling === 'rejects') review.rejectedBy.push(other);
      if (stands(other)) review.objections.push(other);
    }
    if (review.rejectedBy.length > 0) review.standing = review.confirmedBy.length > 0 ? 'contested' : 'rejected';
    else if (review.objections.length > 0) review.standing = 'contested';
    else if (step.status !== 'proved') review.standing = 'not-proved';
    else if (review.confirmedBy.length > 0) review.standing = 'confirmed';
    return review;
  };
}

/** Lemmas and computations: the steps that a proved verdict needs checked. */
export function isClaim(step: Pick<Step, 'kind'>): boolean {
  return step.kind === 'lemma' || step.kind === 'computation';
}

/** Nobody is expected to check a check or an idea, and a dismissed objection weakens nothing. */
export function standingMatters(step: Step, standing: Standing): boolean {
  if (standing === 'unchecked' || standing === 'not-proved') return isClaim(step);
  return !(standing === 'rejected' && step.kind === 'objection');
}

/** By standing, then earliest first. Steps whose standing does not matter come last. */
export function weakestFirst(graph: Graph, steps: Step[]): Step[] {
  const review = reviewer(graph);
  const earlier = byArrival(graph);
  return steps
    .map((step) => {
      const { standing } = review(step);
      return { step, rank: standingMatters(step, standing) ? STANDINGS.indexOf(standing) : STANDINGS.length };
    })
    .sort((a, b) => a.rank - b.rank || earlier(a.step, b.step))
    .map(({ step }) => step);
}

const HEURISTIC_LABEL = 'A heuristic, not a measurement: it supposes that steps go wrong independently.';

/** (1−ε)^|supp|. `text` carries the label, and stays exact where `probability` underflows to zero. */
export function errorFreeFigure(supportSize: number, epsilon: number): { probability: number; text: string } {
  const probability = (1 - epsilon) ** supportSize;
  let figure = String(Number(probability.toPrecision(probability > 0.99 ? 6 : 2)));
  if (probability < 0.001 && epsilon < 1) {
    const log = supportSize * Math.log10(1 - epsilon);
    const [digits, carry] = (10 ** (log - Math.floor(log))).toExponential(1).split('e');
    figure = `${digits}e${Math.floor(log) + Number(carry)}`;
  }
  const terms = `ε = ${Number(epsilon.toPrecision(3))} and |supp| = ${supportSize}`;
  return { probability, text: `With ${terms}, (1−ε)^|supp| ≈ ${figure}. ${HEURISTIC_LABEL}` };
}
