import { type Edges, reversed } from './graph.ts';

type Links = Omit<Edges, 'examines'>;

/** Each item after those of the list that it cites. Items on a cycle, or above one, are left out. */
export function inCitingOrder<Item extends { id: string }>(items: Item[], citedBy: (item: Item) => string[]): Item[] {
  const citers = new Map<string, Item[]>(items.map(({ id }) => [id, []]));
  const waiting = new Map(items.map((item) => [item, new Set(citedBy(item).filter((id) => citers.has(id)))]));
  for (const [item, cited] of waiting) for (const id of cited) citers.get(id)?.push(item);
  const ordered = items.filter((item) => waiting.get(item)?.size === 0);
  for (const { id } of ordered) {
    for (const citer of citers.get(id) ?? []) {
      const cited = waiting.get(citer);
      if (cited?.delete(id) && cited.size === 0) ordered.push(citer);
    }
  }
  return ordered;
}

export function circularIn<Item extends { id: string }>(items: Item[], citedBy: (item: Item) => string[]): Item[] {
  const grounded = new Set(inCitingOrder(items, citedBy));
  return items.filter((item) => !grounded.has(item));
}

/** Positions in depth-first order: each step after its parents, except on a cycle. */
export function finishingOrder({ steps, parents }: { steps: unknown[]; parents: Links }): Int32Array {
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

/** Who cites whom among the items, by position. */
function citations<Item>(items: Item[], citedBy: (item: Item) => (Item | undefined)[]): Links {
  const positions = new Map<Item | undefined, number>();
  for (const [position, item] of items.entries()) positions.set(item, position);
  const links: Links = { first: new Int32Array(items.length + 1), other: [] };
  items.forEach((item, position) => {
    for (const cited of citedBy(item)) {
      const other = positions.get(cited);
      if (other !== undefined) links.other.push(other);
    }
    links.first[position + 1] = links.other.length;
  });
  return links;
}

/** All the items, each after those that it cites, except on a cycle. */
export function afterCited<Item>(items: Item[], citedBy: (item: Item) => (Item | undefined)[]): Item[] {
  const order = finishingOrder({ steps: items, parents: citations(items, citedBy) });
  return Array.from(order, (position) => items[position] as Item);
}

/** The groups of positions that lead back to themselves: strongly connected components, by Kosaraju's two passes. */
export function cyclesOf(graph: { steps: unknown[]; parents: Links; children: Links }): number[][] {
  const { first, other } = graph.children;
  const found: number[][] = [];
  const placed = new Uint8Array(graph.steps.length);
  for (const start of finishingOrder(graph).reverse()) {
    if (placed[start]) continue;
    placed[start] = 1;
    const group = [start];
    let isClosed = false;
    for (const member of group) {
      for (let edge = first[member] as number; edge < (first[member + 1] as number); edge++) {
        const child = other[edge] as number;
        if (child === start) isClosed = true;
        if (!placed[child]) group.push(child);
        placed[child] = 1;
      }
    }
    if (isClosed) found.push(group);
  }
  return found;
}

/** The groups of two or more items that cite each other. */
export function circlesIn<Item>(items: Item[], citedBy: (item: Item) => Item[]): Item[][] {
  const parents = citations(items, citedBy);
  return cyclesOf({ steps: items, parents, children: reversed({ ...parents, examines: [] }) })
    .filter((group) => group.length > 1)
    .map((group) => group.map((position) => items[position] as Item));
}
