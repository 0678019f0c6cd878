import { forEachEdge, type Graph } from './graph.ts';
import { finishingOrder } from './order.ts';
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
