import { forEachEdge, type Graph, idPrefix, indexRecord, runVerdict } from './graph.ts';
import { cyclesOf } from './order.ts';
import { isClaim, loadBearing, reviewer } from './support.ts';
import { instant } from './time.ts';
import { ROOT_LANE, type RunRecord, type Step, type Violation } from './types.ts';

export const AUDIT_LIMITS =
  'The audit checks the process only: it cannot see undeclared dependence between steps, or mathematical truth.';

type Report = (ids: string[], message: string) => void;

const RULES: Record<string, (graph: Graph, report: Report) => void> = {
  'unique-id': uniqueId,
  lane,
  topology,
  'root-only': rootOnly,
  'parent-exists': parentExists,
  acyclic,
  'written-before-arrival': writtenBeforeArrival,
  'cited-after-arrival': citedAfterArrival,
  'support-checked': supportChecked,
};

export const RECORD_RULES: readonly string[] = Object.keys(RULES);

/** `support-checked` describes the result; every other rule, a campaign's own included, describes the process. */
export function isProcessRule(rule: string): boolean {
  return rule !== 'support-checked';
}

/** Where one fault leaves a fact unknown, such as τ of a step with no return, the rules that need it stay silent. */
export function auditRecord(record: RunRecord): Violation[] {
  const graph = indexRecord(record);
  const violations: Violation[] = [];
  for (const [rule, check] of Object.entries(RULES)) {
    check(graph, (ids, message) => violations.push({ rule, ids, message }));
  }
  return violations;
}

function uniqueId(graph: Graph, report: Report): void {
  for (const id of graph.duplicates) report([id], `The id ${id} occurs more than once.`);
}

function lane(graph: Graph, report: Report): void {
  for (const step of graph.steps) {
    const { id, return: carrierId } = step;
    if (idPrefix(id) !== step.lane) {
      report([id], `${id} is in lane ${step.lane}, so its id should be "${step.lane}-" and a counter.`);
    } else if (carrierId === undefined) {
      if (step.lane !== ROOT_LANE) report([id], `${id} is an agent's step, but names no return that carried it.`);
    } else if (step.lane === ROOT_LANE) {
      report([id, carrierId], `${id} names the return ${carrierId}, but R's own steps have none.`);
    } else if (!graph.duplicates.has(carrierId)) {
      const sender = graph.messages.get(carrierId)?.from;
      if (sender === step.lane) continue;
      const fault = sender === undefined ? 'is not a message in the record' : `was sent by ${sender}`;
      report([id, carrierId], `${id} is in lane ${step.lane}, but its return ${carrierId} ${fault}.`);
    }
  }
}

function topology({ record }: Graph, report: Report): void {
  const briefed = new Map<string, number>();
  for (const { kind, to, at } of record.messages) {
    if (kind === 'brief') briefed.set(to, Math.min(instant(at), briefed.get(to) ?? Infinity));
  }
  for (const { id, kind, from, to, at } of record.messages) {
    const [root, agent] = kind === 'return' ? [to, from] : [from, to];
    if (root !== ROOT_LANE || agent === ROOT_LANE) {
      const route = kind === 'return' ? 'from an agent to R' : 'from R to an agent';
      report([id], `${id} goes from ${from} to ${to}, but a ${kind} goes ${route}.`);
    } else if (kind === 'return' && instant(at) < (briefed.get(from) ?? Infinity)) {
      report([id], `${from} sent the return ${id} at ${at}, when it had not been briefed.`);
    }
  }
}

function rootOnly(graph: Graph, report: Report): void {
  for (const { id, kind, lane } of graph.steps) {
    if (kind === 'redirect' && lane !== ROOT_LANE)
      report([id], `${id} is a redirect by ${lane}; only R may write one.`);
  }
}

function parentExists(graph: Graph, report: Report): void {
  for (const [{ id }, parents] of graph.missing) {
    for (const parent of new Set(parents)) report([id, parent], `${id} cites ${parent}, which is not a step.`);
  }
}

function acyclic(graph: Graph, report: Report): void {
  for (const group of cyclesOf(graph)) {
    const ids = group.map((position) => graph.steps[position]?.id ?? '');
    report(ids, ids.length === 1 ? `${ids[0]} cites itself.` : `${listed(ids)} rest on one another in a circle.`);
  }
}

function writtenBeforeArrival(graph: Graph, report: Report): void {
  graph.steps.forEach(({ id, t, return: carrierId = '' }, position) => {
    if ((graph.written[position] as number) > (graph.arrived[position] as number)) {
      const at = graph.messages.get(carrierId)?.at;
      report([id, carrierId], `${id} is dated ${t}, after its return ${carrierId} reached R at ${at}.`);
    }
  });
}

function citedAfterArrival(graph: Graph, report: Report): void {
  const sender = (step: Step): string => graph.messages.get(step.return ?? '')?.from ?? step.lane;
  graph.steps.forEach((step, position) => {
    forEachEdge(graph.parents, position, (other) => {
      const arrived = graph.arrived[other] as number;
      if (!(arrived > (graph.written[position] as number))) return;
      const parent = graph.steps[other] as Step;
      // A mislabelled lane or a repeated id has a rule of its own, and does not make an edge cross lanes.
      if (parent.lane === step.lane || sender(parent) === sender(step) || graph.duplicates.has(parent.id)) return;
      const at = graph.messages.get(parent.return ?? '')?.at ?? parent.t;
      report([step.id, parent.id], `${step.id}, written at ${step.t}, cites ${parent.id}, which R had only at ${at}.`);
    });
  });
}

function supportChecked(graph: Graph, report: Report): void {
  const verdict = runVerdict(graph);
  if (verdict?.status !== 'proved') return;
  const review = reviewer(graph);
  for (const step of loadBearing(graph, verdict.id)) {
    if (!isClaim(step)) continue;
    const { confirmedBy, objections } = review(step);
    const against = objections.map(({ id }) => id);
    const faults: string[] = [];
    if (step.status !== 'proved') faults.push(`its status is ${step.status}`);
    if (confirmedBy.length === 0) faults.push('no check from another lane confirms it');
    if (against.length > 0) faults.push(`an objection to it stands (${listed(against)})`);
    if (faults.length === 0) continue;
    report(
      [step.id, ...against],
      `The proved verdict ${verdict.id} rests on ${step.id}, but ${faults.join(', and ')}.`,
    );
  }
}

function listed(ids: string[]): string {
  const shown = 8;
  return ids.slice(0, shown).join(', ') + (ids.length > shown ? ` and ${ids.length - shown} more` : '');
}
