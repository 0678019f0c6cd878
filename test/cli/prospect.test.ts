import { expect, test } from 'vitest';
import { workspace } from '../support/belay.ts';
import { reply, step, verdict } from '../support/replies.ts';

const problem = (id, title, quote) =>
  step({ id, kind: 'idea', part: 'problem' }, { title, quote, statement: `${title} holds.`, argument: 'Little.' });
const ranking = (id, about, fit) =>
  step({ id, kind: 'idea', part: 'ranking', about, fit }, { statement: `It is a ${fit} fit.` });

test('prospect ranks the problems that papers really pose, and makes campaigns of those chosen', async () => {
  const prospector = (text) => {
    if (text.includes('zeta')) return reply(problem(1, 'Zeros', 'Where are the zeros of zeta?'), verdict('found'));
    return reply(
      problem(1, 'Sums', text.includes('not accepted') ? 'Is every sum small?' : 'An invented question?'),
      verdict('found'),
    );
  };
  const { belay, write, server } = await workspace({
    script: { prospector, portfolio: reply(ranking(1, 'Q2', 'good'), ranking(2, 'Q1', 'poor')) },
  });
  write('a.md', 'We ask: Where are the zeros of zeta?');
  write('b.tex', '\\documentclass{article}\\begin{document}Is every sum small?\\end{document}');
  const { json } = await belay('prospect', 'a.md', 'b.tex', '--json');
  expect(json.problems.map(({ title, fit, quote }) => [title, fit, quote])).toEqual([
    ['Sums', 'good', 'Is every sum small?'],
    ['Zeros', 'poor', 'Where are the zeros of zeta?'],
  ]);
  expect((await belay('prospect', 'a.md', 'b.tex', '--start', '7')).exitCode).toBe(2);
  await belay('prospect', 'a.md', 'b.tex', '--start', '1');
  expect(server.requests).toHaveLength(4);
  expect((await belay()).stdout).toContain(
    'campaigns/C001-sums: stopped, open, 0 frozen, GREEN $0.00 of $50.00, 0 gates open',
  );
  expect((await belay('sweep', json.dir, '--json')).json.problems).toMatchObject([
    { id: '1-sums', status: 'frozen', answer: 'Sums holds.' },
    { id: '2-zeros', status: 'frozen' },
  ]);
});
