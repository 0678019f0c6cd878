import type { Citation, Item, Paper } from '../campaign/review/model.ts';
import { referencesIn } from '../latex/references.ts';
import { circlesIn } from '../record/order.ts';
import type { Span } from '../text/traced.ts';
import { markdownKeys } from './bibliography.ts';
import type { Manuscript } from './manuscript.ts';
import { MARKDOWN_REFERENCE } from './proof.ts';

const USES = /\\uses\s*\{([^{}]{1,20000})\}/g;
const NAMED = /\b\p{Lu}\p{Ll}{3,14}[ ~\u00a0](?:[A-Z]?\d{1,4}(?:\.\d{1,3}){0,3}|[A-Z])\b/gu;
const PREVIOUS =
  /\b(?:previous|preceding|last|above) (lemma|proposition|theorem|corollary|claim)\b|\b(lemma|proposition|theorem|corollary|claim) above\b/gi;
const INTO_PROOF = /\b(?:proofs?|arguments?) (?:of|for|in)\s[^.]{0,30}$/i;
/** "This will be used in Theorem 3" uses nothing. */
const LOOKS_AHEAD = /\b(?:will|shall|later|(?:used|needed|applied|useful) (?:\w+ )?(?:in|for|to))\b[^.,;]{0,60}$/i;

const SENTENCE_END = /\.\s+(?=\p{Lu})|\n\s*\n/gu;
const AROUND_CITATION = 1000;

interface Mention extends Span {
  label: string;
  /** It is a reference only if something has that label. */
  isGuess?: boolean;
}

/** A stretch that belongs to one item: its statement, or one of its proofs. */
interface Stretch extends Span {
  item: Item;
  isProof: boolean;
}

/** For each of some offsets, the innermost stretch that holds it. */
function stretchesAt(items: Item[], offsets: number[]): Map<number, Stretch | undefined> {
  const stretches = items
    .flatMap((item) =>
      [item, ...item.proofs].map(({ start, end }, index) => ({ start, end, item, isProof: index > 0 })),
    )
    .sort((a, b) => a.start - b.start || b.end - a.end);
  const open: Stretch[] = [];
  let next = 0;
  return new Map(
    offsets
      .toSorted((a, b) => a - b)
      .map((at) => {
        for (let one = stretches[next]; one && one.start <= at; one = stretches[++next]) open.push(one);
        while ((open.at(-1)?.end ?? Infinity) <= at) open.pop();
        return [at, open.at(-1)];
      }),
  );
}

