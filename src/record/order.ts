import type { Edges } from './graph.ts';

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

/** The groups of two or more items that cite each other, by Kosaraju's two passes. */
export function circlesIn<Item>(items: Item[], citedBy: (item: Item) => Item[]): Item[][] {
  const citers = new Map(items.map((item) => [item, [] as Item[]]));
  for (const item of items) for (const cited of citedBy(item)) citers.get(cited)?.push(item);
  const unplaced = new Set(items);
  const groups = afterCited(items, citedBy)
    .reverse()
    .map((start) => {
      const group = unplaced.delete(start) ? [start] : [];
      for (const member of group) group.push(...(citers.get(member) ?? []).filter((citer) => unplaced.delete(citer)));
      return group;
    });
  return groups.filter((group) => group.length > 1);
}
