import type { Item } from '../campaign/review/model.ts';
import { spansOf } from '../campaign/review/place.ts';
import { keysOf, referencesIn } from '../latex/references.ts';
import { contains, type Span } from '../text/traced.ts';
import type { Manuscript } from './manuscript.ts';
import { MARKDOWN_REFERENCE } from './proof.ts';

/** An appendix or section that is named in words, with no reference after it. */
const NAMED_SECTION = /\b(?:[Aa]ppendix\b(?![\s~]*\\\w*ref)(?:[\s~]+([A-Z])\b)?|Section[\s~]+(\d+(?:\.\d+)*))/g;
const APPENDICES = /\\appendix\b|\\begin\{appendi(?:x|ces)\}/;

/** Finds the stretches to which an item's proofs may leave their work: sections, displays and remarks. */
export function deferralsIn(
  { body: { text }, headings, labels, atoms, format }: Manuscript,
  marked: Item[],
): (item: Item) => Span[] {
  const sections = headings.map(({ start, level, title }, index) => {
    const next = headings.find((other, at) => at > index && other.level <= level);
    return { title, start, end: next?.start ?? text.length };
  });
  const held = marked.flatMap(spansOf);
  const appendices = text.search(APPENDICES);
  const labelled = (label: string): Span[] => {
    const at = labels.get(label);
    // What a statement or a proof holds is used, and has findings of its own.
    if (!at || held.some((span) => contains(span, at))) return [];
    const section = sections.findLast(({ start }) => start <= at.start);
    const atom = atoms.find((one) => one.start > (section?.start ?? -1) && contains(one, at));
    return [atom ?? section ?? []].flat();
  };
  const named = ([, letter, number]: RegExpExecArray): Span[] => {
    if (number) return sections.filter(({ title }) => /^(?:Section )?(\d+(?:\.\d+)*)/.exec(title)?.[1] === number);
    const titled = sections.filter(({ title }) => /^appendi/i.test(title));
    const exact = titled.filter(({ title }) => letter && /^\w+\s+([A-Z])\b/.exec(title)?.[1] === letter);
    if (exact.length > 0) return exact;
    return appendices < 0 ? titled : [{ start: appendices, end: text.length }];
  };
  return ({ proofs }) =>
    proofs.flatMap(({ start, end }) => {
      const proof = text.slice(start, end);
      const links = format === 'markdown' ? [...proof.matchAll(MARKDOWN_REFERENCE)] : [];
      const keys = [...keysOf(referencesIn(proof), 'ref'), ...links.map((found) => found.slice(1).join(''))];
      return [...keys.flatMap(labelled), ...[...proof.matchAll(NAMED_SECTION)].flatMap(named)];
    });
}
