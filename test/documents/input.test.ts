import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readProblem, readWhole } from '../../src/documents/index.ts';
import { BadInput } from '../../src/errors.ts';
import { lacks, lacksSharedData, sharedData } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';

const r = String.raw;
const doc = (body, preamble = '') =>
  `\\documentclass{article}\n${preamble}\n\\begin{document}\n${body}\n\\end{document}\n`;
const conjecture = (text) => `\\begin{conjecture}${text}\\end{conjecture}\n`;
const filler = 'Some history of the subject.\n\n'.repeat(800);

/** Writes the files and gives the path of the first. */
function project(files) {
  const dir = join(scratch(), 'my thèse');
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return join(dir, Object.keys(files)[0]);
}
const statements = async (files) => (await readProblem(project(files))).candidates.map((each) => each.statement);
async function only(path) {
  const problem = await readProblem(path);
  expect([problem.needsChoice, problem.candidates.length]).toEqual([false, 1]);
  return problem.candidates[0];
}

describe('LaTeX', () => {
  test.each([
    [r`\newtheorem{cj}[thm]{Conjecture}`, r`\begin{cj}[see $[1]$, {[2]}]\label{a} X\end{cj}`],
    [r`\newtheorem*{gb}{Goldbach's Conjecture}`, r`\begin{gb}X\end{gb}`],
    [r`\declaretheorem[name=Open Problem]{op}`, r`\begin{op}X\end{op}`],
    [r`\newtcbtheorem{c}{Conjecture}{}{c}`, r`\begin{c}{Title}{key}X\end{c}`],
    [r`\newtcolorbox{blue}[1]{title=#1}`, r`\begin{blue}{Question 1}X\end{blue}`],
    ['', r`Intro.\begin{tcolorbox}[colback=red,title=Conjecture]X\end{tcolorbox}`],
    ['', r`\begin{tcolorbox}[title=Problem]${conjecture('X')}\end{tcolorbox}`],
    ['', r`\begin{restatable}[T]{conjecture}{main}X\end{restatable}`],
    [r`\newenvironment{q}{\par\textbf{Question.}}{}`, r`\begin{q}X\end{q}`],
    [r`\def\bc{\begin{conjecture}}\def\ec{\end{conjecture}}`, r`\bc X\ec`],
    ['', r`\begin{theorem}Y\end{theorem}${conjecture('X')}`],
    ['', r`\begin{theorem}X\end{theorem}\begin{proof}\begin{claim}Y\end{claim}\end{proof}`],
    ['', r`\begin{lemma}Y\end{lemma}${'\n'}\noindent\textbf{Conjecture 1.} X${'\n'}\begin{lemma}Z\end{lemma}`],
    ['', `% ${conjecture('Y')}${conjecture('X% Y\n')}`],
    ['', r`\iffalse \ifx\a\b\fi $\iff$ ${conjecture('Y')}\else ${conjecture('X')}\fi`],
    [r`\newif\ifold\oldtrue`, r`\ifold ${conjecture('X')}\else\input{gone}\fi`],
    ['', r`\begin{comment}${conjecture('Y')}\end{comment}${conjecture('X')}`],
    ['', r`\begin{verbatim}\input{a}${conjecture('Y')}\end{verbatim}\verb|\input{b}%|${conjecture('X')}`],
    [r`\newcommand{\ignore}[1]{}`, r`\ignore{${conjecture('Y')}}${conjecture('X')}`],
    [r`\input{glyphtounicode}`, r`${conjecture('X')}\end{document}${conjecture('Y')}`],
    [r`\title{T}`, r`\maketitle${'\n'}X`],
  ])('finds one statement with %s in %s', async (preamble, body) => {
    expect((await only(project({ 'a.tex': doc(body, preamble) }))).statement).toBe('X');
  });

  test('follows every kind of input, and style and class files', async () => {
    const { statement, macros } = await only(
      project({
        'MAIN.TEX': `\ufeff${doc(r`\part{a}\chap{one}\include{skipped}`, r`\usepackage{amsmath,mine}\includeonly{}\newcommand\chap[1]{\input{ch/#1}}`).replace('article', 'own').replaceAll('\n', '\r\n')}`,
        'own.cls': r`\input{size10.clo}\def\a{\b@c}\def\b@c{1}\def\unused{2}`,
        'mine.sty': r`\RequirePackage{mine}\renewcommand{\Re}{\a}`,
        'ch/one.tex': r`\subimport{./}{two}\endinput ${conjecture('Y')}`,
        'ch/two.tex': r`\subfile{three}`,
        'ch/three.tex': doc(conjecture(r`$\Re$`)),
      }),
    );
    expect(statement).toBe(r`$\Re$`);
    expect(macros.split('\n')).toEqual([
      r`\makeatletter\def\a{\b@c}\makeatother`,
      r`\makeatletter\def\b@c{1}\makeatother`,
      r`\providecommand{\Re}{}\renewcommand{\Re}{\a}`,
    ]);
  });

  test('carries what a statement needs from far away in a long paper', async () => {
    const body = r`\begin{equation}\label{e}\begin{split}E=\x\end{split}\end{equation}
      \begin{equation}\label{f}F \text{ as in \eqref{e}}\end{equation}
      \begin{equation}\label{g}UNUSED\end{equation}${filler}
      \begin{proof}\renewcommand\x{LOCAL}ARGUMENT\end{proof} Fix $p$.
      ${conjecture(r`Each nice set obeys \cref{f,gone}.`)} Here $p$ is prime.

      \renewcommand\x{LATER}\begin{definition}A \emph{nice set} is finite.\end{definition}`;
    const { context, macros } = await only(project({ 'a.tex': doc(body, r`\newcommand\x{\y}\newcommand\y{1}`) }));
    for (const part of ['E=', 'F ', 'Fix $p$', 'is prime', 'is finite', 'label gone']) expect(context).toContain(part);
    expect(context).not.toMatch(/UNUSED|ARGUMENT|LOCAL|LATER/);
    expect(macros).toBe(r`\newcommand\x{\y}${'\n'}\newcommand\y{1}`);
  });

  test('asks when there are several statements, or a long document marks none', async () => {
    for (const body of [conjecture('X') + conjecture('Y'), `\\section{A}${filler}\\section{B}X`]) {
      const { needsChoice, candidates } = await readProblem(project({ 'a.tex': doc(body) }));
      expect([needsChoice, candidates.length]).toEqual([true, 2]);
    }
  });

  test('keeps both branches of a switch whose value only TeX could know', async () => {
    const body = r`\ifold ${conjecture('X')}\else ${conjecture('Y')}\fi`;
    expect(await statements({ 'a.tex': doc(body, r`\newif\ifold\ifdefined\v\oldtrue\fi`) })).toEqual(['X', 'Y']);
  });

  test('reads outside the project only with consent, also through a link', async () => {
    const direct = project({ 'in/a.tex': doc(r`\input{../secret}`), 'secret.tex': 'X' });
    const linked = project({ 'in/a.tex': doc(r`\input{link}`), 'secret.tex': 'X' });
    symlinkSync('../secret.tex', join(dirname(linked), 'link.tex'));
    for (const path of [direct, linked]) {
      await expect(readProblem(path)).rejects.toThrow('--allow-outside');
      await expect(readWhole(path)).rejects.toThrow('--allow-outside');
      expect((await readProblem(path, { allowOutside: true })).outsideFiles).toEqual([expect.stringMatching(/secret/)]);
    }
  });

  const chain = (length, text) => Object.fromEntries(Array.from({ length }, (_, n) => [`${n}.tex`, text(n + 1)]));
  test.each([
    [/gone, which is missing/, { 'a.tex': r`\input{gone}` }],
    [/Circular/, { 'a.tex': r`\input b `, 'b.tex': r`\input{a}` }],
    [/b.tex is not UTF-8/, { 'a.tex': r`\input{b}`, 'b.tex': Buffer.from('é', 'latin1') }],
    [/limit of 32/, chain(40, (next) => `\\input{${next}}`)],
    [/limit of 2000 files/, { ...chain(20, (next) => `\\input{${next}}`.repeat(2)), '20.tex': 'x' }],
    [/limit of 50000 lines/, { 'a.md': `# T\nx${'\n'.repeat(60_000)}x` }],
    [/limit of 100/, { 'a.tex': '{'.repeat(5000) }],
    [/has no \\end/, { 'a.tex': r`\begin{conjecture}X` }],
    [/has no \\fi/, { 'a.tex': r`X\iffalse` }],
    [/no statement/, { 'a.tex': doc('% nothing') }],
    [/no statement/, { 'a.md': ' \n' }],
  ])('refuses with %s', async (message, files) => {
    const error = await readProblem(project(files)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(BadInput);
    expect(error.message).toMatch(message);
  });
});

describe('Markdown and plain text', () => {
  const problem = 'Let $n$ be odd.\n\n$$\nx\n=\ny\n$$\n\n**Claim.** 50% of them are prime.';
  test.each([problem, `# Title\n\n${problem}`, `Title\n=====\n\n${problem}`, `---\ntitle: T\n---\n${problem}`])(
    'a short file is one statement: %j',
    async (text) => expect((await only(project({ 'a.md': text }))).statement).toBe(problem),
  );

  test('a marked section is the statement, and its definitions go with it', async () => {
    const text = '# T\n## History\nOld.\n## Conjecture\nX\n## Notation\nY\n## References\n```\nProblem 1. Z\n```';
    expect(await only(project({ 'a.md': text }))).toMatchObject({
      statement: 'X',
      context: expect.stringMatching(/Y/),
    });
  });

  test('several marks are several candidates, and none is the setting of another', async () => {
    const text = 'Fix n.\n\n**Conjecture 1.** X\n\nConjecture 1 is old.\n\nQuestion 2 (Erdős). Y\n\n*Proof.* Z';
    const { candidates } = await readProblem(project({ 'a.txt': text }));
    expect(candidates[1]).toMatchObject({ statement: 'Y', context: 'Fix n.\n\nConjecture 1 is old.' });
    expect(await statements({ 'a.md': '# Problem 1\nX\n# Problem 2\nY' })).toEqual(['X', 'Y']);
  });
});

describe('a whole proof', () => {
  test.each(['So 50% of them.', 'So 50 % are odd.', 'Then n % 2 = 0.', 'So $p$% are.', 'The % of primes', 'It is 5%'])(
    'a fragment keeps %j',
    async (text) => expect((await readWhole(project({ 'a.tex': `% note\n${text}` }))).text).toBe(text),
  );

  test('a document gives its body as TeX reads it; Markdown is unchanged', async () => {
    const path = project({
      'a.tex': doc('$\\x$ is 5\\% % no\n\\input{b}', r`\def\x{1}\def\y{2}`),
      'b.tex': 'pri%\n me',
    });
    expect(await readWhole(path)).toEqual({ text: '$\\x$ is 5\\% \nprime', macros: r`\def\x{1}` });
    expect((await readWhole(project({ 'a.md': '% x\n\\input{b}\n' }))).text).toBe('% x\n\\input{b}\n');
  });
});

test.skipIf(lacks('pdflatex'))('the statement in a PDF is to be confirmed', async () => {
  const path = project({
    'a.tex': doc(r`\pagestyle{empty}\textbf{Conjecture 1.} Every even number is a sum of primes.`),
  });
  execFileSync('pdflatex', ['-interaction=batchmode', 'a.tex'], { cwd: dirname(path) });
  const { needsChoice, candidates } = await readProblem(path.replace(/tex$/, 'pdf'));
  expect(needsChoice).toBe(true);
  expect(candidates[0].statement).toMatch(/^(Conjecture 1. )?Every even number is a sum of primes.$/);
});

test('any text gives statements or a refusal', async () => {
  const pieces = r`\begin{conjecture} \end{conjecture} \begin{document} \end{document} \begin{c} \end{c} { } [ ] $ \[ % \
    \def \x \let \newcommand \newtcbtheorem{c}{Problem}{}{} #1 \iffalse \else \fi \input \verb \label{a} \ref{a} \section # > === **Claim.** x`;
  const unit = fc.constantFrom(...pieces.split(/\s+/), '\n', '\n\n', ' ', '```');
  const dir = scratch();
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit, maxLength: 30, size: 'max' }),
      fc.constantFrom('a.tex', 'a.md'),
      async (text, name) => {
        writeFileSync(join(dir, name), text);
        try {
          for (const { statement, context, macros } of (await readProblem(join(dir, name))).candidates) {
            expect(statement).not.toBe('');
            expect(context.replace(/\s/g, '')).toContain(macros.replace(/\s/g, ''));
            if (name === 'a.md') expect(text).toContain(statement);
          }
        } catch (error) {
          if (!(error instanceof BadInput)) throw error;
        }
      },
    ),
    { seed: 1, numRuns: Number(process.env.BELAY_TEST_RUNS ?? 1000) },
  );
}, 120_000);

