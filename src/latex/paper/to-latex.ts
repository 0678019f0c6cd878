import { escaped, SYMBOL_COMMANDS, tidied, verbatimLatex } from './characters.ts';
import { type Keep, NotMarkup, withIslandsKept } from './islands.ts';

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
\DeclareRobustCommand{\belayref}[3]{\@ifundefined{r@#2}{[#3]}{\csname#1\endcsname{#2}}}
% A command that nobody defined is printed by name, so that the rest of its formula can still be read.
\def\belay@lt{<}\def\belay@gt{>}\def\belay@bm{\boldsymbol}
\def\belay@name#1{\expandafter\protected\expandafter\def\csname#1\endcsname{{\text{\ttfamily\textbackslash#1\,}}}}
\DeclareRobustCommand{\belayuses}[1]{\@for\belay@one:=#1\do{\@ifundefined{\belay@one}{\@ifundefined{belay@\belay@one}%
  {\expandafter\belay@name\expandafter{\belay@one}}%
  {\expandafter\let\csname\belay@one\expandafter\endcsname\csname belay@\belay@one\endcsname}}{}}}
\makeatother
`;

const MAX_LENGTH = 1_000_000;
const MAX_COLUMNS = 20;
/** A longer line that stops in mid-sentence was wrapped by an editor. A shorter one was ended on purpose. */
const WRAPPED_LENGTH = 60;
const MARK = /\ue000(\d+)(b?)\ue001/g;
const ITEM = /^( *)([-*+•]|\d{1,3}[.)]) +(?=\S)/;
const TABLE_RULE = /^\|? *:?-+:? *(\| *:?-+:? *)*\|?$/;
const STANDARD = new Set([
  ...SYMBOL_COMMANDS,
  ...`begin end frac dfrac binom left right text mathrm operatorname le ge ne log ln exp sin cos tan min max gcd lim sup
  inf pmod bmod dots quad qquad implies iff overline bar hat tilde boxed relax`.split(/\s+/),
]);

/** Asterisks count as emphasis only at the edges of words, so that a*b*c and x**2 keep theirs. */
function prose(text: string, keep: Keep): string {
  const style = (name: string) => (_: string, body: string) => keep(`{\\${name}{}`) + body + keep('}');
  return text
    .replace(/(?<![\p{L}\p{N}*)\]\ue001])\*\*\*(?=\S)([^*]+)(?<=\S)\*\*\*/gu, style('bfseries\\itshape'))
    .replace(/(?<![^\s("“])\*(?=[^\s)])([^*]+)(?<=\S)\*(?![\p{L}\p{N}(])(?!\*(?!\*))/gu, style('itshape'))
    .replace(/(?<![\p{L}\p{N}*)\]\ue001])\*\*(?=\S)((?:[^*]|\*(?!\*))+)(?<=\S)\*\*(?!\d)/gu, style('bfseries'))
    .replace(/(?<!\S)_(\p{L}{2}[^_]*)(?<=\S)_(?![^\s.,:;])/gu, style('itshape'))
    .replace(/(?<=[a-z]{2}|\.)~(?=\S)/g, () => keep('~'))
    .replace(/~/g, () => keep('$\\sim$'))
    .replace(/,(?=,)/g, () => keep('{,}'));
}

function cells(row: string): string[] {
  return row
    .trim()
    .replace(/^\||\|$/g, '')
    .split('|');
}

/** Undefined when the rows differ in length, as when a cell holds |x|: guessing would move the mathematics. */
function table(rows: string[][], keep: Keep): string | undefined {
  const columns = rows[0]?.length ?? 0;
  if (columns > MAX_COLUMNS || rows.some((row) => row.length !== columns)) return undefined;
  const column = `>{\\raggedright\\arraybackslash}p{\\dimexpr\\linewidth/${columns}-2\\tabcolsep\\relax}`;
  const body = rows.map(
    (row, at) =>
      row.map((cell) => prose(cell.trim(), keep)).join(keep(' & ')) + keep(at ? '\\\\[0pt]\n' : '\\\\\\hline\n'),
  );
  return (
    keep(`\\begin{longtable}{*{${columns}}{${column}}}\\hline\n`) + body.join('') + keep('\\hline\\end{longtable}')
  );
}

/** Markdown's blocks. Items keep the labels that they were given, since a proof refers to them. */
function blocks(text: string, keep: Keep, restore: (marked: string) => string): string {
  const lines = text.replaceAll('\t', '    ').split('\n');
  const finished: string[] = [];
  let lead = '';
  let paragraph: string[] = [];
  const flush = (...next: string[]): void => {
    const joined = paragraph.map((line, at) => {
      const following = paragraph[at + 1];
      if (following === undefined) return line;
      const besideBlock = line.endsWith('b\ue001') || /^\ue000\d+b/.test(following);
      const wrapped =
        !/[.:]\**$/.test(line) && (restore(line).length >= WRAPPED_LENGTH || /^\p{Ll}{2}/u.test(following));
      return besideBlock || wrapped ? `${line}\n` : `${line}${keep('\\belaybreak')}\n`;
    });
    if (paragraph.length > 0) finished.push(lead + prose(joined.join(''), keep));
    finished.push(...next);
    lead = '';
    paragraph = [];
  };
  for (let at = 0; at < lines.length; at++) {
    const raw = lines[at] ?? '';
    const line = raw.trim();
    const heading = /^#{1,6} +(.*)/.exec(line)?.[1];
    const item = ITEM.exec(raw);
    const rule = lines[at + 1]?.trim() ?? '';
    if (line.includes('|') && rule.includes('|') && TABLE_RULE.test(rule)) {
      const rows = [line];
      for (at++; lines[at + 1]?.includes('|'); at++) rows.push(lines[at + 1] ?? '');
      flush(table(rows.map(cells), keep) ?? rows.join(`${keep('\\belaybreak')}\n`));
    } else if (line === '' || line === '>') flush();
    else if (/^(-{3,}|\*{3,}|_{3,}|={3,})$/.test(line)) flush(keep('\\medskip'));
    else if (heading) flush(keep('\\belayheading{') + prose(heading.replace(/ #+$/, ''), keep) + keep('}'));
    else if (item) {
      flush();
      const [start, indent = '', label = ''] = item;
      // A dash stays a dash and a plus a plus, in case the line continues a formula.
      const drawn = { '-': '--', '*': '$\\ast$', '•': '\\textbullet' }[label] ?? label;
      lead = keep(`\\belayitem{${Math.min(4, Math.ceil(indent.length / 4))}}{${drawn}}`);
      paragraph.push(raw.slice(start.length).trim());
    } else if (line.startsWith('> ') && (paragraph.length === 0 || lines[at - 1]?.trim().startsWith('> '))) {
      if (paragraph.length === 0) lead = keep('\\belayitem{0}{}');
      paragraph.push(line.slice(2));
    } else paragraph.push(line);
  }
  flush();
  return finished.join('\n\n');
}

/**
 * Markdown, LaTeX, Unicode or a mixture, as LaTeX body text with its mathematics as written. A formula can still be
 * wrong in a way that only TeX sees, such as x^1^2; `verbatimLatex` is the fallback for that.
 */
export function toLatex(text: string): string {
  if (text.length > MAX_LENGTH) return verbatimLatex(text);
  const kept: string[] = [];
  const keep: Keep = (latex, block) => `\ue000${kept.push(latex) - 1}${block ? 'b' : ''}\ue001`;
  const restore = (marked: string): string => marked.replace(MARK, (_, index) => kept[Number(index)] ?? '');
  try {
    const body = restore(escaped(blocks(withIslandsKept(tidied(text), keep), keep, restore)));
    const commands = new Set(Array.from(text.matchAll(/\\([a-zA-Z]+|.)/g), (match) => match[1] ?? ''));
    const used = new Set(body.match(/(?<=\\)[a-zA-Z]+/g));
    const doubtful = [...commands].filter((name) => used.has(name) && !STANDARD.has(name));
    return doubtful.length > 0 ? `\\belayuses{${doubtful.join()}}${body}` : body;
  } catch (error) {
    if (error instanceof NotMarkup) return verbatimLatex(text);
    throw error;
  }
}
