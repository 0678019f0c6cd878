export const IDENTIFIER = /\b10\.\d{4,9}\/[^\s,;]*[^\s,;.)]|\b\d{4}\.\d{4,5}(?=v\d|\b)/i;

export function wordsOf(citation: string): Set<string> {
  const words =
    citation
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.filter((word) => word.length > 2 || /\d/.test(word)));
}

/** The numeral of a part after the first. A lone V or X may be an initial, and "Chapter II" is a place in one work. */
const PART =
  /(?<!(?:[Cc]h(?:ap(?:ter)?)?|[Ss]ec(?:tion)?|Th(?:eore)?m|Lemma|Proposition|Corollary|§)\.? ?)\b(?:[IVX]{2,}|(?<=\p{L}{4}\. |(?<!\p{L})\p{Ll}{4,},? |Part )[VX])\b/gu;

export function isSamePart(first: string, second: string): boolean {
  const partIn = (citation: string): string => [...new Set(citation.match(PART))].sort().join();
  return partIn(first) === partIn(second);
}

/** Two citations name one work when they share an identifier, or when one only adds words to the other. */
export function isSameWork(first: string, second: string): boolean {
  const [a, b] = [first, second].map((citation) => IDENTIFIER.exec(citation)?.[0].toLowerCase());
  if (a && b) return a === b;
  if (!isSamePart(first, second)) return false;
  const [fewer = new Set(), more = new Set()] = [wordsOf(first), wordsOf(second)].sort((x, y) => x.size - y.size);
  return first === second || (fewer.size >= 2 && [...fewer].every((word) => more.has(word)));
}
