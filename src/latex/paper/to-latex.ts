import { LONGEST_TYPESET } from '../../text/markdown.ts';
import { TexReader } from '../reader.ts';
import { OPERATOR_NAMES, SYMBOLS } from '../symbols.ts';
import { escaped, tidied, verbatimLatex } from './characters.ts';
import { type Keep, NotMarkup, withIslandsKept } from './islands.ts';
import { withMarkdownKept } from './markdown.ts';

export { verbatimLatex };

/** Goes after `\documentclass` and before the user's macros. Every name that it adds begins with "belay". */
export const LATEX_PREAMBLE = String.raw`\usepackage[T1]{fontenc}
\usepackage{lmodern,textcomp,amsmath,amssymb,amsthm,array,longtable}
\IfFileExists{mathtools.sty}{\usepackage{mathtools}}{}
\IfFileExists{mathrsfs.sty}{\usepackage{mathrsfs}}{}
\setlength{\emergencystretch}{3em}
\allowdisplaybreaks
\makeatletter
\DeclareRobustCommand{\belaybreak}{\ifhmode\unskip\hfil\break\fi}
\DeclareRobustCommand{\belaywrap}{\hskip0pt plus 1em\penalty100\hskip0pt plus -1em\relax}
\newcommand{\belayheading}[1]{\par\medskip\noindent{\bfseries\boldmath#1}\par\nobreak}
\newcommand{\belayitem}[2]{\par\noindent\hangindent\dimexpr1.5em*(#1+1)\relax\hskip\dimexpr1.5em*#1\relax
  \setbox\z@\hbox{#2\ }\ifdim\wd\z@<1.5em\hbox to1.5em{\hss\box\z@}\else\box\z@\fi\ignorespaces}
\newenvironment{belayindent}{\par\advance\leftskip1em\relax}{\par}
\newenvironment{belayverbatim}{\par\smallskip\small\raggedright\parskip\z@\frenchspacing}{\par\smallskip}
\DeclareRobustCommand{\belayref}[3]{\@ifundefined{r@#2}{#3}{\csname#1\endcsname{#2}}}
% A command that nobody defined is printed by name, so that the rest of its formula can still be read.
\def\belay@lt{<}\def\belay@gt{>}\def\belay@bm{\boldsymbol}
\def\belay@name#1{\expandafter\protected\expandafter\def\csname#1\endcsname{{\text{\ttfamily\textbackslash#1\,}}}}
\DeclareRobustCommand{\belayuses}[1]{\@for\belay@one:=#1\do{\@ifundefined{\belay@one}{\@ifundefined{belay@\belay@one}%
  {\expandafter\belay@name\expandafter{\belay@one}}%
  {\expandafter\let\csname\belay@one\expandafter\endcsname\csname belay@\belay@one\endcsname}}{}}}
\makeatother
`;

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
export function toLatex(text: string): string {
  if (text.length > LONGEST_TYPESET) return verbatimLatex(text);
  const kept: string[] = [];
  const keep: Keep = (latex, block) => `\ue000${kept.push(latex) - 1}${block ? 'b' : ''}\ue001`;
  const restore = (marked: string): string => marked.replace(MARK, (_, index) => kept[Number(index)] ?? '');
  try {
    const body = restore(escaped(withMarkdownKept(withIslandsKept(tidied(text), keep), keep, restore)));
    const commands = new Set(Array.from(new TexReader(text).commands(), ({ name }) => name));
    const used = new Set(body.match(/(?<=\\)[a-zA-Z]+/g));
    const doubtful = [...commands].filter((name) => used.has(name) && !STANDARD.has(name));
    return doubtful.length > 0 ? `\\belayuses{${doubtful.join()}}${body}` : body;
  } catch (error) {
    // A RangeError is Markdown nested deeper than the stack.
    if (error instanceof NotMarkup || error instanceof RangeError) return verbatimLatex(text);
    throw error;
  }
}
