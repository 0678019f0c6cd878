import type { Item } from '../campaign/review/model.ts';
import type { Macro } from '../latex/macros.ts';
import { oneLine } from '../text/format.ts';
import { shortHash } from '../text/hash.ts';
import type { Span } from '../text/traced.ts';

const TERM =
  /\\(?:emph|text(?:bf|it)|def(?:n|ine|term)?|intro|notion|term)\*?(?:[([][^\])\n]{0,40}[\])])?\{([^{}]{3,80})\}|\{\\(?:em|it|bf) ([^{}]{3,80})\}|(?<![\w*$])\*{1,2}(\p{L}[\p{L} -]{2,80})\*/gu;
/** A sentence of running text that may fix what later words mean. */
const SETS_MEANING =
  /\b(?:throughout|from now on|henceforth|assume|suppose|let|fix|denotes?d?|defined?s?|we (?:write|set|put|say|call)|called|always|convention)\b|:=/i;
const STEM = 5;

const digest = (...texts: (string | undefined)[]): string => shortHash(JSON.stringify(texts));

/** Its words, cut short so that a plural matches, and its macros. */
function stemsIn(text: string): string[] {
  const words = text.match(/\\[A-Za-z]+|\p{L}{3,}/gu) ?? [];
  return [
    ...new Set(
      words.map((word) => (word.startsWith('\\') ? word : word.toLowerCase().replace(/s$/, '').slice(0, STEM))),
    ),
  ];
}

/** What the words and macros of a paper mean, as digests. Few uses of a definition come with a reference. */
class Glossary {
  private readonly meanings = new Map<string, string>();

  define(stem: string, meaning: string): void {
    this.meanings.set(stem, digest(this.meanings.get(stem), meaning));
  }

  meaningOf(text: string): string {
    return digest(text, ...stemsIn(text).flatMap((stem) => this.meanings.get(stem) ?? []));
  }
}

function glossaryOf(macros: Macro[]): Glossary {
  const glossary = new Glossary();
  // Twice, since a macro may use one that is defined after it.
  for (const { name, source } of [...macros, ...macros]) glossary.define(`\\${name}`, glossary.meaningOf(source));
  return glossary;
}

/**
 * Gives each item its key. That changes with its own text, with the statements and definitions that it refers to, with
 * the definition of a term or macro in it, and with any earlier definition or standing hypothesis that marks no term.
 */
export function keyItems(text: string, items: Item[], macros: Macro[]): void {
  const wordsAt = (...spans: Span[]): string =>
    oneLine(spans.map(({ start, end }) => text.slice(start, end)).join(' '));
  const glossary = glossaryOf(macros);
  const settings: { start: number; digest: string }[] = [];
  const seen = new Set<string>();
  const isMacro = new Set(macros.map(({ name }) => `\\${name}`));
  for (const item of items.filter(({ form, within }) => form !== 'statement' && !within)) {
    const whole = wordsAt(item);
    const passages = item.form === 'text' ? whole.split(/(?<=\.) /).filter((one) => SETS_MEANING.test(one)) : [whole];
    for (const passage of passages) {
      const terms = [...passage.matchAll(TERM)]
        .map((found) => found.slice(1).join(''))
        .filter((term) => !/^defin/i.test(term));
      const stems = stemsIn(terms.join(' '));
      const notation = stemsIn(passage).filter((stem) => isMacro.has(stem) && !seen.has(stem));
      const meaning = glossary.meaningOf(passage);
      for (const stem of notation) seen.add(stem);
      if (stems.length === 0) settings.push({ start: item.start, digest: digest(settings.at(-1)?.digest, meaning) });
      else for (const stem of [...stems, ...notation]) glossary.define(stem, meaning);
    }
  }
  const ends = new Map(items.map((item) => [item, Math.max(item.end, ...item.proofs.map(({ end }) => end))]));
  const inForce = new Map<Item, string | undefined>();
  let count = 0;
  for (const [item, end] of [...ends].sort((a, b) => a[1] - b[1])) {
    while ((settings[count]?.start ?? Infinity) < end) count++;
    inForce.set(item, settings[count - 1]?.digest);
  }
  const said = (item: Item): Span => ({
    start: item.start,
    end: Math.min(item.end, ...item.proofs.flatMap(({ start }) => (start > item.start ? [start] : []))),
  });
  const statements = new Map(items.map((item) => [item.label, glossary.meaningOf(wordsAt(said(item)))]));
  const keys = new Map<string, string>();
  const repeats = new Map<string, number>();
  const setKey = (item: Item, ...parts: (string | undefined)[]): void => {
    const key = digest(...parts);
    // Two items may say the same, and each has its own findings.
    repeats.set(key, (repeats.get(key) ?? 0) + 1);
    item.key = digest(key, String(repeats.get(key)));
    keys.set(item.label, item.key);
  };
  const usedWithin = new Map<string, string[]>();
  for (const { within, uses } of items)
    if (within) usedWithin.set(within, [...(usedWithin.get(within) ?? []), ...uses]);
  for (const item of items.filter(({ within }) => !within)) {
    const used = [...item.uses, ...(usedWithin.get(item.label) ?? [])].map((label) => statements.get(label));
    const own = glossary.meaningOf(wordsAt(item, ...item.proofs, ...item.consults));
    setKey(item, own, inForce.get(item), ...used);
  }
  for (const item of items.filter(({ within }) => within)) setKey(item, keys.get(item.within ?? ''), wordsAt(item));
}
