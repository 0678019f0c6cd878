export interface Span {
  start: number;
  end: number;
}

export interface Place {
  file: string;
  line: number;
}

/** From each offset `at` to the next, the text was copied from one file, beginning on that line. Ours has no file. */
export type SourceMap = (Place & { at: number })[];

/** A text that knows where each piece of it was written. It is plain JSON. */
export interface Traced {
  text: string;
  map: SourceMap;
}

export function traced(text: string, file = '', line = 1): Traced {
  return { text, map: [{ at: 0, file, line }] };
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** A test of whether a place is inside one of some ordered spans, for places that come in order. */
export function insideAny(spans: Span[]): (at: number) => boolean {
  let index = 0;
  return (at) => {
    while ((spans[index]?.end ?? Infinity) <= at) index++;
    return (spans[index]?.start ?? Infinity) < at;
  };
}

/** How many of `count` ascending values are at most `limit`. */
function countUpTo(limit: number, count: number, valueAt: (index: number) => number | undefined): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((valueAt(middle) ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

const lineStarts = new WeakMap<Traced, number[]>();

function lineStartsOf(source: Traced): number[] {
  const starts = lineStarts.get(source) ?? Array.from(source.text.matchAll(/\n/g), ({ index }) => index + 1);
  lineStarts.set(source, starts);
  return starts;
}

function breaksBefore(source: Traced, offset: number): number {
  const starts = lineStartsOf(source);
  return countUpTo(offset, starts.length, (index) => starts[index]);
}

function runsUpTo({ map }: Traced, offset: number): number {
  return countUpTo(offset, map.length, (index) => map[index]?.at);
}

/** Where the character at `offset` was written; undefined for words that Belay added. */
export function placeAt(source: Traced, offset: number): Place | undefined {
  const run = source.map[runsUpTo(source, offset) - 1];
  if (!run?.file) return undefined;
  return { file: run.file, line: run.line + breaksBefore(source, offset) - breaksBefore(source, run.at) };
}

/** Where a line of a file begins, or else the next line of it that was kept, or else where the file ends. */
export function offsetOf(source: Traced, { file, line }: Place): number | undefined {
  let end: number | undefined;
  for (const [index, run] of source.map.entries()) {
    if (run.file !== file) continue;
    if (run.line >= line) return run.at;
    end = source.map[index + 1]?.at ?? source.text.length;
    const start = lineStartsOf(source)[breaksBefore(source, run.at) + line - run.line - 1];
    if (start !== undefined && start <= end) return start;
  }
  return end;
}

/** Puts a text together from pieces of others. */
export class Splice {
  text = '';
  readonly map: SourceMap = [];

  add(source: Traced | string, start = 0, stop = Infinity): this {
    if (typeof source === 'string') return this.add(traced(source));
    const end = Math.min(stop, source.text.length);
    if (start >= end) return this;
    const shift = this.text.length - start;
    this.map.push({ at: start + shift, file: '', line: 1, ...placeAt(source, start) });
    for (const run of source.map.slice(runsUpTo(source, start), runsUpTo(source, end - 1))) {
      this.map.push({ ...run, at: run.at + shift });
    }
    this.text += source.text.slice(start, end);
    return this;
  }

  done(): Traced {
    return { text: this.text, map: this.map };
  }
}

/** A stretch, without the white space at its ends. */
export function excerpt(source: Traced, { start, end }: Span = { start: 0, end: source.text.length }): Traced {
  const text = source.text.slice(start, end);
  return new Splice().add(source, start + text.length - text.trimStart().length, start + text.trimEnd().length).done();
}
