import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { pinnedIn } from '../../src/cli/inputs.ts';
import { readProof } from '../../src/documents/proof.ts';
import { placeAt } from '../../src/text/traced.ts';
import { doc, project, r } from './support.ts';

const PAPER = doc(
  r`\begin{definition}\label{d}DEFINED\end{definition}
\begin{lemma}[odd $n$]\label{l}LEMMA $\inner$ \begin{equation}\label{e}E\end{equation}\end{lemma}
\begin{proof}ARGUMENT \begin{equation}\label{step}STEP\end{equation}\end{proof}
\begin{theorem}\label{t}THEOREM\end{theorem}
\bibliography{refs}`,
  r`\newcommand\inner{1}\newcommand\mine{2}`,
);
const BIB = r`@string{j = "A Journal"}
@article{broken, title = {
@Article{Key, author = {A. Writer}, title = "On {S}ums", journal = j, volume = 3, year = 2001, abstract = {LONG}}`;

async function proofIn(files, statement = 't') {
  const path = project({ 'paper.tex': PAPER, 'refs.bib': BIB, ...files });
  const [name, paper = 'paper.tex'] = Object.keys(files);
  const at = (file) => join(dirname(path), file);
  const pinned = await pinnedIn(at(paper.endsWith('md') ? paper : 'paper.tex'), { statement });
  const proof = await readProof(at(name), pinned);
  return { ...proof, at, placeOf: (words) => placeAt(JSON.parse(JSON.stringify(proof)), proof.text.indexOf(words)) };
}

test('a lemma of the paper arrives once, as an assumption; the statement and a definition do not', async () => {
  const { text } = await proofIn({
    'p.tex': r`To prove \ref{t}, use \cref{d,l}, \eqref{e} and \eqref{step}: $\mine$.`,
  });
  expect(text.match(/\[SOURCE-BLOCKED: \w+ \w+/g)).toEqual(['[SOURCE-BLOCKED: Lemma l', '[SOURCE-BLOCKED: A step']);
  expect(text).toMatch(/^\\newcommand\\inner\{1\}\n\\newcommand\\mine\{2\}.*odd \$n\$.*LEMMA.*STEP/s);
  expect(text).not.toMatch(/DEFINED|ARGUMENT|THEOREM/);
});

test('each word is traced to its file and line, through comments and inputs', async () => {
  const { at, placeOf } = await proofIn({
    'p.tex': doc('% gone\nONE % gone\n\\iffalse\ngone\n\\fi\\input{sub/q}\nTHREE \\ref{l} \\cite{Key}'),
    'sub/q.tex': '\n\nTWO\n',
  });
  expect(['ONE', 'TWO', 'THREE', 'LEMMA', 'Writer'].map(placeOf)).toEqual([
    { file: at('p.tex'), line: 5 },
    { file: at('sub/q.tex'), line: 3 },
    { file: at('p.tex'), line: 9 },
    { file: at('paper.tex'), line: 5 },
    undefined,
  ]);
});

test('a proof that leaves an environment open is still read', async () => {
  expect((await proofIn({ 'p.tex': r`\begin{proof}So.` })).text).toBe(r`\begin{proof}So.`);
});

test('a reference to nothing is refused at its line', async () => {
  await expect(proofIn({ 'p.tex': 'So\nby \\ref{gone}.' })).rejects.toThrow(/p.tex:2 refers to gone/);
  expect((await proofIn({ 'p.tex': r`\tagged{own} by \ref{own}` })).text).toContain('own');
});

test('cited works come from a .bib file, a .bbl file or the text', async () => {
  const { text, citations } = await proofIn({
    'p.tex': r`\cite[Thm 2]{key, own} \citep{old,none}\begin{thebibliography}{9}\bibitem{own} B.\end{thebibliography}`,
    'p.bbl': r`\bibitem[C]{old} C. \newblock Old.`,
  });
  expect(citations).toEqual([
    { key: 'key', entry: 'A. Writer, On Sums, A Journal, volume 3, 2001' },
    { key: 'own', entry: 'B.' },
    { key: 'old', entry: 'C. Old.' },
    { key: 'none', entry: '' },
  ]);
  expect(text).toMatch(/Works cited:\n\[key\] A. Writer.*\n\[old\].*\n\[none\] \(no entry was found\)$/);
  await expect(proofIn({ 'p.tex': r`\cite{broken}` })).rejects.toThrow('Cannot read a cited entry of refs');
});

test.each(['@lem-a', '{prf:ref}`lem-a`', '[it](#lem-a)'])('Markdown refers to a lemma with %s', async (reference) => {
  const { text, citations } = await proofIn(
    {
      'p.md': `By ${reference} and [@Key], as @nobody says.`,
      'a.qmd': '---\nbibliography: refs.bib\n---\n{{< include b.qmd >}}\n\n::: {#thm-b}\nT\n:::',
      'b.qmd': '::: {#lem-a}\nLEMMA\n:::',
    },
    'thm-b',
  );
  expect(text).toMatch(/SOURCE-BLOCKED: Lemma lem-a.*no proof there:\nLEMMA/);
  expect(citations.map(({ key }) => key)).toEqual(['Key']);
});
