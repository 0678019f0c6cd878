import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pinnedIn, posedIn } from '../../src/cli/inputs.ts';
import { choiceLines, offerOf } from '../../src/documents/choices.ts';
import { proofsOf } from '../../src/documents/manuscript.ts';
import { readProof } from '../../src/documents/proof.ts';
import { readManuscript } from '../../src/documents/read.ts';
import { MAX_CONTEXT, statementOf } from '../../src/documents/statement.ts';
import { BadInput } from '../../src/errors.ts';
import { lacks, lacksSharedData, sharedData } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { conjecture, doc, filler, project, r } from './support.ts';

const posed = async (path, options = {}) => (await posedIn(path, options)).origin;
const pinned = async (path, options = {}) => (await pinnedIn(path, options)).origin;
async function offered(path) {
  const manuscript = await readManuscript(path);
  return offerOf(manuscript).choices.map((choice) => statementOf(manuscript, choice).origin);
}
const statements = async (files) => (await offered(project(files))).map((each) => each.posed);
const ASKS = 'does not single out one statement';

describe('LaTeX', () => {
  test.each([
    [
      r`\newtheorem{cj}[thm]{Conjecture}`,
      r`\begin{cj}[see $[1]$, {[2]}]\label{a} X\end{cj}`,
      'Conjecture (see $[1]$, {[2]})\nX',
    ],
    [r`\newtheorem*{gb}{Goldbach's Conjecture}`, r`\begin{gb}X\end{gb}`],
    [r`\declaretheorem[name=Open Problem]{op}`, r`\begin{op}X\end{op}`],
    [r`\newtcbtheorem{c}{Conjecture}{}{c}`, r`\begin{c}{Title}{key}X\end{c}`, 'Conjecture (Title, key)\nX'],
    [r`\newtcolorbox{blue}[1]{title=#1}`, r`\begin{blue}{Question 1}X\end{blue}`],
    ['', r`Intro.\begin{tcolorbox}[colback=red,title=Conjecture]X\end{tcolorbox}`],
    ['', r`\begin{tcolorbox}[title=Problem]${conjecture('X')}\end{tcolorbox}`],
    ['', r`\begin{restatable}[T]{conjecture}{main}X\end{restatable}`, 'Conjecture (T)\nX'],
    [r`\newenvironment{q}{\par\textbf{Question.}}{}`, r`\begin{q}X\end{q}`],
    [r`\def\bc{\begin{conjecture}}\def\ec{\end{conjecture}}`, r`\bc X\ec`],
    ['', r`\begin{theorem}Y\end{theorem}${conjecture('X')}`],
    ['', r`\begin{lemma}Y\end{lemma}${'\n'}\noindent\textbf{Conjecture 1.} X${'\n'}\begin{lemma}Z\end{lemma}`],
    ['', `% ${conjecture('Y')}${conjecture('X% Y\n')}`],
    ['', r`\iffalse \ifx\a\b\fi $\iff$ ${conjecture('Y')}\else ${conjecture('X')}\fi`],
    [r`\newif\ifold\oldtrue`, r`\ifold ${conjecture('X')}\else\input{gone}\fi`],
    ['', r`\begin{comment}${conjecture('Y')}\end{comment}${conjecture('X')}`],
    ['', r`\begin{verbatim}\input{a}${conjecture('Y')}\end{verbatim}\verb|\input{b}%|${conjecture('X')}`],
    [r`\newcommand{\ignore}[1]{}`, r`\ignore{${conjecture('Y')}}${conjecture('X')}`],
    [r`\input{glyphtounicode}`, r`${conjecture('X')}\end{document}${conjecture('Y')}`],
    [r`\title{T}`, r`X`, 'Title: T\n\nX'],
  ])('finds one statement with %s in %s', async (preamble, body, statement = 'X') => {
    expect((await posed(project({ 'a.tex': doc(body, preamble) }))).posed).toBe(statement);
  });

  test.each([
    r`\ifdefined\short STOP\fi`,
    r`\ifx\guard\undefined\else\expandafter STOP\fi`,
    r`\ifnum\x>1 \iftrue STOP\fi\fi`,
    r`\ifdraft STOP\fi`,
    r`\ifthenelse{\boolean{short}}{STOP}{}`,
  ])('reads on past an ending under %s', async (guard) => {
    for (const stop of [r`\endinput`, r`\end{document}`]) {
      const part = `${guard.replace('STOP', stop)}\n${conjecture('X')}`;
      const main = doc(r`\input{part}${conjecture('Y')}`) + conjecture('Z');
      expect(await statements({ 'main.tex': main, 'part.tex': part })).toEqual(['X', 'Y']);
    }
  });

  test.each([r`${conjecture('X')}\endinput`, r`${conjecture('X')}\iftrue\endinput\fi`, doc(conjecture('X'))])(
    'a file that is read under an unknown test still ends where it says: %j',
    async (part) => {
      const main = doc(r`\ifdefined\long\subfile{part}\fi${conjecture('Y')}`) + conjecture('Z');
      expect(await statements({ 'main.tex': main, 'part.tex': part + conjecture('Z') })).toEqual(['X', 'Y']);
    },
  );

  test('follows every kind of input, and style and class files', async () => {
    const { posed: statement, macros } = await posed(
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
    const { context, macros } = await posed(project({ 'a.tex': doc(body, r`\newcommand\x{\y}\newcommand\y{1}`) }));
    for (const part of ['E=', 'F ', 'Fix $p$', 'is prime', 'is finite', 'UNUSED']) expect(context).toContain(part);
    expect(context).not.toMatch(/ARGUMENT|LOCAL/);
    expect(macros).toBe(r`\newcommand\x{\y}${'\n'}\newcommand\y{1}`);
  });

  test('asks when there are several statements, or a long document marks none', async () => {
    for (const body of [conjecture('X') + conjecture('Y'), `\\section{A}${filler}\\section{B}X`]) {
      await expect(posed(project({ 'a.tex': doc(body) }))).rejects.toThrow(/\n {2}2\. .*$/);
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
      await expect(posed(path)).rejects.toThrow('--allow-outside');
      await expect(readProof(path)).rejects.toThrow('--allow-outside');
      expect((await posed(path, { allowOutside: true })).posed).toBe('X');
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
    [/no closing :::/, { 'a.qmd': '::: {#thm-a}\nX' }],
    [/includes b.md, which is missing/, { 'a.md': '![[b]]' }],
    [/convert .* to LaTeX or Markdown/, { 'a.DOCX': 'X' }],
  ])('refuses with %s', async (message, files) => {
    const error = await posed(project(files)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(BadInput);
    expect(error.message).toMatch(message);
  });
});

describe('Markdown and plain text', () => {
  const problem = 'Let $n$ be odd.\n\n$$\nx\n=\ny\n$$\n\n**Claim.** 50% of them are prime.';
  test.each([problem, `# Title\n\n${problem}`, `Title\n=====\n\n${problem}`, `---\ntitle: T\n---\n${problem}`])(
    'a short file is one statement: %j',
    async (text) => expect((await posed(project({ 'a.md': text }))).posed).toBe(text),
  );

  test('a marked section is the statement, and its definitions go with it', async () => {
    const text = '# T\n## History\nOld.\n## Conjecture\nX\n## Notation\nY\n## References\n```\nProblem 1. Z\n```';
    expect(await posed(project({ 'a.md': text }))).toMatchObject({
      posed: 'X',
      context: expect.stringMatching(/Y/),
    });
  });

  test('several marks are several candidates, with their titles and without their proofs', async () => {
    const text = 'Fix n.\n\n**Conjecture 1.** X\n\nQuestion 2 (odd n). Y\n\n*Proof.* Z';
    const [first, second] = await offered(project({ 'a.txt': text }));
    expect([first.posed, second.posed]).toEqual(['X', 'Question 2 (odd n)\nY']);
    expect(second.context).toMatch(/Fix n.*X/s);
    expect(second.context).not.toContain('Z');
    expect(await statements({ 'a.md': '# Problem 1\nX\n# Problem 2\nY' })).toEqual(['X', 'Y']);
  });
});

test.each([
  ['a.qmd', '::: {#thm-a name="odd n"}\nX\n:::\n\n::: {.proof}\nZ\n:::', 'thm-a', 'Theorem (odd n)\nX'],
  [
    'a.qmd',
    ':::: {#cnj-a}\n## odd n\n\n::: {.center}\nX\n:::\n::::\n::: proof\nZ\n:::',
    'cnj-a',
    '## odd n\n\n::: {.center}\nX\n:::',
  ],
  ['a.md', '```{prf:theorem} odd n\n:label: a\n\nX\n```\n\n```{prf:proof}\nZ\n```', 'a', 'Theorem (odd n)\nX'],
  ['a.md', ':::{prf:conjecture}\n:label: a\nX\n:::\n:::{prf:proof}\nZ\n:::', 'a', 'X'],
  ['a.md', '%%\nTheorem. Y\n%%\n\n> [!theorem] odd n\n> X\n^a\n\n> [!proof]-\n> Z', 'a', 'Theorem (odd n)\n> X\n^a'],
  ['a.md', '> [!theorem] \n> X \n \n> [!proof] \n> Z', '1', '> X'],
  ['a.txt', 'Theorem\u00a01.\u00a0X\n\nProof. Z', 'Theorem 1', 'X'],
  ['a.md', '## Theorem 1: odd n\nX\n### Proof\nZ\n### (b)\nY\n## End', '1', 'Theorem 1: odd n\nX\n\n### (b)\nY'],
  [
    'a.txt',
    'Theorem 1. X is as in\nLemma 2. Also Y.\nProof of Theorem 1. Z\n\nZ ∎',
    'Theorem 1',
    'X is as in\nLemma 2. Also Y.',
  ],
])('%s: %j', async (name, text, statement, expected) => {
  const path = project({ [name]: text });
  await expect(pinned(path)).rejects.toThrow(ASKS);
  const found = await pinned(path, { statement });
  expect(found.posed).toBe(expected);
  expect(found.context).not.toContain('Z');
});

describe('where no Contract gate follows', () => {
  const paper = {
    'a.tex': doc(
      r`Let $n$ be odd. % a comment
\input{b}
\begin{theorem}\label{t}T\end{theorem}
\begin{proof}ARGUMENT \begin{claim}C\end{claim} REST\end{proof}
\begin{remark}Here $0$ is excluded.\end{remark}`,
      r`\newtheorem{key}{Key Step}`,
    ),
    'b.tex': 'First.\n\\begin{key}K\\end{key}',
  };

  test('every marked statement is offered, at its file and line', async () => {
    await expect(pinned(project(paper))).rejects.toThrow(
      /1\. a.tex:6 Theorem \[t\]: T\n.*2\. b.tex:2 Key Step: K\n.*3\. a.tex:7 Claim: C$/,
    );
  });

  test('the document goes with the statement, without its proofs, and grants nothing', async () => {
    const { posed, context } = await pinned(project(paper), { statement: 't' });
    expect(posed).toBe('T');
    expect(context).toMatch(/Nothing that it asserts is granted.*be odd.*K.*stands here.*is excluded/s);
    expect(context).not.toMatch(/ARGUMENT|REST/);
    expect((await pinned(project(paper), { statement: '3' })).context).toMatch(/ARGUMENT(?!.*REST)/s);
  });

  test.each([
    ['4', 'Let $n$ be odd.'],
    ['5-5', 'First.\n\\begin{key}K\\end{key}'],
    ['b.tex:1', 'First.'],
    ['8-99', r`\begin{remark}Here $0$ is excluded.\end{remark}`],
  ])('--lines %s', async (lines, text) => expect((await pinned(project(paper), { lines })).posed).toBe(text));

  test.each([
    [{ lines: '1-2' }, 'hold none'],
    [{ lines: '50-60' }, 'hold none'],
    [{ lines: '6-4' }, 'cannot take'],
    [{ lines: '4', statement: '1' }, 'not both'],
    [{ statement: '0' }, 'no single statement "0"'],
    [{ statement: 'gone' }, 'no single statement "gone"'],
  ])('%j is refused', (options, message) => expect(pinned(project(paper), options)).rejects.toThrow(message));

  test('a document past the limit is refused; before a gate, its opening and what is near go along', async () => {
    const path = project({ 'a.tex': doc(`OPENING ${filler.repeat(20)} NEAR ${conjecture('X')}`) });
    for (const options of [{}, { statement: '1' }])
      await expect(pinned(path, options)).rejects.toThrow('limit of 300000');
    const { context } = await posed(path);
    expect(context).toMatch(/OPENING.*left out here, for length.*NEAR/s);
    expect(context.length).toBeLessThan(MAX_CONTEXT);
  });
});

describe('awkward inputs', () => {
  const awkward = (name) => join(import.meta.dirname, '../fixtures/awkward-inputs', name);

  test.each([
    ['theorem-and-question.tex', /Theorem: Every finite graph/],
    ['theorem-and-exercises.tex', /Theorem: There are infinitely/],
    ['mark-after-heading.txt', /Theorem 1.*\n.*Theorem 2/],
    ['three-alike.tex', /connected\?\n.*planar\?\n.*bipartite\?$/],
    ['quarto.qmd', /Theorem \[thm-odd\]: The square/],
    ['typst.typ', /does not read .typ.*convert/],
    ['notebook.ipynb', /does not read .ipynb.*convert/],
  ])('%s gets the message %s', (name, message) => expect(pinned(awkward(name))).rejects.toThrow(message));

  test('a main result in prose is offered beside the lemma', () =>
    expect(posed(awkward('theorem-in-prose.tex'))).rejects.toThrow(/Lemma.*\n.*Main result: We show/));

  test.each([
    ['parts-as-subheadings.md', undefined, 'posed', /is odd.*is prime/s],
    ['parts-as-subheadings.md', '1', 'posed', /^For every.*is odd.*is prime/s],
    ['hypothesis-in-title.tex', '1', 'posed', /for odd/],
    ['hypothesis-far-back.tex', undefined, 'posed', /is odd/],
    ['hypothesis-far-back.tex', '1', 'context', /is odd/],
    ['defined-in-previous-problem.tex', '2', 'context', /Let \$f\(n\)\$ be/],
  ])('%s, statement %s, has in its %s %s', async (name, statement, field, text) => {
    expect((await pinned(awkward(name), { statement }))[field]).toMatch(text);
  });
});

describe('a whole proof', () => {
  test.each(['So 50% of them.', 'So 50 % are odd.', 'Then n % 2 = 0.', 'So $p$% are.', 'The % of primes', 'It is 5%'])(
    'a fragment keeps %j',
    async (text) => expect((await readProof(project({ 'a.tex': `% note\n${text}` }))).text).toBe(text),
  );

  test('a document gives its body as TeX reads it; Markdown is unchanged', async () => {
    const path = project({
      'a.tex': doc('$\\x$ is 5\\% % no\n\\input{b}', r`\def\x{1}\def\y{2}`),
      'b.tex': 'pri%\n me',
    });
    expect(await readProof(path)).toMatchObject({ text: '\\def\\x{1}\n\n$\\x$ is 5\\% \nprime' });
    expect((await readProof(project({ 'a.md': '% x\n\\input{b}\n' }))).text).toBe('% x\n\\input{b}');
  });
});

test.skipIf(lacks('pdflatex'))(
  'the statement in a PDF is to be confirmed, and is never pinned or taken as a proof',
  async () => {
    const path = project({
      'a.tex': doc(r`\pagestyle{empty}\textbf{Conjecture 1.} Every even number is a sum of primes.`),
    });
    execFileSync('pdflatex', ['-interaction=batchmode', 'a.tex'], { cwd: dirname(path) });
    const pdf = path.replace(/tex$/, 'pdf');
    await expect(posed(pdf)).rejects.toThrow(ASKS);
    expect((await posed(pdf, { statement: '1' })).posed).toBe('Every even number is a sum of primes.');
    await expect(pinned(pdf, { statement: '1' })).rejects.toThrow('give its LaTeX or Markdown source');
    await expect(readProof(pdf)).rejects.toThrow('give its LaTeX or Markdown source');
  },
);

test('any text gives statements or a refusal', async () => {
  const pieces = r`\begin{conjecture} \end{conjecture} \begin{document} \end{document} \begin{c} \end{c} { } [ ] $ \[ % \
    \def \x \let \newcommand \newtcbtheorem{c}{Problem}{}{} #1 \iffalse \else \fi \input \verb \label{a} \ref{a} \section # > === **Claim.** x
    ::: {#thm-a} [!lemma] Proof. \begin{proof} \end{proof} \cite{a} %%`;
  const unit = fc.constantFrom(...pieces.split(/\s+/), '\n', '\n\n', ' ', '```');
  const dir = scratch();
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit, maxLength: 30, size: 'max' }),
      fc.constantFrom('a.tex', 'a.md'),
      async (text, name) => {
        writeFileSync(join(dir, name), text);
        try {
          const manuscript = await readManuscript(join(dir, name));
          const { choices } = offerOf(manuscript);
          expect(new Set(choiceLines(manuscript, choices)).has('')).toBe(false);
          for (const choice of choices) {
            const statement = statementOf(manuscript, choice);
            const { posed, context, macros } = statement.origin;
            expect(posed).not.toBe('');
            expect(context).toContain(macros);
            if (name === 'a.md' && choice === 'all') expect(posed).toBe(text.trim());
            await readProof(join(dir, name), statement);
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
    ['conjectures/erdos-242.md', /^# Erd.*For every.*z\$\.$/s, /^$/],
    ['conjectures/erdos-707.md', /^# Erd.*Let .*`p`\?$/s, /^$/],
    ['conjectures/erdos-397.tex', /^Problem .*\nAre there.*distinct\?$/s, /^$/],
    [
      'conjectures/mirror-theory.tex',
      /^Conjecture .*\nLet \$G.*o\(N\)\$\.$/s,
      /N = 2\^n.*Non-Degenerate.*Cycle Consistency/s,
    ],
    ['conjectures/gauss-circle/main.tex', /^One has.*\\\]$/s, /S_k\(R\) :=.*least \(fixed\) exponent/s],
    ['conjectures/queen-moves/main.tex', /^Is Alec.*perimeter\?$/s, /Consider placing.*a_q\(3\) = 17/s],
    [
      'research-proof/conjecture.tex',
      /^(Conjecture .*\n)?There are absolute.*\\\]$/s,
      /newcommand\{\\Fun\}.*base two.*def:obs/s,
    ],
  ])('%s', async (name, statement, context) => {
    const found = await posed(join(sharedData, name));
    expect(found.posed).toMatch(statement);
    expect(found.context).toMatch(context);
  });

  test('a page that marks no statement asks', async () => {
    await expect(posed(join(sharedData, 'conjectures/union-closed.md'))).rejects.toThrow(
      /1\. .*\$C_\{6\}\$ is the largest/,
    );
  });

  test.each([
    ['clique-width/cwqo.lipics.tex', 22],
    ['entropy-blueprint/print.tex', 43],
    ['matroid-sums/main.tex', 17],
    ['projective-space/projective/main.tex', 14],
  ])('%s has %i statements with a proof', async (name, count) => {
    const paper = await readManuscript(join(sharedData, 'papers', name), { allowOutside: true });
    expect([...proofsOf(paper).values()].filter((proofs) => proofs.length > 0)).toHaveLength(count);
  });
});