describe.skipIf(lacksSharedData)('real files', () => {
  test.each([
    ['conjectures/erdos-1051.tex', /^Is it true.*irrational\?$/s, /^$/],
    ['conjectures/erdos-654.tex', /^Let .*other \$x_i\$\?$/s, /^$/],
    ['conjectures/erdos-242.md', /^For every.*z\$\.$/s, /^$/],
    ['conjectures/erdos-707.md', /^Let .*`p`\?$/s, /^$/],
    ['conjectures/erdos-397.tex', /^Are there.*distinct\?$/s, /^$/],
    ['conjectures/mirror-theory.tex', /^Let \$G.*o\(N\)\$\.$/s, /N = 2\^n.*Non-Degenerate.*Cycle Consistency/s],
    ['conjectures/gauss-circle/main.tex', /^One has.*\\\]$/s, /S_k\(R\) :=.*least \(fixed\) exponent/s],
    ['conjectures/queen-moves/main.tex', /^Is Alec.*perimeter\?$/s, /^Consider placing.*a_q\(3\) = 17/s],
    ['research-proof/conjecture.tex', /^There are absolute.*\\\]$/s, /newcommand\{\\Fun\}.*base two.*def:obs/s],
  ])('%s', async (name, statement, context) => {
    const found = await only(join(sharedData, name));
    expect(found.statement).toMatch(statement);
    expect(found.context).toMatch(context);
  });

  test('a page that marks no statement asks', async () => {
    const { needsChoice, candidates } = await readProblem(join(sharedData, 'conjectures/union-closed.md'));
    expect(needsChoice).toBe(true);
    expect(candidates[0].statement).toMatch(/^\$C_\{6\}\$ is the largest/);
  });
});
