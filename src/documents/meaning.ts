import type { Item } from '../campaign/review/model.ts';
import { saidIn } from '../campaign/review/place.ts';
import type { Macro } from '../latex/macros.ts';
import { referencesIn } from '../latex/references.ts';
import { oneLine } from '../text/format.ts';
import { shortHash } from '../text/hash.ts';
import type { Span } from '../text/traced.ts';

const TERM =
  /\\(?:emph|text(?:bf|it)|def(?:n|ine|term)?|intro|notion|term)\*?(?:[([][^\])\n]{0,40}[\])])?\{([^{}]{3,80})\}|\{\\(?:em|it|bf) ([^{}]{3,80})\}|(?<![\w*$])\*{1,2}(\p{L}[\p{L} -]{2,80})\*/gu;
/** Words that bind all that follows. Emphasis beside them is stress, or a heading, as often as a term. */
const STANDING =
  /\b(?:throughout|from (?:now|here) on|henceforth|hereafter|in what follows|in the sequel|(?:rest|remainder) of th(?:e|is)|unless (?:\w+ )?otherwise|assum\w+|hypothes[ie]s|always|conventions?|notations?|(?:all|our) (?:[\p{L}-]+ ){1,5}(?:are|will be|have))\b/iu;
/** A sentence of running text that may fix what later words mean. */
const SETS_MEANING =
  /\b(?:suppose|let|fix|denotes?d?|defined?s?|we (?:write|set|put|say|call|mean|take|work)|called|said to|stands for)\b|\b(?:set|put|write|consider|take|choose) (?:[\p{L}-]+ ){0,4}(?:\$|\\[([]|\\begin)|\b(?:here|in this \w+),? (?:\$|\\\()|:=|\\coloneqq|\\tag\b/iu;
const NAMES_TERM = /\b(?:call(?:ed)?|say|said|mean|defined?s?)\b/i;
/** A symbol is brought in, which later text may use without the term. */
const NAMES_SYMBOL = /\b(?:denot\w+|write|written|stands for)\b|:=|\\coloneqq/i;
const SYMBOL_AFTER_TERM = /^[*,]? ?(?:\$|\\\()/;
/** Such as `w(`, `\chi_` and `\mathcal{F}`. A bare letter is mostly a bound variable. */
const SYMBOL = /(?:\\[A-Za-z]+|(?<!\p{L})\p{L})[(_]|\\(?:math(?:cal|scr|frak|rm|sf|bf)|operatorname) ?\{?[A-Za-z]+/gu;
const MACRO = /\\(?:[A-Za-z@]+|\S)/g;
const SENTENCE_END = /(?<=\.)(?<!\b(?:i\.e|e\.g|resp|cf)\.) (?!\p{Ll})/u;
const ENVIRONMENT = /\\(begin|end)\s*\{[^{}]*\}|\$\$/g;
const SECTION = /(?=\\(?:section|chapter)\b)/;
const STEM = 4;

const digest = (...texts: (string | undefined)[]): string => shortHash(JSON.stringify(texts));

const macrosIn = (text: string): string[] => text.match(MACRO) ?? [];
const symbolsIn = (text: string): string[] => (text.match(SYMBOL) ?? []).map((symbol) => symbol.replace(/[ {]/g, ''));

/** Its words, cut short so that a plural matches, and its macros. */
function stemsIn(text: string): string[] {
  const words = text.replace(MACRO, ' ').match(/\p{L}{3,}/gu) ?? [];
  return [...new Set([...macrosIn(text), ...words.map((word) => word.toLowerCase().replace(/s$/, '').slice(0, STEM))])];
}

/** As the glossary knows them: the labels that a text makes, or those that it refers to. */
function labelsIn(text: string, wanted: 'label' | 'ref'): string[] {
  return referencesIn(text).flatMap(({ kind, keys }) => (kind === wanted ? keys.map((key) => `#${key}`) : []));
}

/** The outermost environments and displays of a text. */
function blocksIn(text: string): string[] {
  const blocks: string[] = [];
  let [depth, start, isDisplay] = [0, 0, false];
  for (const { 0: mark, 1: side, index } of text.matchAll(ENVIRONMENT)) {
    if (!side) isDisplay = !isDisplay;
    if (depth === 0) start = index;
    depth = Math.max(0, depth + (side === 'begin' || (!side && isDisplay) ? 1 : -1));
    if (depth === 0) blocks.push(text.slice(start, index + mark.length));
  }
  return blocks;
}

/** What the words and macros of a paper mean, as digests. Few uses of a definition come with a reference. */
class Glossary {
  private readonly meanings = new Map<string, string>();

  define(stem: string, meaning: string): void {
    this.meanings.set(stem, digest(this.meanings.get(stem), meaning));
  }

  meaningOf(text: string): string {
    const stems = new Set([...stemsIn(text), ...symbolsIn(text), ...labelsIn(text, 'ref')]);
    return digest(text, ...[...stems].flatMap((stem) => this.meanings.get(stem) ?? []));
  }
}

function glossaryOf(macros: Macro[]): Glossary {
  const glossary = new Glossary();
  const sources = new Map<string, string>();
  for (const { name, source } of macros) sources.set(`\\${name}`, (sources.get(`\\${name}`) ?? '') + oneLine(source));
  const inner = new Map([...sources].map(([name, source]) => [name, macrosIn(source)]));
  for (const name of sources.keys()) {
    const reached = new Set([name]);
    for (const one of reached) for (const used of inner.get(one) ?? []) reached.add(used);
    glossary.define(name, digest(...[...reached].map((one) => sources.get(one))));
  }
  return glossary;
}

/** The terms that a passage defines, and whether it may also bear on text that has none of them. */
function termsOf(passage: string, { form, kind }: Item): { terms: string[]; bindsAll: boolean } {
  const marked = [...passage.matchAll(TERM)].filter((found) => !/^defin/i.test(found.slice(1).join('')));
  const terms = stemsIn(marked.map((found) => found.slice(1).join('')).join(' '));
  const namesSymbol =
    NAMES_SYMBOL.test(passage) ||
    marked.some(({ 0: term, index }) => SYMBOL_AFTER_TERM.test(passage.slice(index + term.length)));
  const isStress = STANDING.test(passage) || (form === 'text' ? !NAMES_TERM.test(passage) : !/^d[eé]f/.test(kind));
  return { terms, bindsAll: terms.length === 0 || namesSymbol || isStress };
}

/**
 * Gives each item its key. That changes with its own text, with the statements and definitions that it refers to, with
 * the definition of a term, symbol or macro in it, with the displays and remarks of running text that it refers to, and
 * with any earlier standing hypothesis, or definition that does more than name a term.
 */
export function keyItems(text: string, items: Item[], macros: Macro[]): void {
  const wordsAt = (...spans: Span[]): string =>
    oneLine(spans.map(({ start, end }) => text.slice(start, end)).join(' '));
  const glossary = glossaryOf(macros);
  const settings: { start: number; digest: string }[] = [];
  const seen = new Set<string>();
  // By a section's label, its running text, to which a proof may leave its work: "See Appendix A".
  const sections = new Map<string, string>();
  const isMacro = new Set(macros.map(({ name }) => `\\${name}`));
  for (const item of items.filter(({ form, within }) => form !== 'statement' && !within)) {
    const whole = wordsAt(item);
    const isText = item.form === 'text';
    for (const section of isText ? whole.split(SECTION) : []) {
      const meaning = glossary.meaningOf(section);
      for (const label of labelsIn(section, 'label')) sections.set(label, meaning);
    }
    for (const block of isText ? blocksIn(whole) : []) {
      const meaning = glossary.meaningOf(block);
      for (const label of labelsIn(block, 'label')) {
        glossary.define(label, meaning);
        sections.delete(label);
      }
    }
    for (const passage of isText ? whole.split(SENTENCE_END) : [whole]) {
      const { terms, bindsAll } = termsOf(passage, item);
      const isSetting = !isText || STANDING.test(passage) || SETS_MEANING.test(passage);
      // "A number is \emph{tame} if …" has none of those words.
      if (!isSetting && !(terms.length > 0 && /\b(?:is|are)\b/.test(passage))) continue;
      const notation = stemsIn(passage).filter((stem) => isMacro.has(stem) && !seen.has(stem));
      const meaning = glossary.meaningOf(passage);
      for (const stem of notation) seen.add(stem);
      if (bindsAll && isSetting) settings.push({ start: item.start, digest: digest(settings.at(-1)?.digest, meaning) });
      if (terms.length > 0)
        for (const stem of new Set([...terms, ...notation, ...symbolsIn(passage)])) glossary.define(stem, meaning);
    }
  }
  const ends = new Map(items.map((item) => [item, Math.max(item.end, ...item.proofs.map(({ end }) => end))]));
  const inForce = new Map<Item, string | undefined>();
  let count = 0;
  for (const [item, end] of [...ends].sort((a, b) => a[1] - b[1])) {
    while ((settings[count]?.start ?? Infinity) < end) count++;
    inForce.set(item, settings[count - 1]?.digest);
  }
  const statements = new Map(items.map((item) => [item.label, glossary.meaningOf(wordsAt(saidIn(item)))]));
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
    const leftTo = labelsIn(wordsAt(...item.proofs), 'ref').flatMap((label) => sections.get(label) ?? []);
    setKey(item, own, inForce.get(item), ...used, ...leftTo);
  }
  for (const item of items.filter(({ within }) => within)) setKey(item, keys.get(item.within ?? ''), wordsAt(item));
}
