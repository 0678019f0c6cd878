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
