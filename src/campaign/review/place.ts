import { locateQuote } from '../../text/quotation.ts';
import { contains, type Span } from '../../text/traced.ts';
import type { Item, Paper, PlacedFinding } from './model.ts';

/** A shorter piece of a quotation could stand anywhere. */
const LEAST_PIECE = 16;
const MOST_PIECES = 12;

export function spansOf(item: Item): Span[] {
  return [...item.proofs, item];
}

/** What an item says, without a proof that stands inside it. */
export function saidIn(item: Item): Span {
  const inner = item.proofs.flatMap(({ start }) => (start > item.start ? [start] : []));
  return { start: item.start, end: Math.min(item.end, ...inner) };
}

export function overlaps(one: Span, other: Span): boolean {
  return one.start < other.end && other.start < one.end;
}

/** The parts of a stretch of running text that a statement answers for. */
export function passagesIn(text: Item, { passages = [] }: Item): Span[] {
  return passages
    .filter((span) => text.form === 'text' && overlaps(span, text))
    .map(({ start, end }) => ({ start: Math.max(start, text.start), end: Math.min(end, text.end) }));
}

/** Where a quotation first stands in some stretches of the paper. */
export function locateIn({ body }: Paper, spans: Span[], quote: string): Span | undefined {
  for (const { start, end } of quote.trim() ? spans : []) {
    const text = body.text.slice(start, end);
    const exact = text.indexOf(quote);
    const found =
      locateQuote(text, quote, { ellipsis: true }) ?? (exact >= 0 && { start: exact, end: exact + quote.length });
    if (found) return { start: start + found.start, end: start + found.end };
  }
  return undefined;
}

/** For a quotation that was copied with a slip: its lines, formulas and halves, the longest first. */
function piecesOf(quote: string): string[] {
  const words = quote.split(/\s+/);
  const half = Math.ceil(words.length / 2);
  const halves = [words.slice(0, half), words.slice(half)].map((part) => part.join(' '));
  return [...new Set([...quote.split(/\n|\.\.\.|…/), ...halves, ...quote.split('$')].map((piece) => piece.trim()))]
    .filter((piece) => piece.length >= LEAST_PIECE && piece !== quote)
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_PIECES);
}

/** The innermost item in which a passage begins, with as much of the passage as lies in it. */
export function holderOf(paper: Paper, { start, end }: Span): { item: Item; span: Span } | undefined {
  const holders = paper.items.flatMap((item) =>
    spansOf(item).flatMap((part) => (contains(part, { start, end: start + 1 }) ? [{ item, part }] : [])),
  );
  const [holder] = holders.sort((a, b) => b.part.start - a.part.start);
  return holder && { item: holder.item, span: { start, end: Math.min(end, holder.part.end) } };
}

/**
 * Where a finding's quotation stands: in the items that it names, or else in those that its referee read, or else
 * anywhere. Words that stand in several of those items fall on them all, since none of them is known to be clean.
 */
export function placeQuote(paper: Paper, named: Item[], read: Item[], quote: string): { item: Item; span: Span }[] {
  const within = (items: Item[], words: string): Span[] =>
    items.flatMap((item) => locateIn(paper, spansOf(item), words) ?? []);
  const searches = [
    () => within(named, quote),
    () => within(read, quote),
    () => [locateIn(paper, [{ start: 0, end: paper.body.text.length }], quote) ?? []].flat(),
    ...piecesOf(quote).map((piece) => () => within(named.length > 0 ? named : read, piece)),
  ];
  for (const search of searches) {
    const spans = search();
    if (spans.length > 0) return spans.flatMap((span) => holderOf(paper, span) ?? []);
  }
  return [];
}

/**
 * The items of a later text that take over a finding from those that an edit replaced: the ones in which its passage
 * stands, or, if it never had a place, the same ones as they now are.
 */
export function heirsOf(then: Paper, now: Paper, { keys, quote }: Pick<PlacedFinding, 'keys' | 'quote'>): Item[] {
  const gone = new Set(keys);
  for (const { key } of now.items) gone.delete(key);
  const replaced = then.items.filter(({ key }) => gone.has(key));
  if (replaced.length === 0) return [];
  const before = new Set(then.items.map(({ key }) => key));
  const hadPlace = locateIn(then, replaced.flatMap(spansOf), quote);
  return now.items
    .filter(({ key }) => !before.has(key))
    .filter((item) => (hadPlace ? locateIn(now, spansOf(item), quote) : replaced.some((old) => isSameItem(old, item))));
}

function isSameItem(one: Item, other: Item): boolean {
  return one.identity === other.identity || one.label === other.label;
}
