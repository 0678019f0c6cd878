import { join } from 'node:path';
import { expect, test } from 'vitest';
import { belayHere } from '../support/belay-here.ts';
import { clean, defects, objection, ruling } from '../support/replies.ts';
import { objectingTo, paperWorkspace, WRONG } from './support.ts';

const tex = String.raw;
const APPENDIX = tex`\appendix\section{Details}\label{s}So. \subsection{More} Nine is even. \section{Other} Ten is odd.`;
const RESTATED = tex`Ten is odd. \begin{theorem*}[Restatement of \cref{t:main}]Nine is even.\end{theorem*}`;

test.each([
  ['So.', RESTATED, 'Nine is even', 'major'],
  ['So.', RESTATED, 'Ten is odd', 'passed'],
  [tex`See \cref{s}.`, APPENDIX, 'Nine is even', 'major'],
  [tex`See Appendix~\ref{s}.`, APPENDIX, 'Ten is odd', 'passed'],
  ['See the appendix.', APPENDIX, 'Nine is even', 'major'],
  ['So.', APPENDIX, 'Nine is even', 'passed'],
])('with the proof "%s" and then %s, a finding at "%s" leaves the theorem %s', async (proof, after, quote, status) => {
  const { review, edit, roles, dir, violations } = await paperWorkspace({ script: { verifier: objectingTo(quote) } });
  edit('main.tex', 'Combine', `${proof} Combine`);
  edit('main.tex', '\\begin{thebibliography}', `${after}\n\\begin{thebibliography}`);
  expect((await review()).statuses['t:main']).toBe(status);
  roles.verifier = clean;
  edit('main.tex', 'Ten is odd.', 'Ten is odd. Indeed.');
  const { json, statuses } = await review();
  const findings = json.statements.flatMap((one) => one.findings);
  expect([statuses['t:main'], findings.length, json.gone]).toEqual([status, 1, []]);
  await belayHere('dismiss', dir, findings[0].id, 'It is meant.');
  expect((await review()).statuses['t:main']).toBe('passed');
  expect(await violations()).toEqual([]);
});

test.each([
  [WRONG, 'upheld', 'major'],
  [WRONG, 'overruled', 'passed'],
  ['words from elsewhere', 'upheld', 'major'],
])('an objection at "%s" outlasts edits before Triage, and is %s', async (quote, outcome, status) => {
  const { review, edit, roles, violations } = await paperWorkspace({
    script: { verifier: defects(objection('B', quote)), triage: 'No ruling.' },
  });
  expect((await review()).statuses['l:square']).toBe('pending');
  roles.verifier = clean;
  edit('parts/lemmas.tex', 'as wanted', 'as hoped');
  expect((await review()).statuses['l:square']).toBe('pending');
  roles.triage = (text) => ruling(text, outcome);
  edit('parts/lemmas.tex', 'as hoped', 'as claimed');
  expect((await review()).statuses['l:square']).toBe(status);
  expect(await violations()).toEqual([]);
});

test('a Markdown statement is named once, and answers for its appendix', async () => {
  const { reviewOf, write, cwd } = await paperWorkspace({ script: { verifier: objectingTo('Nine is even') } });
  write('paper.md', '**Lemma 2.** It holds.\n\n*Proof.* See Appendix A. ∎\n\n# Appendix A\n\nNine is even.\n');
  expect((await reviewOf(join(cwd, 'paper.md'))).stdout).toMatch(/: major: Lemma 2$/m);
});

test('an objection that its referee files after the edit falls on the new text', async () => {
  const { review, edit, roles, dir, violations } = await paperWorkspace({ script: { verifier: '' } });
  await review();
  roles.verifier = clean;
  edit('parts/lemmas.tex', 'as wanted', 'as hoped');
  expect((await review()).statuses['l:square']).toBe('pending');
  roles.verifier = objectingTo(WRONG);
  const [gate] = (await belayHere('status', dir, '--json')).json.gates;
  expect((await belayHere('answer', dir, gate.id, 'retry')).stderr).toBe('');
  expect((await review()).statuses['l:square']).toBe('major');
  expect(await violations()).toEqual([]);
});
