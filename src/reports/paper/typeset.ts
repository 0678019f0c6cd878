import { expandMacros, type Macro, type MacroTable, readDefinitions, readMacros } from '../../latex/macros.ts';
import { labelsOf, type Piece } from '../../latex/paper/labels.ts';
import { guardsFor, LATEX_PREAMBLE, toLatex, verbatimLatex } from '../../latex/paper/to-latex.ts';
import { referencesIn } from '../../latex/references.ts';
import type { TexOptions } from './compile.ts';

/** Turns anyone's text into LaTeX. All that is not our own wording goes through it. The steps of a proof name it. */
export type Setter = (text: string, proofId?: string) => string;

export interface TexDocument {
  /** The user's definitions. */
  macros: string;
  /** The ids of the statements that it labels. */
  labels?: string[];
  /** By key, the works that it may cite. */
  works?: Map<string, string>;
  body(set: Setter): string;
}

/** The pieces that TeX could not set, by number. Piece 0 is the macros. */
type Fallbacks = Pick<Set<number>, 'has'>;

const [BEGIN, END, PIECE_END] = ['\\begin{document}', '\\end{document}\n', '% end of piece\n'];
const MAX_REPAIRS = 12;
/** Some hundreds of pages. A longer source is not compiled merely to try it, since TeX would take minutes. */
const LONGEST_TRIED = 2_000_000;
const MARKER = /^% piece (\d+)$/;

const LAYOUT = String.raw`\setlength{\textwidth}{15.5cm}\setlength{\oddsidemargin}{0.3cm}
\setlength{\textheight}{22.5cm}\setlength{\topmargin}{-1cm}
\setlength{\parindent}{0pt}\setlength{\parskip}{0.5em plus 0.2em}
\newtheorem{theorem}{Theorem}
\newtheorem{conjecture}[theorem]{Conjecture}
`;

/** A name that the user's own class left free may be taken here, so it is freed first. */
function withRoomMade(macros: string): string {
  const fresh = readDefinitions(macros).filter(
    ({ definer, name }) => /^(new|Declare(Math|Paired)|NewDoc)/.test(definer) && /^[A-Za-z]+$/.test(name),
  );
  return [...fresh.map(({ name }) => `\\let\\${name}\\relax`), macros].join('\n');
}

/** The macros that would hide a reference from `withLinks`, as `\thmref` does, directly or through others. */
function referringMacros(macros: string): MacroTable {
  const table = readMacros(macros);
  const refers = ({ body }: Macro): boolean =>
    referencesIn(expandMacros(body.replace(/#\d/g, 'x'), table) ?? '').length > 0;
  return new Map([...table].filter(([, macro]) => refers(macro)));
}

/** With `fallbacks`, each piece is marked, so that the one that TeX rejects can be found. */
function markedSource({ macros, labels = [], works, body }: TexDocument, fallbacks?: Fallbacks): string {
  const loaded = new Set(['LaTeX macros:', ...macros.split('\n').filter((line) => readDefinitions(line).length > 0)]);
  const long = readDefinitions(macros).filter(({ source }) => source.includes('\n'));
  const referring = referringMacros(macros);
  const pieces: Piece[] = [];
  // Texts quote the macros for the models' sake. Here they are in the preamble.
  const withoutMacros = (written: string): string => {
    const rest = long.reduce((left, { source }) => left.replace(source, ''), written);
    if (!rest.includes('\n')) return loaded.has(rest) ? '' : rest;
    return rest
      .split('\n')
      .filter((line) => !loaded.has(line))
      .join('\n');
  };
  const commands = [...referring.keys()].map((name) => `\\${name}`);
  const skeleton = body((written, proofId) => {
    const text = withoutMacros(written).trim();
    const hidesReference = commands.some((command) => text.includes(command));
    return `\0${pieces.push({ text: (hidesReference && expandMacros(text, referring)) || text, proofId })}\0`;
  });
  const set = pieces.filter((_, index) => !fallbacks?.has(index + 1));
  const [labelsFor, cited] = [labelsOf(set, labels), new Set(works?.keys())];
  const piece = (_: string, number: string): string => {
    const { text = '', proofId } = pieces[Number(number) - 1] ?? {};
    const latex = fallbacks?.has(Number(number))
      ? verbatimLatex(text)
      : toLatex(text, { labels: labelsFor(proofId), works: cited });
    return fallbacks ? `%\n% piece ${number}\n${latex}${PIECE_END}` : latex;
  };
  const isDropped = fallbacks?.has(0) && macros !== '';
  return [
    `\\documentclass[11pt]{article}\n${LATEX_PREAMBLE}${LAYOUT}${fallbacks ? '% piece 0\n' : ''}${isDropped ? '' : withRoomMade(macros)}`,
    guardsFor(set.map(({ text }) => text)),
    BEGIN,
    skeleton.replace(/\0(\d+)\0/g, piece),
    isDropped ? `\\section*{Macros that could not be loaded}\n${verbatimLatex(macros)}` : '',
    END,
  ].join('\n');
}

function unmarked(source: string): string {
  return source.replace(/(?:%\n)?% piece \d+\n/g, '').replaceAll(PIECE_END, '');
}

export function sourceOf(document: TexDocument): string {
  return markedSource(document);
}

/** What stands between `\begin{document}` and its end. */
export function bodyOf(source: string): string {
  return `${source.slice(source.indexOf(`\n${BEGIN}\n`) + BEGIN.length + 2, -END.length).trim()}\n`;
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
export async function typeset(document: TexDocument, options: TexOptions = {}): Promise<Typeset> {
  const { compileTex, texProblem } = await import('./compile.ts');
  const first = sourceOf(document);
  const missing = texProblem();
  if (missing) return { source: first, problem: missing };
  if (options.draft && first.length > LONGEST_TRIED)
    return { source: first, problem: `it is over ${LONGEST_TRIED / 1e6} MB; --format pdf compiles it all the same.` };
  const faulty = new Set<number>();
  let problem: string | undefined;
  for (let isLastTry = false; !options.signal?.aborted; ) {
    const source = markedSource(document, isLastTry ? { has: () => true } : faulty);
    const result = await compileTex(source, options);
    if (result.ok) return { source: unmarked(source), pdf: result.pdf };
    problem ??= result.log;
    if (isLastTry) break;
    const piece = pieceAtFault(source, result.log);
    isLastTry = piece === undefined || faulty.has(piece) || faulty.size >= MAX_REPAIRS;
    if (piece !== undefined) faulty.add(piece);
  }
  return { source: first, problem: problem ?? 'TeX was cancelled.' };
}