function mentionsIn({ body: { text }, format }: Manuscript): { references: Mention[]; citations: Mention[] } {
  const matches = (pattern: RegExp, labelsOf: (found: RegExpExecArray) => string[], isGuess = false): Mention[] =>
    [...text.matchAll(pattern)].flatMap((found) =>
      labelsOf(found).map((label) => ({ label, start: found.index, end: found.index + found[0].length, isGuess })),
    );
  const written = referencesIn(text);
  const ofKind = (wanted: string): Mention[] =>
    written.flatMap(({ kind, keys, start, end }) =>
      kind === wanted ? keys.map((label) => ({ label, start, end })) : [],
    );
  const isMarkdown = format === 'markdown';
  const keys = isMarkdown
    ? matches(/\B@[\w:./-]+|\{cite(?::\w+)?\}`[^`\n]+`/g, ([key]) => markdownKeys(key), true)
    : [];
  return {
    references: [
      ...ofKind('ref'),
      ...matches(USES, ([, list = '']) => list.split(',').flatMap((label) => label.trim() || [])),
      ...(isMarkdown ? matches(MARKDOWN_REFERENCE, (found) => [found.slice(1).join('')], true) : []),
      ...(isMarkdown ? matches(NAMED, ([name]) => [name.replace(/[~\u00a0]/, ' ')], true) : []),
      ...keys,
    ],
    citations: [...ofKind('cite'), ...keys],
  };
}

/** "By the previous lemma" names no label. */
function mentionsOfPrevious(text: string, items: Item[]): Mention[] {
  const latest = new Map<string, Item>();
  return items.flatMap((item) => {
    const found = item.proofs.flatMap(({ start, end }) =>
      [...text.slice(start, end).matchAll(PREVIOUS)].flatMap(({ 0: words, 1: kind, 2: other, index }) => {
        const label = latest.get((kind ?? other ?? '').toLowerCase())?.label;
        return label ? [{ label, start: start + index, end: start + index + words.length }] : [];
      }),
    );
    latest.set(item.kind, item);
    return found;
  });
}

/** A statement that cites a work says as a whole what the work gives. Elsewhere, the sentence does. */
function citingPassage(text: string, { item, isProof, start, end }: Stretch, at: Span): Span {
  if (item.form !== 'text' && !isProof) return { start, end };
  const from = Math.max(start, at.start - AROUND_CITATION);
  const after = text.slice(at.end, Math.min(end, at.end + AROUND_CITATION));
  const opening = [...text.slice(from, at.start).matchAll(SENTENCE_END)].at(-1);
  const [closing] = after.matchAll(SENTENCE_END);
  return {
    start: from + (opening ? opening.index + 1 : 0),
    end: at.end + (closing ? closing.index + 1 : after.length),
  };
}

/** Fills in what each item uses, cites and refers into, and says what dangles and what is circular. */
export function linkItems(
  manuscript: Manuscript,
  items: Item[],
  cited: Citation[],
): Pick<Paper, 'dangling' | 'cycles'> {
  const { text } = manuscript.body;
  const { references: written, citations } = mentionsIn(manuscript);
  const references = [...written, ...mentionsOfPrevious(text, items)];
  const byLabel = new Map(items.map((item) => [item.label, item]));
  const at = stretchesAt(
    items,
    [...references, ...citations, ...manuscript.labels.values()].map(({ start }) => start),
  );
  const titleEnds = new Map(manuscript.parts.map(({ start, content }) => [start, content.start]));
  // A label can also be made by an option, as in `label=key`.
  const inOptions = new Set(Array.from(text.matchAll(/\b(?:label|restate)\s*=\s*\{?([^\s,{}\]]+)/g), ([, key]) => key));
  const dangling: Paper['dangling'] = [];
  const edges = new Map(items.map((item) => [item, new Map<string, Span>()]));
  for (const { label, start, end, isGuess } of references) {
    const named = byLabel.get(label);
    const labelled = manuscript.labels.get(label);
    const target = named ? { ...named, item: named, isProof: false } : labelled && at.get(labelled.start);
    if (!target && !isGuess && !inOptions.has(label)) dangling.push({ label, at: start });
    const from = at.get(start);
    if (!from || !target || from.item === target.item || from.item.form === 'text' || target.item.form === 'text')
      continue;
    const { item } = from;
    const before = text.slice(Math.max(from.start, start - 90), start);
    const isTitle = from.isProof && start < (titleEnds.get(from.start) ?? 0);
    if (isTitle || item.within === target.item.label || (target.start > start && LOOKS_AHEAD.test(before))) continue;
    if (!edges.get(item)?.has(target.item.label)) edges.get(item)?.set(target.item.label, { start, end });
    const host = byLabel.get(item.within ?? '') ?? item;
    const hidden = byLabel.get(target.item.within ?? '');
    const consulted = hidden?.proofs ?? (target.isProof || INTO_PROOF.test(before) ? target.item.proofs : []);
    if (hidden !== host) host.consults = [...new Set([...host.consults, ...consulted])];
  }
  for (const item of items) {
    const host = byLabel.get(item.within ?? '');
    if (host && !edges.get(host)?.has(item.label)) edges.get(host)?.set(item.label, item);
  }
  for (const [item, used] of edges) item.uses = [...used.keys()];
  const works = new Map(cited.map((citation) => [citation.key, citation]));
  for (const { label, start, end } of citations) {
    const [work, stretch] = [works.get(label), at.get(start)];
    if (!work || !stretch) continue;
    work.mentions.push({ at: { start, end }, passage: citingPassage(text, stretch, { start, end }) });
    if (!stretch.item.cites.includes(label)) stretch.item.cites.push(label);
  }
  const proved = items.filter(({ proofs }) => proofs.length > 0);
  const cycles = circlesIn(proved, ({ uses }) => uses.flatMap((label) => byLabel.get(label) ?? [])).flatMap(
    (circle) => {
      const members = circle.sort((a, b) => a.start - b.start);
      const [first] = members;
      const reference = first && members.map(({ label }) => edges.get(first)?.get(label)).find(Boolean);
      const labels = members.map(({ label }) => label);
      return reference
        ? [{ labels, from: first.label, reference: { start: reference.start, end: reference.end } }]
        : [];
    },
  );
  return { dangling, cycles };
}
