import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dealtIntoPortions } from '../../src/campaign/review/portions.ts';
import { paperText, portionText } from '../../src/campaign/review/request.ts';
import { planPaper } from '../../src/documents/plan.ts';
import { placeAt } from '../../src/text/traced.ts';
import { belayHere } from '../support/belay-here.ts';
import { lacksSharedData, sharedData } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';

function written(text, name = 'paper.tex') {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return path;
}

const lemma = (label, text = 'It holds.') => `\\begin{lemma}\\label{${label}}${text}\\end{lemma}`;
const proof = (text = 'So.', title = '') => `\\begin{proof}${title}${text}\\end{proof}`;
const statementsOf = ({ items }) => items.filter(({ form }) => form === 'statement');
const proofLines = (paper) =>
  Object.fromEntries(
    statementsOf(paper).map(({ label, proofs }) => [label, proofs.map(({ start }) => placeAt(paper.body, start).line)]),
  );
const planOf = (...lines) => planPaper(written(lines.join('\n')));

test.each([
  ['by its title', [lemma('a'), lemma('b'), proof(), proof('So.', '[Proof of Lemma~\\ref{a}]')], { a: [4], b: [3] }],
  [
    'after a restating macro',
    ['\\begin{restatable}{lemma}{first}\\label{a}X\\end{restatable}', lemma('b'), '\\first*', proof()],
    { a: [4], b: [] },
  ],
  [
    'after a restatement',
    [lemma('a'), lemma('b'), '\\begin{lemma*}[Restatement of \\cref{a}]X\\end{lemma*}', proof()],
    { a: [4], b: [] },
  ],
  [
    'after a lemma that is titled by its number',
    [lemma('a'), 'Text.', '\\begin{lemma}[Lemma~\\ref{a}]X\\end{lemma}', proof()],
    { a: [4] },
  ],
  ['that says what it proves', [lemma('a'), lemma('b'), proof('\\proves{a} So.')], { a: [3], b: [] }],
  ['that is a section', [lemma('a'), lemma('b'), '\\section{Proof of Lemma \\ref{a}}', 'So.'], { a: [3], b: [] }],
  [
    'inside such a section',
    [lemma('a'), '\\section{Proof of Lemma \\ref{a}}', lemma('b'), proof(), proof('So.', '[Proof of \\cref{a}]')],
    { a: [5], b: [4] },
  ],
  [
    'of a corollary of another',
    [lemma('a'), '\\begin{corollary}[of \\cref{a}]\\label{b}X\\end{corollary}', proof()],
    { a: [], b: [3] },
  ],
  ['of a claim in a proof', [lemma('a'), '\\begin{proof}', lemma('b'), proof(), '\\end{proof}'], { a: [2], b: [4] }],
  [
    'that names only a kind',
    ['\\begin{theorem}\\label{t}X\\end{theorem}', lemma('a'), proof('So.', '[Proof of Theorem 1]')],
    { t: [3], a: [] },
  ],
  [
    'of neither of two that it may mean',
    [lemma('a'), lemma('b'), lemma('c'), proof(), proof('So.', '[Proof of Lemma 1]')],
    { a: [], b: [], c: [4] },
  ],
  [
    'of the main one',
    [lemma('l:main'), lemma('b'), lemma('c'), proof(), proof('So.', '[Proof of the main lemma]')],
    { 'l:main': [5], b: [], c: [4] },
  ],
])('finds a proof %s', async (_, lines, expected) => {
  expect(proofLines(await planOf(...lines))).toEqual(expected);
});

test('what uses what, what dangles and what is circular', async () => {
  const paper = await planOf(
    lemma('a', '\\begin{equation}\\label{e}x\\end{equation}'),
    proof('This will be used in \\ref{b}. See \\ref{lost}.'),
    lemma('b'),
    proof('\\uses{c} By \\eqref{e}.'),
    lemma('c'),
    proof('By the previous lemma.'),
  );
  expect(statementsOf(paper).map(({ uses }) => uses)).toEqual([[], ['a', 'c'], ['b']]);
  expect([paper.dangling, paper.cycles]).toMatchObject([[{ label: 'lost' }], [{ labels: ['b', 'c'] }]]);
});

test('a proof that refers into another is shown that one too', async () => {
  const paper = await planOf(lemma('a'), proof('The trick.'), lemma('b'), proof('As in the proof of \\cref{a}.'));
  expect(paperText(paper)).not.toContain('The trick.');
  expect(portionText(paper, { keys: [paper.items[1].key] })).toMatch(/not under review.*The trick\..*# YOUR PART/s);
});

test('a Markdown paper', async () => {
  const text =
    '# Squares\n\n**Lemma 1.** It holds.\n\n*Proof.* So. ∎\n\n**Theorem 2.** All holds.\n\n*Proof.* By Lemma 1. ∎\n';
  const paper = await planPaper(written(text, 'paper.md'));
  expect(proofLines(paper)).toEqual({ 'Lemma 1': [5], 'Theorem 2': [9] });
  expect(statementsOf(paper)[1]).toMatchObject({ kind: 'theorem', uses: ['Lemma 1'] });
});

test.each([
  [
    '## Lemma 1\nX\n### Proof\nSo.\n\n**Claim 2.** Y\n\n*Proof.* So. ∎\n## Theorem 3\nZ\n### Proof\nSo.',
    { 'Lemma 1': [3], 'Claim 2': [8], 'Theorem 3': [11] },
  ],
  ['**Lemma 1.** X\n### Proof\nSo.\n\n**Lemma 2.** Y\n### Proof\nBy Lemma 1.', { 'Lemma 1': [2], 'Lemma 2': [6] }],
  ['## Main theorem\n**Theorem 1.** X\n\n*Proof.* So.', { 'Theorem 1': [4] }],
])('Markdown with headings: %j', async (text, expected) => {
  const paper = await planPaper(written(text, 'paper.md'));
  expect([proofLines(paper), paper.cycles]).toEqual([expected, []]);
});

test('a class outside the paper’s folder is passed over, and any other file there is refused', async () => {
  const shared = written('\\newcommand{\\secret}{hidden}', 'shared.cls').replace('.cls', '');
  const path = written(`\\documentclass{${shared}}\\begin{document}${lemma('a', '\\secret')}\\end{document}`);
  expect(await planPaper(path)).toMatchObject({ macros: '', unread: [expect.stringContaining('shared.cls')] });
  expect((await planPaper(path, { allowOutside: true })).macros).toContain('hidden');
  await expect(planOf(`\\input{${shared}.cls}`, lemma('a'))).rejects.toThrow('--allow-outside');
});

test.each([
  ['paper.pdf', '%PDF-1.4', /formulas are damaged.*source/],
  ['paper.tex', 'Only words.', /has no statement to referee/],
  ['paper.md', '# Notes\n\nOnly words.', /has no statement to referee/],
])('%s is refused with the cause', async (name, text, cause) => {
  expect(await belayHere('review', written(text, name), '--plan')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(cause),
  });
});

