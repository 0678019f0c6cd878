import { type Graph, indexRecord } from '../../record/graph.ts';
import { loadBearing, support } from '../../record/support.ts';
import type { State } from '../state.ts';
import { parentsOf, recordStep, stepsNamed, type TeamStep } from './steps.ts';

function graphOf(steps: TeamStep[]): Graph {
  return indexRecord({ messages: [], steps: steps.map((step) => recordStep(step)) });
}

/** What a step rests on, each step after all that it cites. */
export function supportOf(state: State, top: TeamStep): { all: TeamStep[]; loadBearing: TeamStep[] } {
  const found = new Map([[top.id, top]]);
  for (let level = [top]; level.length > 0; ) {
    level = stepsNamed(state, level.flatMap(parentsOf)).filter(({ id }) => !found.has(id));
    for (const step of level) found.set(step.id, step);
  }
  const graph = graphOf([...found.values()]);
  const ordered = inCitingOrder([...found.values()].reverse());
  const [all = [], bearing = []] = [support, loadBearing].map((reach) => {
    const ids = new Set(reach(graph, top.id).map(({ id }) => id));
    return ordered.filter(({ id }) => ids.has(id));
  });
  return { all, loadBearing: bearing };
}

/** Each step after those of the list that it cites. Steps on a cycle, or above one, are left out. */
export function inCitingOrder(steps: TeamStep[]): TeamStep[] {
  const citers = new Map<string, TeamStep[]>(steps.map(({ id }) => [id, []]));
  const waiting = new Map<TeamStep, number>();
  for (const step of steps) {
    const cited = parentsOf(step).filter((id) => citers.has(id));
    waiting.set(step, cited.length);
    for (const id of cited) citers.get(id)?.push(step);
  }
  const ordered = steps.filter((step) => waiting.get(step) === 0);
  for (const { id } of ordered) {
    for (const citer of citers.get(id) ?? []) {
      const left = (waiting.get(citer) ?? 0) - 1;
      waiting.set(citer, left);
      if (left === 0) ordered.push(citer);
    }
  }
  return ordered;
}
