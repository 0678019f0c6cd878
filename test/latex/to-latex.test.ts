import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { guardsFor, LATEX_PREAMBLE, toLatex, verbatimLatex } from '../../src/latex/paper/to-latex.ts';
import { compileTex } from '../../src/reports/paper/compile.ts';
import { pdfText } from '../../src/tools/literature/document.ts';
import { lacks, lacksSharedData, sharedData } from '../support/needs.ts';

const r = String.raw;

async function printed(body, macros = '') {
  const result = await compileTex(
    `\\documentclass{article}${LATEX_PREAMBLE}${macros}\\begin{document}\n${body}\n\\end{document}`,
  );
  expect(result.log).toBeUndefined();
  return (await pdfText(result.pdf, 'paper')).text;
}

test.each([
  [r`$a_1 * b_2 * c < \frac12$`, r`$a_1 * b_2 * c < \frac12$`],
  [r`\(x\) and $$y$$`, r`$x$ and \[y\]`],
  [r`$a \text{ if $b$}$`, r`$a \text{ if $b$}$`],
  [r`$$\begin{align*}a&=b\end{align*}$$`, r`\begin{align*}a&=b\end{align*}`],
  ['a*b*c, 2 * 3 * 4 and x**2 + y**2', 'a*b*c, 2 * 3 * 4 and x**2 + y**2'],
  [r`\href{https://example.org}{Patarin (2003)}`, expect.stringMatching(/^Patarin \(2003\) \(\\texttt\{https:/)],
  ['**Claim.** *so*', r`{\bfseries{}Claim.} {\itshape{}so}`],
  ['50% & #1 a_b', r`50\% \& \#1 a\_b`],
  ['costs $5 and then $6', r`costs \$5 and then \$6`],
  ['x²³ ≢ 𝔽', r`x\ensuremath{^{23}} \ensuremath{\not\equiv} \ensuremath{\mathbb{F}}`],
  ['7. seventh', '\\begin{itemize}\n\\item[{7.}] seventh\n\\end{itemize}'],
  ['中', '{[U+4E2D]}'],
])('%j becomes %j', (text, latex) => expect(toLatex(text)).toEqual(latex));

test.each([
  r`\cite[\ref{a^^7d^^5cgdef}]{x}`,
  r`\eqref{a^^7d^^5cgdef}`,
  r`$\UseName{gdef}\R{0}$`,
  r`$\InputIfFileExists{secret}{}{}$`,
  r`\AtEndDocument{x} and $\AddToHook{shipout}{x}$`,
  r`$\ExpandArgs{c}\R$ $\mathchardef\R=0$`,
])('%s reaches TeX only as text', (text) =>
  expect(toLatex(text)).not.toMatch(/\^\^|\\(UseName|InputIf|AtEnd|AddTo|ExpandArgs|mathchardef)/),
);

test('a macro with capitals inside stays mathematics', () => expect(toLatex(r`$\SpecZ$`)).toBe(r`$\SpecZ$`));

test('text past the limits is shown verbatim', () => {
  for (const text of ['\\( '.repeat(5000), `${'\\emph{'.repeat(50)}x${'}'.repeat(50)}`])
    expect(toLatex(text)).toBe(verbatimLatex(text));
});

describe.skipIf(lacks('pdflatex'))('with TeX', () => {
  test('every character up to the mathematical alphabets compiles, in text and in a formula', async () => {
    const codes = [
      [0xa0, 0x400],
      [0x1d00, 0x2800],
      [0x1d400, 0x1d800],
    ].flatMap(([from, to]) => Array.from({ length: to - from }, (_, at) => String.fromCodePoint(from + at)));
    expect(await printed(toLatex(codes.map((one) => `a${one} $b${one}$`).join('\n\n')))).toContain('≤');
  });

  test('LaTeX, Markdown and macros mix', async () => {
    const text = r`\begin{lemma}[Erd\H{o}s]\label{l:a} For \alpha in \R, $x^α \lt \unheard{y}$.\end{lemma}
\begin{enumerate}[(a)]\item one \item two \begin{itemize}\item[*] \textbf{deep}\end{itemize}\end{enumerate}
| n | $|f|$ |
|---|---|
| [1] | 2 |
| [3] | 4 |

By Lemma~\ref{l:a}, $\left( x$ and $\gdef\R{0}$ \end{document} the end`;
    const page = await printed(toLatex(text), r`\newcommand{\R}{\mathrm{REALS}}` + guardsFor([text]));
    for (const part of ['(b) two', 'REALS', '\\unheard', '[3] 4', 'Lemma [l:a]', '\\gdef', 'the end'])
      expect(page).toContain(part);
  });

  test('references and a bibliography are set, with no command or "??" left', async () => {
    const page = await printed(
      toLatex(r`\Cref{a_1,b+} and $x \overset{\eqref{e_2}}{=} y$ by \citet[p.~2]{k_1}.\bibliographystyle{plain}
\begin{thebibliography}{9}\bibitem[W]{k_1} A. Writer, \newblock \emph{A book}.\end{thebibliography}`),
    );
    for (const part of ['[a_1, b+]', '(e_2)', '[k_1, p. 2]', 'References', '[k_1] A. Writer, A book.'])
      expect(page).toContain(part);
    expect(page).not.toMatch(/\\|\?\?/);
  });

  test('verbatim text compiles whatever it holds, and keeps its characters', async () => {
    const samples = ['binary', 'binary-ascii', 'grapheme'].flatMap((unit) =>
      fc.sample(fc.string({ unit, maxLength: 60 }), { seed: 1, numRuns: 100 }),
    );
    const script = r`print('a--b', x**2 % 3 << {1}) # \end{flushleft}`;
    expect(await printed([script, 'x'.repeat(20_000), ...samples].map(verbatimLatex).join('\n'))).toContain(script);
  });

  test('any run of stray markup compiles', async () => {
    const pieces = [...'%&#_^<>~{}[]*|`"\n ', '**', '\n\n', '- ', '# ', 'word', '≤', '²', '\\\\', '\\emph{', '\\item '];
    const texts = fc.sample(fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }), {
      seed: 1,
      numRuns: 500,
    });
    expect(await printed(texts.map((text) => toLatex(text.join(''))).join('\n\n'))).toContain('word');
  });

  test.skipIf(lacksSharedData)('a research proof compiles', async () => {
    const proof = readFileSync(`${sharedData}/research-proof/proof.md`, 'utf8');
    expect(await printed(toLatex(proof), guardsFor([proof]))).toContain('derandomisation');
  });
});
