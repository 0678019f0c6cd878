import { LONGEST_TYPESET } from '../../text/markdown.ts';
import { TexReader } from '../reader.ts';
import { OPERATOR_NAMES, SYMBOLS } from '../symbols.ts';
import { escaped, tidied, verbatimLatex } from './characters.ts';
import { type Keep, NotMarkup, withIslandsKept } from './islands.ts';
import { type Links, withLinks } from './links.ts';
import { withMarkdownKept } from './markdown.ts';

export { verbatimLatex };

/** Goes after `\documentclass` and before the user's macros. It defines no command, so the body can be pasted anywhere. */
export const LATEX_PREAMBLE = String.raw`\usepackage[T1]{fontenc}
\usepackage{lmodern,textcomp,amsmath,amssymb,amsthm,array,longtable}
\IfFileExists{mathtools.sty}{\usepackage{mathtools}}{}
\IfFileExists{mathrsfs.sty}{\usepackage{mathrsfs}}{}
\setlength{\emergencystretch}{3em}
\allowdisplaybreaks
`;

const NO_LINKS: Links = { labels: new Map(), works: new Set() };

/** Words that no step of the conversion would change. A capital before a digit may be an id, which becomes a link. */
const BARE_WORDS = /^(?!.*[A-Z]\d)(?:[a-zA-Z]|\d+(?![\d.)]))(?: ?(?:[a-zA-Z\d.;()]|,(?!,)))*$/;
const MARK = /\ue000(\d+)(b?)\ue001/g;
const STANDARD = new Set([
  ...([...SYMBOLS.values()].join('').match(/(?<=\\)[a-zA-Z]+/g) ?? []),
  ...OPERATOR_NAMES,
  ...`begin end frac dfrac binom left right text mathrm operatorname le ge ne pmod bmod dots quad qquad implies iff
  overline bar hat tilde boxed relax`.split(/\s+/),
]);

/**
 * Markdown, LaTeX, Unicode or a mixture, as LaTeX body text with its mathematics as written. A formula can still be
 * wrong in a way that only TeX sees, such as x^1^2; `verbatimLatex` is the fallback for that.
 */
export function toLatex(text: string, links: Links = NO_LINKS): string {
  if (text.length > LONGEST_TYPESET) return verbatimLatex(text);
  if (BARE_WORDS.test(text)) return text;
  const kept: string[] = [];
  const keep: Keep = (latex, block) => `\ue000${kept.push(latex) - 1}${block ? 'b' : ''}\ue001`;
  const restore = (marked: string): string => marked.replace(MARK, (_, index) => kept[Number(index)] ?? '');
  try {
    return restore(escaped(withMarkdownKept(withIslandsKept(withLinks(tidied(text), links), keep), keep, restore)));
  } catch (error) {
    // A RangeError is Markdown nested deeper than the stack.
    if (error instanceof NotMarkup || error instanceof RangeError) return verbatimLatex(text);
    throw error;
  }
}

const USUAL_MEANINGS: Record<string, string> = { lt: '<', gt: '>', bm: '\\boldsymbol' };

/** For the preamble. A command that nobody defined is printed by name, so that the rest of its formula can still be read. */
export function guardsFor(texts: string[]): string {
  const used = new Set<string>();
  for (const text of texts)
    if (text.includes('\\')) for (const { name } of new TexReader(text).commands()) used.add(name);
  const doubtful = [...used].filter((name) => /^[a-zA-Z]+$/.test(name) && !STANDARD.has(name) && !/^end/.test(name));
  if (doubtful.length === 0) return '';
  const usual = doubtful.filter((name) => Object.hasOwn(USUAL_MEANINGS, name));
  return String.raw`${usual.map((name) => `\\providecommand{\\${name}}{${USUAL_MEANINGS[name]}}\n`).join('')}% Prints by name any of these that no package or macro defines.
\makeatletter\AtBeginDocument{\@for\@tempb:=${doubtful.join()}\do{\@ifundefined{\@tempb}{\protected\expandafter\xdef\csname\@tempb\endcsname
  {{\noexpand\text{\noexpand\ttfamily\noexpand\textbackslash\@tempb\noexpand\,}}}}{}}}\makeatother`;
}
