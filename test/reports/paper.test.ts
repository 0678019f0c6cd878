import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ownProof } from '../../src/orchestrator/own-proof.ts';
import { compileTex } from '../../src/reports/paper/compile.ts';
import { paperDocument } from '../../src/reports/paper/index.ts';
import { sourceOf, typeset } from '../../src/reports/paper/typeset.ts';
import { belayHere } from '../support/belay-here.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { lacks } from '../support/needs.ts';
import { proof, reply, step, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import { eventfulCampaign } from './campaigns.ts';

const textOf = (pdf) => execFileSync('pdftotext', ['-', '-'], { input: pdf }).toString().replace(/\s+/g, ' ');

/** Two rungs and a weakening are frozen, and the conjecture resists. */
async function stalledCampaign() {
  const prover = (_text, { identity }) =>
    identity.includes('/root-')
      ? reply(verdict('no-progress', 'The squares are missed.'))
      : proof('As $\\N \\ni n$, 100% & done.');
  const campaign = scriptedCampaign({
    script: { prover },
    macros: '\\newcommand{\\N}{\\mathbb{N}}',
    settings: '[budget]\nusd = 500',
  });
  await campaign.climb();
  for (let turn = 0; turn < 8 && !campaign.gate('lift'); turn++) {
    const [gate] = campaign.state.gates.open();
    const choice = gate.kind === 'read-through' ? 'weaken' : (gate.recommended ?? gate.choices[0].id);
    await campaign.answer(gate.kind, choice);
  }
  return campaign;
}

describe('the paper', { timeout: 120_000 }, () => {
  it('calls the conjecture proved only after the signature, and shows only certified text', async () => {
    const campaign = await eventfulCampaign();
    const before = sourceOf(paperDocument(campaign.state));
    expect(before).not.toContain('conjecture is proved');
    expect(before).not.toContain('FLAW');
    expect(before).toContain('$\\frac{1}{n} > 0$');
    expect(before.match(/^This does not establish/gm)).toHaveLength(2);
    expect(before.match(/5 clean passes by 1 model family/g)).toHaveLength(3);
    await campaign.answer('sign-off', 'waive', 'No second model is at hand');
    expect(sourceOf(paperDocument(campaign.state))).toMatch(/conjecture is proved.*No second model is at hand/);
  });

  it.skipIf(lacks('pdflatex', 'pdftotext'))(
    'is a barrier note that compiles when the conjecture survives',
    async () => {
      const document = paperDocument((await stalledCampaign()).state);
      const { source, pdf } = await typeset(document);
      expect(source).toBe(sourceOf(document));
      expect(source).toContain('\\newcommand{\\N}{\\mathbb{N}}');
      const text = textOf(pdf);
      for (const words of [
        'The conjecture is open',
        'The squares are missed',
        'Primes resist',
        'It needs a factor',
        'nor the case of primes',
        '100% & done',
        'Who contributed what',
      ])
        expect(text).toContain(words);
      expect(text.match(/This does not establish/g)).toHaveLength(3);
    },
  );

  it.skipIf(lacks('pdflatex', 'pdftotext'))('gives up only the formula or the macros that TeX rejects', async () => {
    const body = (set) => [set('Good $a^2$.'), set('Bad $x^1^2$.'), set('Also $\\vec v$.')].join('\n\n');
    const { source, pdf } = await typeset({ macros: '\\newcommand{\\vec}[1]{\\mathbf{#1}}', body });
    expect(source).toContain('Good $a^2$');
    expect(textOf(pdf)).toContain('Bad $x^1^2$');
    expect(textOf((await typeset({ macros: '\\undefinedthing', body })).pdf)).toContain(
      'Macros that could not be loaded',
    );
  });
});

describe.skipIf(lacks('pdflatex', 'pdftotext', 'bibtex'))('LaTeX to paste', () => {
  it('is ordinary amsthm with results first, scripts in an appendix, and no hint', async () => {
    const computed = (text) =>
      text.includes('RAN')
        ? reply(
            step(
              { id: 1, kind: 'computation', run: 1 },
              { statement: 'By I01 and S01, it holds.', argument: '- one\n- two' },
            ),
            verdict('complete'),
          )
        : '<tool name="python"># SCRIPT</tool>';
    const campaign = scriptedCampaign({
      script: { prover: (text, { nth }) => (nth > 1 ? computed(text) : undefined) },
      runTool: async () => ({ ok: true, text: 'RAN' }),
    });
    await campaign.send({ type: 'add-source', asCard: true, document: { name: 'Weil & Co, 1948', text: 'A bound.' } });
    await campaign.send({ type: 'hint', text: 'PRIVATE' });
    await campaign.climb();
    const out = join(scratch(), 'paper.tex');
    await belayHere('export', campaign.dir, '--format', 'tex', '--out', out);
    const source = readFileSync(out, 'utf8');
    expect(source).toMatch(/\\section\{Results\}[\s\S]*\\begin\{theorem\}\[I01\]\\label\{I01\}[\s\S]*\\begin\{proof\}/);
    expect(source).toMatch(/By Theorem~\\ref\{I01\} and \\cite\{S01\}[\s\S]*\\appendix[\s\S]*SCRIPT/);
    expect(source).not.toMatch(/\\belay|\{belay|% piece|PRIVATE/);
    expect(textOf((await compileTex(source)).pdf)).toMatch(/By Theorem 1 and \[1\], it holds/);

    await belayHere('export', campaign.dir, '--format', 'tex', '--statement', 'i02', '--out', out);
    const paper = String.raw`\documentclass{amsart}\usepackage{amssymb}\newtheorem{theorem}{Theorem}\begin{document}\input{paper}\bibliographystyle{plain}\bibliography{paper}\end{document}`;
    writeFileSync(join(dirname(out), 'mine.tex'), paper);
    for (const program of ['pdflatex', 'bibtex', 'pdflatex', 'pdflatex'])
      execFileSync(program, ['mine'], { cwd: dirname(out) });
    expect(textOf(readFileSync(join(dirname(out), 'mine.pdf')))).toMatch(
      /By Theorem 1 and \[1\], it holds.*Weil & Co, 1948/,
    );
  });

  it('compiles when a proof brings its own packages and bibliography', async () => {
    const own = String.raw`\documentclass{article}\usepackage{tikz-cd}\begin{document}By \cite[Thm 2]{w}, \begin{equation}\label{e}a=\unheard b\end{equation} and \eqref{e}.
\begin{thebibliography}{9}\bibitem{w} A. Weil.\end{thebibliography}\end{document}`;
    const campaign = scriptedCampaign({ mode: 'verify', prepare: ownProof(own, [], { works: { w: 'A. Weil.' } }) });
    await campaign.run();
    const { source, pdf } = await typeset(paperDocument(campaign.state));
    expect(source).toContain(String.raw`\eqref{e}`);
    expect(textOf(pdf)).toMatch(/conditional.*By \[1, Thm 2\].*and \(1\)/);
  });

  it('leaves no reference unresolved, and none leads into another proof or to a formula with no number', async () => {
    const macros = String.raw`\newcommand{\eq}[1]{\eqref{#1}}
\newcommand{\see}[1]{see \eq{#1}}
\newcommand{\Weil}{\cite{lost}}`;
    const first = String.raw`First \begin{equation}\label{e}a\end{equation} \begin{align}b\label{own}\end{align} \[c\label{bare}\]`;
    const uses = String.raw`A \eqref{e}, B \see{own}, C \eqref{bare}, D \eq{none}, E \Weil, F \Cref{e,own}, G $x\overset{\ref{no}}=y$, H \citep{w,lost}, \cite[p.~2]{w}.`;
    const second = String.raw`Second \begin{equation}\label{e}d\end{equation} $$f\tag{T}\label{t}$$ J \eqref{e}, K \eqref{own}, L \eqref{t}, by Lemma I01.`;
    const body = (set) =>
      [
        String.raw`\begin{theorem}\label{I01}It holds.\end{theorem}`,
        ...[set(first, 'P1'), set(uses, 'P1'), set(second, 'P2'), set('```\nx = I01 + 1\n```', 'P2')],
        String.raw`\begin{thebibliography}{9}\bibitem{w} Weil.\end{thebibliography}`,
      ].join('\n\n');
    const text = textOf((await typeset({ macros, labels: ['I01'], works: new Map([['w', 'Weil.']]), body })).pdf);
    expect(text).not.toContain('?');
    expect(text).toContain('A (1), B see (2), C (bare), D (none), E [lost], F [e, own]');
    expect(text).toContain('H [w, lost], [1, p. 2]');
    expect(text).toContain('J (3), K (own), L (T), by Theorem 1. x = I01 + 1');
  });
});
