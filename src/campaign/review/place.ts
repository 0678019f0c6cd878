import { locateQuote } from '../../text/quotation.ts';
import { contains, type Span } from '../../text/traced.ts';
import type { Item, Paper } from './model.ts';

/** A shorter piece of a quotation could stand anywhere. */
const LEAST_PIECE = 16;
const MOST_PIECES = 12;

export function spansOf(item: Item): Span[] {
  return [...item.proofs, item];
}

export function overlaps(one: Span, other: Span): boolean {
  return one.start < other.end && other.start < one.end;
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

/** The innermost item at a quotation. The referee's own items are searched first, in the order given. */
export function placeQuote(paper: Paper, own: Item[], quote: string): { item: Item; span: Span } | undefined {
  const near = own.flatMap(spansOf);
  let span = locateIn(paper, [...near, { start: 0, end: paper.body.text.length }], quote);
  for (const piece of piecesOf(quote)) span ??= locateIn(paper, near, piece);
  if (!span) return undefined;
  const first = { start: span.start, end: span.start + 1 };
  const holders = paper.items.flatMap((item) =>
    spansOf(item).flatMap((part) => (contains(part, first) ? [{ item, size: part.end - part.start }] : [])),
  );
  const [holder] = holders.sort((a, b) => a.size - b.size);
  return holder && { item: holder.item, span };
}
