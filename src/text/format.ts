export function dollars(usd: number): string {
  if (usd > 0 && usd < 0.01) return `$${usd.toFixed(4)}`;
  return `$${usd.toFixed(2)}`;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}

export function oneLine(text: string, length: number = Number.POSITIVE_INFINITY): string {
  return clip(text.replace(/\s+/g, ' ').trim(), length);
}

/** Its first few words, for the name of a folder. Empty if it has no Latin letter or digit. */
export function slugOf(name: string): string {
  const words =
    name
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.slice(0, 5).join('-').slice(0, 40);
}

export function withoutSpace(text: string): string {
  return text.replace(/\s+/g, '');
}

/** Joins the parts that are there, with a blank line between them. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** A heading with its text, or nothing when there is no text. */
export function titled(heading: string, text: string | undefined): string {
  return text ? `${heading}\n${text}` : '';
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** For text that goes under a `##` heading of ours and is read back by those headings. */
export function withLowerHeadings(text: string): string {
  return text.replace(/^## /gm, '### ');
}