test('whatever the paper, each item goes to one referee and each word is shown', async () => {
  const leaf = fc.constantFrom(
    lemma('a', 'W'),
    lemma('b', 'W \\ref{a}'),
    proof('W \\ref{b}'),
    proof('W', '[Proof of \\ref{a}]'),
    'W',
    '\\begin{definition}W\\end{definition}',
    '\\section{Proof of \\ref{b}} W',
  );
  const wrapped = fc.tuple(fc.constantFrom('proof', 'theorem', 'remark'), fc.array(leaf, { maxLength: 3 }));
  const piece = fc.oneof(
    leaf,
    wrapped.map(([name, inner]) => `\\begin{${name}}W ${inner.join('\n')}\\end{${name}}`),
  );
  const path = written('');
  const isShown = async (pieces) => {
    let count = 0;
    writeFileSync(
      path,
      [lemma('first'), ...pieces].join('\n').replaceAll('W', () => `word${count++}x`),
    );
    const paper = await planPaper(path);
    const portions = dealtIntoPortions(paper, new Set());
    expect(portions.flat()).toEqual(paper.items);
    expect(new Set(paper.items.map(({ key }) => key)).size).toBe(paper.items.length);
    const parts = portions
      .map((items) => portionText(paper, { keys: items.map(({ key }) => key) }).split('# YOUR PART')[1])
      .join();
    const shown = paperText(paper) + parts;
    for (let word = 0; word < count; word++) expect(shown).toContain(`word${word}x`);
    for (const { start, end } of paper.items.flatMap(({ proofs }) => proofs))
      expect(parts).toContain(paper.body.text.slice(start, end).trim());
  };
  await fc.assert(fc.asyncProperty(fc.array(piece, { maxLength: 8 }), isShown), { seed: 16, numRuns: 300 });
});

describe.skipIf(lacksSharedData)('real papers', () => {
  async function pairsIn(name) {
    const paper = await planPaper(join(sharedData, 'papers', name));
    const at = ({ start }) =>
      Object.values(placeAt(paper.body, start))
        .join(':')
        .replace(/^.*\/|\.tex/g, '');
    const statements = statementsOf(paper).filter(({ kind }) => kind !== 'conjecture');
    // "at once": nothing but white space lies between the statement and its one proof.
    const isAtOnce = ({ end, proofs }) => proofs.length === 1 && !paper.body.text.slice(end, proofs[0].start).trim();
    return {
      atOnce: statements.filter(isAtOnce).length,
      elsewhere: Object.fromEntries(
        statements
          .filter((item) => item.proofs.length > 0 && !isAtOnce(item))
          .map((item) => [at(item), item.proofs.map(at).join(' ')]),
      ),
      unproved: statements
        .filter(({ proofs }) => proofs.length === 0)
        .map(at)
        .join(' '),
    };
  }

  test('are paired as their notes say', async () => {
    expect(await pairsIn('entropy-blueprint/print.tex')).toEqual({ atOnce: 43, elsewhere: {}, unproved: '' });
    expect(await pairsIn('matroid-sums/main.tex')).toEqual({ atOnce: 17, elsewhere: {}, unproved: '' });
    expect(await pairsIn('projective-space/projective/main.tex')).toEqual({
      atOnce: 14,
      elsewhere: {},
      unproved:
        'projective-space:62 horrock:4 horrock:86 line-bundles:33 pic:5 pic:59 pic:126 pic:132 pic:160 appendix:12 appendix:17 appendix:21 appendix:33',
    });
    expect(await pairsIn('clique-width/cwqo.lipics.tex')).toEqual({
      atOnce: 10,
      elsewhere: {
        'introduction:183': 'maintheorems:127',
        'introduction:202': 'maintheorems:153',
        'introduction:222': 'interpreting:219',
        'ramseyan:418': 'appendix:5',
        'ramseyan:589': 'appendix:19',
        'badpaths:243': 'badpaths:345 badpaths:458',
        'badpaths:392': 'appendix:68',
        'maintheorems:96': 'appendix:140',
        'maintheorems:173': 'appendix:182',
        'interpreting:91': 'appendix:202',
        'interpreting:141': 'interpreting:148 appendix:268',
        'interpreting:211': 'appendix:412',
      },
      unproved: 'ramseyan:111 ramseyan:430 maintheorems:83 appendix:311',
    });
  });
});
