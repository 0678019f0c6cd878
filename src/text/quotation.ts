export interface Span {
  start: number;
  end: number;
}

interface QuoteOptions {
  /** Lets `…`, `...` or `[...]` stand for omitted text. Not for source cards, where it could hide a hypothesis. */
  ellipsis?: boolean;
}

/** Text with its harmless differences removed, and the original span of each remaining code unit. */
interface Folded {
  original: string;
  key: string;
  starts: number[];
  ends: number[];
}

// Not NFKC, which would also turn x² into x2 and ℝ into R.
const SAME: Record<string, string> = {
  ﬀ: 'ff',
  ﬁ: 'fi',
  ﬂ: 'fl',
  ﬃ: 'ffi',
  ﬄ: 'ffl',
  ﬅ: 'st',
  ﬆ: 'st',
  '‘': "'",
  '’': "'",
  '“': '"',
  '”': '"',
  '−': '-',
  '‐': '-',
  '‑': '-',
};
const TOKEN = /(\s+)|(\$\$?|\\[()[\]])|(\u00ad\s*|[\u200b\ufeff])|\\[\\$]|./gsu;
const BROKEN_WORD = /(?<=(\p{L}\p{Ll}))[-‐][ \t]*\r?\n\s*(?=(\p{Ll}{2}))/uy;
const HYPHENATED = /(?<=(\p{L}\p{Ll}))[-‐](?=(\p{Ll}{2}))/gu;
const ELLIPSIS = /\[(?:\.\.\.|…)\]|\.\.\.|…/;

/** Whether taking away the space between two pieces of text would make one word or one number of them. */
function wouldJoin(before: string, after: string): boolean {
  return (
    (/[\p{L}\p{M}]$/u.test(before) && /^\p{L}/u.test(after)) ||
    (/\d[.,]?$/.test(before) && /^\d/.test(after)) ||
    (/\d$/.test(before) && /^[.,]\d/.test(after))
  );
}

/** `hyphenated` says which hyphens at a line's end belong to their word, by the letters around them. */
function fold(original: string, hyphenated: Set<string>): Folded {
  const pieces: string[] = [];
  const starts: number[] = [];
  const ends: number[] = [];
  let tail = '';
  let spaced = false;
  let inMath = false;
  const push = (piece: string, start: number, end: number): void => {
    pieces.push(piece);
    tail = (tail + piece).slice(-2);
    for (let unit = 0; unit < piece.length; unit++) {
      starts.push(start);
      ends.push(end);
    }
  };
  for (const { 0: token, 1: space, 2: delimiter, 3: invisible, index } of original.matchAll(TOKEN)) {
    if (space) {
      spaced = true;
      if (/\n\s*\n/.test(space)) inMath = false;
    } else if (delimiter) inMath = delimiter.startsWith('$') ? !inMath : /[([]/.test(delimiter);
    else if (!invisible) {
      const piece = SAME[token] ?? (token < '\x80' ? token : token.normalize('NFD'));
      if (piece === '-' && !inMath) {
        BROKEN_WORD.lastIndex = index;
        const broken = BROKEN_WORD.exec(original);
        if (broken && !hyphenated.has(`${broken[1]}-${broken[2]}`)) {
          tail = '';
          continue;
        }
      }
      if (spaced && wouldJoin(tail, piece + original.charAt(index + token.length))) push(' ', index, index);
      spaced = false;
      push(piece, index, index + token.length);
    }
  }
  return { original, key: pieces.join(''), starts, ends };
}

/** A match may not begin or end inside a word or number, nor shed a sign, an exponent or a stroke. */
function standsAlone({ original, key, starts }: Folded, from: number, to: number): boolean {
  const cuts = (at: number): boolean => {
    const after = key.slice(at, at + 2);
    return wouldJoin(key.slice(Math.max(0, at - 2), at), after) || /^[\p{M}^_⁰¹²³⁴-₟]/u.test(after);
  };
  return !cuts(from) && !cuts(to) && !/[-−¬\\^_]/.test(original.charAt((starts[from] ?? 0) - 1));
}

/** Knuth–Morris–Pratt, since `indexOf` is quadratic on repetitive text. */
function find(text: Folded, needle: string, from: number): number | undefined {
  const fallback = new Int32Array(needle.length);
  const advance = (matched: number, unit: string | undefined): number => {
    let length = matched;
    while (length > 0 && unit !== needle[length]) length = fallback[length - 1] ?? 0;
    return unit === needle[length] ? length + 1 : 0;
  };
  for (let at = 1; at < needle.length; at++) fallback[at] = advance(fallback[at - 1] ?? 0, needle[at]);
  for (let at = from, matched = 0; at < text.key.length; at++) {
    matched = advance(matched, text.key[at]);
    if (matched === needle.length && standsAlone(text, at + 1 - matched, at + 1)) return at + 1 - matched;
  }
  return undefined;
}

function findInOrder(text: Folded, needles: string[]): Span | undefined {
  let first: number | undefined;
  let next = 0;
  for (const needle of needles.filter((piece) => piece !== '')) {
    const at = find(text, needle, next);
    if (at === undefined) return undefined;
    first ??= at;
    next = at + needle.length;
  }
  return first === undefined ? undefined : { start: text.starts[first] ?? 0, end: text.ends[next - 1] ?? 0 };
}

/**
 * Where `quote` first stands in `text`, as offsets into `text`. Spacing, hyphens at line ends, ligatures, curly
 * quotes, quotation marks around the whole and math delimiters may differ; a symbol, sign or number may not.
 */
export function locateQuote(text: string, quote: string, options: QuoteOptions = {}): Span | undefined {
  const hyphenated = new Set(Array.from(quote.matchAll(HYPHENATED), (match) => `${match[1]}-${match[2]}`));
  const folded = fold(text, hyphenated);
  const whole = quote.trim();
  const unwrapped = /^(?:``(.*)''|["“«](.*)["”»]|['‘`](.*)['’`])$/s.exec(whole)?.slice(1).join('');
  const readings = unwrapped === undefined ? [[whole]] : [[whole], [unwrapped]];
  if (options.ellipsis) readings.push((unwrapped ?? whole).split(ELLIPSIS));
  for (const pieces of readings) {
    const needles = pieces.map((piece) => fold(piece, hyphenated).key);
    const span = findInOrder(folded, needles);
    if (span) return span;
  }
  return undefined;
}
