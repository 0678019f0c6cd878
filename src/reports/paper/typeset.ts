import { readDefinitions } from '../../latex/macros.ts';
import { LATEX_PREAMBLE, toLatex, verbatimLatex } from '../../latex/paper/to-latex.ts';

/** Turns anyone's text into LaTeX. All that is not our own wording goes through it. */
export type Setter = (text: string) => string;

export interface TexDocument {
  /** The user's definitions. */
  macros: string;
  body(set: Setter): string;
}

/** The pieces that TeX could not set, by number. Piece 0 is the macros. */
type Fallbacks = Pick<Set<number>, 'has'>;

const MAX_REPAIRS = 12;
const MARKER = /^% piece (\d+)$/;

const LAYOUT = String.raw`\setlength{\textwidth}{15.5cm}\setlength{\oddsidemargin}{0.3cm}
\setlength{\textheight}{22.5cm}\setlength{\topmargin}{-1cm}
\setlength{\parindent}{0pt}\setlength{\parskip}{0.5em plus 0.2em}
\newcommand{\belaylead}[1]{\par\addvspace{0.4em}\noindent{\bfseries\boldmath#1}\enspace\ignorespaces}
\newenvironment{belaynote}{\par\small\advance\leftskip1.5em\relax}{\par}
\newcommand{\belayqed}{\par\nobreak\vskip-\parskip\hfill\ensuremath{\square}\par}
`;

/** A name that the user's own class left free may be taken here, so it is freed first. */
function withRoomMade(macros: string): string {
  const fresh = readDefinitions(macros).filter(
    ({ definer, name }) => /^(new|Declare(Math|Paired)|NewDoc)/.test(definer) && /^[A-Za-z]+$/.test(name),
  );
  return [...fresh.map(({ name }) => `\\let\\${name}\\relax`), macros].join('\n');
}

export function sourceOf({ macros, body }: TexDocument, fallbacks: Fallbacks = new Set()): string {
  const loaded = new Set(['LaTeX macros:', ...macros.split('\n').filter((line) => readDefinitions(line).length > 0)]);
  const long = readDefinitions(macros).filter(({ source }) => source.includes('\n'));
  let count = 0;
  const set: Setter = (text) => {
    count++;
    // Texts quote the macros for the models' sake. Here they are in the preamble.
    const shown = long
      .reduce((rest, { source }) => rest.replace(source, ''), text)
      .split('\n')
      .filter((line) => !loaded.has(line))
      .join('\n')
      .trim();
    return `%\n% piece ${count}\n${(fallbacks.has(count) ? verbatimLatex : toLatex)(shown)}%\n`;
  };
  const isDropped = fallbacks.has(0) && macros !== '';
  return [
    `\\documentclass[11pt]{article}\n${LATEX_PREAMBLE}${LAYOUT}% piece 0`,
    isDropped ? '' : withRoomMade(macros),
    '\\begin{document}',
    body(set),
    isDropped ? `\\section*{Macros that could not be loaded}\n${verbatimLatex(macros)}` : '',
    '\\end{document}\n',
  ].join('\n');
}

function pieceAtFault(source: string, log: string): number | undefined {
  const line = Number(/^l\.(\d+)/m.exec(log)?.[1] ?? 0);
  const marker = source.split('\n', line).findLast((text) => MARKER.test(text));
  return marker === undefined ? undefined : Number(MARKER.exec(marker)?.[1]);
}

export interface Typeset {
  source: string;
  pdf?: Uint8Array;
  /** Why there is no PDF. */
  problem?: string;
}

/** Compiles the document. A text that TeX rejects is shown as typed instead, so that one bad formula costs only itself. */
export async function typeset(document: TexDocument, signal?: AbortSignal): Promise<Typeset> {
  const { compileTex, texProblem } = await import('./compile.ts');
  const first = sourceOf(document);
  const missing = texProblem();
  if (missing) return { source: first, problem: missing };
  const faulty = new Set<number>();
  let problem: string | undefined;
  for (let isLastTry = false; !signal?.aborted; ) {
    const source = sourceOf(document, isLastTry ? { has: () => true } : faulty);
    const result = await compileTex(source, signal);
    if (result.ok) return { source, pdf: result.pdf };
    problem ??= result.log;
    if (isLastTry) break;
    const piece = pieceAtFault(source, result.log);
    isLastTry = piece === undefined || faulty.has(piece) || faulty.size >= MAX_REPAIRS;
    if (piece !== undefined) faulty.add(piece);
  }
  return { source: first, problem: problem ?? 'TeX was cancelled.' };
}
