import { type Graph, indexRecord } from '../../record/graph.ts';
import { inCitingOrder } from '../../record/order.ts';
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
  const ordered = inCitingOrder([...found.values()].reverse(), parentsOf);
  const [all = [], bearing = []] = [support, loadBearing].map((reach) => {
    const ids = new Set(reach(graph, top.id).map(({ id }) => id));
    return ordered.filter(({ id }) => ids.has(id));
  });
  return { all, loadBearing: bearing };
}
