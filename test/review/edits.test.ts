import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { planPaper } from '../../src/documents/plan.ts';
import { belayHere } from '../support/belay-here.ts';
import { clean, findingIds, reply, step } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import { objectingTo, paperWorkspace, WRONG } from './support.ts';

const tex = String.raw;
const definition = (text) => tex`\begin{definition}${text}\end{definition}`;

/** Whether a lemma's pass is lost when `@`, in what stands before it, goes from 2 to 3. */
async function isBoughtAgain(before, proof) {
  const keys = [];
  for (const value of ['2', '3']) {
    const path = join(scratch(), 'paper.tex');
    const [preamble, text] = /^\\(newcommand|def)/.test(before) ? [before, ''] : ['', before];
    const source = tex`\documentclass{article}${preamble}\begin{document}${text}
\begin{lemma}\label{a}It holds.\end{lemma}\begin{proof}${proof}\end{proof}\end{document}`;
    writeFileSync(path, source.replace('@', value));
    keys.push((await planPaper(path)).items.find(({ label }) => label === 'a').key);
  }
  return keys[0] !== keys[1];
}

test.each([
  [tex`We get \begin{equation}\label{e} f = @. \end{equation}`, tex`By \eqref{e}.`],
  [tex`\begin{remark}\label{r}It is even. It is @.\end{remark}`, tex`By \cref{r}.`],
  [tex`\section{Details}\label{s} It has @ parts.`, tex`See \cref{s}.`],
  [definition(tex`The \emph{width} $w$ is @.`), 'So $w = 2$.'],
  [definition(tex`The \emph{width} of $G$ is $w(G) = @$.`), 'So $w(H) = 2$.'],
  [definition(tex`$a$ is \emph{near} $b$, written $a \sim b$, if $a - b < @$.`), tex`So $1 \sim 2$.`],
  [definition(tex`It is \emph{tame} if it is @.`), 'By tameness.'],
  [tex`A number is \emph{tame} if it is @.`, 'It is tame.'],
  [tex`Throughout, $p$ is a \emph{fixed} prime above @.`, 'So.'],
  [tex`\textbf{Setup} Let $p = @$.`, 'So.'],
  ['All graphs are of degree @.', 'So.'],
  ['Set $c = @$.', 'So $c = 2$.'],
  ['In this section, $p$ is @.', 'So.'],
  ['We assume that $p$ is small, i.e. $p < @$.', 'So.'],
  [tex`\newcommand{\1}{@}`, tex`So $\1 = 2$.`],
  [tex`\def\a{\b}\def\b{\c}\def\c{\d}\def\d{@}`, tex`So $\a = 2$.`],
  [tex`Here it is. \newcommand{\z}{1} \renewcommand{\z}{@}`, tex`So $\z = 2$.`],
])('a pass does not outlive a change to %s', async (before, proof) => {
  expect(await isBoughtAgain(before, proof)).toBe(true);
});

test.each([
  [tex`We get \begin{equation}\label{e} f = @. \end{equation}`, 'So.'],
  [tex`\section{One}\label{s} So. \section{Two} It has @ parts.`, tex`See \cref{s}.`],
  [definition(tex`A number $n$ is \emph{tame} if $n > @$.`), 'So $n = 1$.'],
  [tex`We call $n$ \emph{tame} if $n > @$.`, 'So $n = 1$.'],
  [tex`\def\a{1}\def\b{@}`, tex`So $\a = 1$.`],
])('a pass outlives a change to %s, which it does not use', async (before, proof) => {
  expect(await isBoughtAgain(before, proof)).toBe(false);
});

describe('a dismissal does not hide', () => {
  async function dismissed(quote, label) {
    const space = await paperWorkspace({ script: { verifier: objectingTo(quote) } });
    const [{ id }] = (await space.review()).statements[label].findings;
    await belayHere('dismiss', space.dir, id, 'It is meant.');
    expect((await space.review()).exitCode).toBe(0);
    return space;
  }

  test('a new error that is quoted with the dismissed passage', async () => {
    const { review, edit, roles } = await dismissed(WRONG, 'l:square');
    edit('parts/lemmas.tex', WRONG, `${WRONG} and $1 = 0$`);
    roles.verifier = objectingTo(`${WRONG} and $1 = 0$`);
    expect((await review()).statuses['l:square']).toBe('major');
  });

  test('the same step under another statement', async () => {
    const { review, edit } = await dismissed(WRONG, 'l:square');
    edit('parts/lemmas.tex', 'Four is', 'Five is');
    expect((await review()).statuses['l:square']).toBe('major');
  });

  test('the same words in other running text', async () => {
    const { review, edit } = await dismissed('study squares', 'main.tex:4');
    edit('main.tex', '\\begin{corollary}', 'Cubes study squares.\n\\begin{corollary}');
    const { json, exitCode } = await review();
    expect([exitCode, json.dismissed.length]).toEqual([1, 1]);
  });
});

test('of a defect at two places, the one that is not mended goes to Triage again', async () => {
  const triage = (text) =>
    reply(
      ...findingIds(text).map((about, index) =>
        step(
          { id: index + 1, kind: 'check', about, outcome: 'upheld', ...(index > 0 && { same: 'F1' }) },
          { statement: 'Wrong.' },
        ),
      ),
    );
  const { review, edit, roles, violations } = await paperWorkspace({
    script: { verifier: objectingTo(WRONG, 'as wanted'), triage },
  });
  expect((await review()).statements['l:square'].findings).toHaveLength(1);
  roles.verifier = clean;
  edit('parts/lemmas.tex', WRONG, 'it is so');
  expect((await review()).statements['l:square'].findings).toMatchObject([{ quote: 'as wanted' }]);
  expect(await violations()).toEqual([]);
});

test('a review has no root to prove, and no LaTeX form', async () => {
  const { review, dir, cwd } = await paperWorkspace();
  await review();
  expect((await belayHere('status', dir)).stdout).not.toMatch(/root|open/);
  for (const format of ['tex', 'pdf']) {
    const out = join(cwd, `out.${format}`);
    const { exitCode, stderr } = await belayHere('export', dir, '--format', format, '--out', out);
    expect([exitCode, stderr, existsSync(out)]).toEqual([2, expect.stringContaining('--format html'), false]);
  }
});
