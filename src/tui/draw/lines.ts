import stringWidth from 'string-width';
import { plain, toAscii, withSimpleEmoji } from '../../text/terminal.ts';
import { glyph, isAscii, type Tone, toned } from './look.ts';

declare const cleaned: unique symbol;

/** Only `span` makes one, so all that is drawn has been through `plain`. */
export interface Span {
  text: string;
  tone?: Tone;
  [cleaned]: true;
}
export type Line = Span[];

export function span(text: string, tone?: Tone): Span {
  // A mark with nothing before it would join whatever the screen drew there.
  const safe = withSimpleEmoji(plain(text))
    .replaceAll('\n', ' ')
    .replace(/^\p{M}/u, '◌$&');
  return { text: isAscii ? toAscii(safe) : safe, tone } as Span;
}

/** Latin, Greek, mathematics and box drawing: one cell for each code unit. */
const NARROW = /^[ -~\u00a0-\u00ac\u00ae-\u02ff\u0370-\u0482\u2010-\u2027\u2070-\u209c\u2100-\u230b\u2500-\u25fc✓›]*$/;
let segmenter: Intl.Segmenter | undefined;

export function isNarrow(text: string): boolean {
  return NARROW.test(text);
}

export function graphemes(text: string): string[] {
  if (isNarrow(text)) return text.split('');
  segmenter ??= new Intl.Segmenter();
  const found: string[] = [];
  // In pieces, since Node 20 segments a string in quadratic time. The last of a piece may be unfinished.
  for (let at = 0; at < text.length; at += 256) {
    for (const { segment } of segmenter.segment((found.pop() ?? '') + text.slice(at, at + 256))) found.push(segment);
  }
  return found;
}

export function widthOf(text: string): number {
  if (isNarrow(text)) return text.length;
  return graphemes(text).reduce((sum, one) => sum + (isNarrow(one) ? 1 : stringWidth(one)), 0);
}

export function textOf(line: Line): string {
  return line.map(({ text }) => text).join('');
}

export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + widthOf(text), 0);
}

export function blank(width: number): Span {
  return span(' '.repeat(Math.max(0, width)));
}

function sliceLine(line: Line, start: number, end: number = Number.POSITIVE_INFINITY): Line {
  let at = 0;
  return line.flatMap((part) => {
    const text = part.text.slice(Math.max(0, start - at), Math.max(0, end - at));
    at += part.text.length;
    return text ? [{ ...part, text }] : [];
  });
}

export function retone(line: Line, tone: Tone, start = 0, end: number = Number.POSITIVE_INFINITY): Line {
  const middle = sliceLine(line, start, end).map((part) => ({ ...part, tone }));
  return [...sliceLine(line, 0, start), ...middle, ...sliceLine(line, end)];
}

/** At most `width` cells, with a mark where something was cut. */
export function fit(line: Line, width: number): Line {
  const head = sliceLine(line, 0, Math.max(0, width) * 8 + 1);
  if (lineWidth(head) <= width) return head;
  let [length, used] = [0, 0];
  for (const one of graphemes(textOf(head))) {
    used += widthOf(one);
    if (used >= width) break;
    length += one.length;
  }
  return width > 0 ? [...sliceLine(head, 0, length), span(glyph.more, 'dim')] : [];
}

export function padded(line: Line, width: number): Line {
  const fitted = fit(line, width);
  return [...fitted, blank(width - lineWidth(fitted))];
}

/** The right part is kept whole, and the left gives way. */
export function spread(left: Line, right: Line, width: number): Line {
  if (right.length === 0) return fit(left, width);
  return fit([...padded(left, width - lineWidth(right) - 1), blank(1), ...right], width);
}

/** A word, or a short formula such as `x < y < z`, which reads best on one row. */
const PHRASE = /[^ ]*(?: [=<>≤≥≡≢≠∈∣+−-] [^ ]+)* */g;

/** The offsets at which rows begin. Spaces stay with the row that they end. */
export function rowStarts(text: string, width: number, measure: (text: string) => number = widthOf): number[] {
  const starts = [0];
  let used = 0;
  const place = (at: number, size: number): void => {
    if (used > 0 && used + size > width) {
      starts.push(at);
      used = 0;
    }
    used += size;
  };
  const placeWord = (at: number, word: string): void => {
    const size = measure(word);
    if (size <= width) place(at, size);
    else
      for (const one of graphemes(word)) {
        place(at, measure(one));
        at += one.length;
      }
  };
  for (const { 0: phrase, index } of text.matchAll(PHRASE)) {
    const size = measure(phrase.trimEnd());
    if (size <= width / 2) {
      if (size > 0) place(index, size);
      used += phrase.length - phrase.trimEnd().length;
      continue;
    }
    for (const { 1: word = '', 2: spaces = '', index: within } of phrase.matchAll(/([^ ]*)( *)/g)) {
      if (word) placeWord(index + within, word);
      used += spaces.length;
    }
  }
  return starts;
}

export function wrap(line: Line, width: number): Line[] {
  const text = textOf(line);
  return rowStarts(text, width).map((start, index, starts) =>
    sliceLine(line, start, start + text.slice(start, starts[index + 1]).trimEnd().length),
  );
}

export function paint(line: Line): string {
  return line.map(({ text, tone }) => (text ? toned(text, tone) : '')).join('');
}
