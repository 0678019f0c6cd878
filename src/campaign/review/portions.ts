import type { Span } from '../../text/traced.ts';
import type { Item, Paper } from './model.ts';
import { spansOf } from './place.ts';

/** Characters for one referee: few enough to be read line by line, and enough to be worth a call. */
const USUAL_SIZE = 8000;
/** What one edit touches goes to one referee, unless it is this much. */
const EDIT_SIZE = 30_000;
const LARGEST_SIZE = 60_000;
/** Each reads the cached paper, and all should run at once. */
const MOST_PORTIONS = 8;
/** Running text holds less to check than a proof of its length. */
const TEXT_WEIGHT = 0.5;

function sizeOf(item: Item): number {
  const length = spansOf(item).reduce((sum, { start, end }: Span) => sum + end - start, 0);
  return item.within ? 0 : length * (item.form === 'text' ? TEXT_WEIGHT : 1);
}

/** Deals the items that no pass covers into portions of like size, keeping neighbours together. */
export function dealtIntoPortions(paper: Paper, covered: Set<string>): Item[][] {
  const due = paper.items.filter(({ key }) => !covered.has(key));
  const total = due.reduce((sum, item) => sum + sizeOf(item), 0);
  const count = Math.max(
    1,
    Math.min(MOST_PORTIONS, Math.round(total / (due.length < paper.items.length ? EDIT_SIZE : USUAL_SIZE))),
    Math.ceil(total / LARGEST_SIZE),
  );
  const portions: Item[][] = Array.from({ length: count }, () => []);
  const homes = new Map<string, Item[] | undefined>();
  let before = 0;
  for (const item of due.filter(({ within }) => !within)) {
    const size = sizeOf(item);
    homes.set(item.label, portions[Math.floor(((before + size / 2) / (total + 1)) * count)]);
    before += size;
  }
  for (const item of due) homes.get(item.within ?? item.label)?.push(item);
  return portions.filter((items) => items.length > 0);
}
