import { forEachEdge, type Graph } from './graph.ts';
import type { Step } from './types.ts';

/** The groups of steps that are in their own support: strongly connected components, by Kosaraju's two passes. */
export function cycles(graph: Graph): Step[][] {
  const found: Step[][] = [];
  const placed = new Uint8Array(graph.steps.length);
  for (const start of finishingOrder(graph).reverse()) {
    if (placed[start]) continue;
    placed[start] = 1;
    const group = [start];
    let closed = false;
    for (const member of group) {
      forEachEdge(graph.children, member, (child) => {
        if (child === start) closed = true;
        if (!placed[child]) group.push(child);
        placed[child] = 1;
      });
    }
    if (closed) found.push(group.map((position) => graph.steps[position] as Step));
  }
  return found;
}

/** Positions in depth-first order: each step after its parents, except on a cycle. */
export function finishingOrder({ steps, parents }: Graph): Int32Array {
  const order = new Int32Array(steps.length);
  const seen = new Uint8Array(steps.length);
  const nextEdge = parents.first.slice();
  const path: number[] = [];
  let finished = 0;
  const enter = (position: number): void => {
    if (!seen[position]) path.push(position);
    seen[position] = 1;
  };
  for (let start = 0; start < steps.length; start++) {
    enter(start);
    for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
      if (nextEdge[top] === parents.first[top + 1]) order[finished++] = path.pop() as number;
      else enter(parents.other[(nextEdge[top] as number)++] as number);
    }
  }
  return order;
}
