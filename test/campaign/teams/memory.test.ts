import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { CONTEXT_CHARACTERS } from '../../../src/campaign/teams/memory.ts';
import { teamVerdict } from '../../../src/campaign/teams/verdict.ts';
import { recall } from '../../../src/orchestrator/recall.ts';
import { openWriter } from '../../../src/store/writer.ts';
import { briefing, concluding, root, solversIn, turn, turnIn } from './players.ts';
import { teamRun } from './run.ts';

const lemmas = (text, rows) =>
  turn(text, ...rows.map((row) => [{ kind: 'lemma' }, ...row]), [{ kind: 'verdict', outcome: 'partial' }, 'REPORT']);
const solver = (text) =>
  lemmas(text, [[turnIn(text) === 'S1-2' ? 'The Möbius sums cancel.' : 'A routine bound.', 'x '.repeat(2000)]]);
const until = (ending) => (text) => (solversIn(text).length > 0 ? briefing(text) : ending(text));

test("R's request does not grow, and recall lets it cite what it no longer holds", async () => {
  const ending = (text) =>
    text.includes('not accepted') && !text.includes('RUN 1')
      ? '<tool name="recall">mobius cancelling</tool>'
      : concluding(text, 'S1-2.1');
  const run = await teamRun('memory', {
    team: 'agents = 2\nrounds = 25',
    script: { solver, 'memory-root': until(ending) },
  });
  const size = (name) => run.requestsAt(name)[0].length;
  expect(size('R-25')).toBeLessThan(size('R-3') + 200);
  expect(size('S1-25')).toBeLessThan(size('S1-4') + 200);
  const [first, second, third] = run.requestsAt('R-26');
  expect(first).toContain('NOTES');
  expect(first).not.toContain('Möbius');
  expect(second).toContain('cites S1-2.1');
  expect(third).toContain('The Möbius sums cancel.');
  expect(teamVerdict(run.state).outcome).toBe('proved');
  expect(run.broken()).toEqual(['support-checked']);
});

test.each([
  ['long steps', 5, 30_000],
  ['many steps', 600, 300],
])('a round of %s is cut to fit, and every verdict is kept', async (_name, count, length) => {
  const wordy = (text) => lemmas(text, Array(count).fill(['A bound.', 'x'.repeat(length)]));
  const run = await teamRun('memory', { team: 'agents = 3\nrounds = 1', script: { solver: wordy } });
  const [request] = run.requestsAt('R-2');
  expect(request.length).toBeLessThan(CONTEXT_CHARACTERS);
  expect(request.match(/REPORT/g)).toHaveLength(3);
  expect(request).toContain('Shortened');
});

test('any query is data, and the index is rebuilt from the log', async () => {
  const run = await teamRun('memory', {
    team: 'agents = 2\nrounds = 3',
    script: { solver, 'memory-root': until(root) },
  });
  const writer = openWriter(run.dir);
  onTestFinished(() => writer.close());
  writer.rebuildTables();
  const found = (query) => recall(writer, query).stepIds ?? [];
  expect(found('Möbius')).toEqual(['S1-2.1']);
  expect(found('S2-1.1, R-1.1 and S9-9.9')).toEqual(['S2-1.1', 'R-1.1']);
  expect(found('routine NOT Möbius')).toContain('S1-2.1');
  expect(found('Möb*')).toEqual([]);
  expect(found('"Möbius\'); DROP TABLE events; --')).toEqual(['S1-2.1']);
  const syntax = fc
    .array(fc.constantFrom(...'"()*:^-{}\0 ', 'NEAR', 'AND', 'id:', 'bound', 'x'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.oneof(syntax, fc.string({ unit: 'binary' })), (query) => recall(writer, query).text.length < 7000),
    { seed: 11 },
  );
});
