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

/** Two citations name one work when they share an identifier, or when one only adds words to the other. */
export function isSameWork(first: string, second: string): boolean {
  const [a, b] = [first, second].map((citation) => IDENTIFIER.exec(citation)?.[0].toLowerCase());
  if (a && b) return a === b;
  const [fewer = new Set(), more = new Set()] = [wordsOf(first), wordsOf(second)].sort((x, y) => x.size - y.size);
  return first === second || (fewer.size >= 2 && [...fewer].every((word) => more.has(word)));
}
