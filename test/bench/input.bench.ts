import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { choiceLines, offerOf } from '../../src/documents/choices.ts';
import { proofsOf } from '../../src/documents/manuscript.ts';
import { readManuscript } from '../../src/documents/read.ts';
import { statementOf } from '../../src/documents/statement.ts';
import { BadInput } from '../../src/errors.ts';
import { mathRenderer } from '../../src/latex/screen/math.ts';
import { plain, toAscii } from '../../src/text/terminal.ts';

const PROSE = 'For $x_i \\le \\frac{n}{2}$ the sum $\\sum_{k} \\f{k}$ is small. % to check\n'.repeat(12);

function repeated(piece: (n: number) => string, size: number): string {
  let text = '';
  for (let n = 0; text.length < size; n++) text += piece(n);
  return text;
}

function section(n: number): string {
  return `\\section{Part ${n}}${PROSE}\\begin{definition}A \\emph{term ${n}} is this.\\end{definition}
\\begin{equation}\\label{e${n}}x\\eqref{e${n - 1}}\\end{equation}
\\begin{conjecture}[number ${n}]Each term ${n} obeys \\eqref{e${n}}.\\end{conjecture}\\begin{proof}${PROSE}\\end{proof}\n\n`;
}

const ODD_SHAPES = [
  'a',
  ' ',
  '\n',
  '\n ',
  'a\n',
  '%',
  '[',
  '$',
  '> ',
  '- a\n',
  '<a ',
  '<!--',
  '```\n',
  '# a\n',
  '\\def\\a{',
  '\\def\\a{x}',
  '\\newcommand\\a[',
  '\\ref{',
  '\\verb|',
  '\\[',
  '\\begin{a}\\end{a}',
  '\\section{',
  '\\title{',
  '\\label{a}',
  '\\newtheorem{',
  'Proof. x\n',
  'Lemma 1. x\n',
  '::: a\n:::\n',
  '> [!lemma]\n',
];

async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  try {
    await work();
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
  }
  return Math.round(performance.now() - start);
}

export default async function (): Promise<void> {
  const dir = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  const read = (name: string, text: string): Promise<number> => {
    writeFileSync(join(dir, name), text);
    return milliseconds(async () => {
      const manuscript = await readManuscript(join(dir, name));
      const { choices } = offerOf(manuscript);
      return [choiceLines(manuscript, choices), proofsOf(manuscript), statementOf(manuscript, choices.at(-1) ?? 'all')];
    });
  };
  const show = (text: string): Promise<number> =>
    milliseconds(() => toAscii(plain(mathRenderer('\\newcommand\\f[1]{#1^2}')(text))));
  const slowestOdd = async (size: number, time: (text: string) => Promise<number>): Promise<string> => {
    let worst = { shape: '', time: -1 };
    for (const shape of ODD_SHAPES) {
      const taken = await time(`# T\nx ${shape.repeat(size / shape.length)}x`);
      if (taken > worst.time) worst = { shape, time: taken };
    }
    return `${worst.time} ${JSON.stringify(worst.shape)}`;
  };
  const cases: Record<string, (size: number) => Promise<number | string>> = {
    'LaTeX paper': (size) => read('a.tex', `\\def\\f#1{#1}\\begin{document}${repeated(section, size)}\\end{document}`),
    'Markdown paper': (size) =>
      read(
        'a.md',
        repeated((n) => `## Part ${n}\n\n${PROSE}\n**Conjecture ${n}.** X\n\n`, size),
      ),
    'formulas, all different': (size) =>
      show(repeated((n) => `So $\\frac{\\f{a_{${n}}}}{b}\\le\\sqrt{n}$ holds here.\n`, size)),
    'slowest odd LaTeX': (size) => slowestOdd(size, (text) => read('a.tex', text)),
    'slowest odd Markdown': (size) => slowestOdd(size, (text) => read('a.md', text)),
    'slowest odd formulas': (size) => slowestOdd(size, show),
  };
  try {
    const rows: Record<string, unknown> = {};
    for (const [name, run] of Object.entries(cases)) {
      rows[name] = { '300 kB (ms)': await run(300_000), '3 MB (ms)': await run(3_000_000) };
    }
    console.table(rows);
  } finally {
    rmSync(dir, { recursive: true });
  }
}
