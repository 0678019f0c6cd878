import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { END, proof } from '../support/replies.ts';
import { problemsNamed, sweepOf } from './support.ts';

test('a member answers questions in a pause, keeps its problem, and lends its result', async () => {
  const prover = (text) => (text.includes('S02') ? proof('By S02.', { uses: 'S02' }) : undefined);
  const { belay, sweep, dir, asked } = await sweepOf(['a', 'b'], {
    script: { prover, colleague: `It stands.\n${END}` },
  });
  const { budget } = (await sweep()).json;
  const [a, b] = [join(dir, 'a'), join(dir, 'b')];
  await belay('pause', dir);
  expect((await belay('ask', a, 'How is it?', '--json')).json.answer).toBe('It stands.');
  expect((await belay('status', dir, '--json')).json.budget.spentUsd).toBeGreaterThan(budget.spentUsd);
  await belay('budget', dir, '0.2');
  expect([(await belay('ask', a, 'And now?')).exitCode, asked('colleague').length]).toEqual([3, 1]);

  expect(await belay('amend', a, 'root', '--draft')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('under a new id'),
  });

  const later = await belay('prove', 'statement.md', '--from', dir, '--dir', 'later', '--json');
  expect(later.json.status).toBe('frozen');
  expect(asked('verifier').at(-1).text).toMatch(/### S02\n[\s\S]*claim about <b>/);
  await belay('challenge', b, 'I01', 'It fails at 3.');
  const { gates } = (await belay('status', 'later', '--json')).json;
  expect(gates.map(({ kind }) => kind)).toEqual(['retraction']);
}, 120_000);

test('an inbox that cannot be read is told of, and stops no member', async () => {
  const { sweep, dir, write } = await sweepOf(['a', 'b']);
  await sweep();
  const [a, b] = [join(dir, 'a', 'inbox'), join(dir, 'b', 'inbox')];
  rmSync(a, { recursive: true, force: true });
  writeFileSync(a, 'A plain file.');
  mkdirSync(b, { recursive: true });
  symlinkSync('loop', join(b, 'loop'));
  write('p.jsonl', problemsNamed('a', 'b', 'c'));
  const { json, stderr } = await sweep();
  expect(stderr).toMatch(/a: inbox was not taken/);
  expect(json.problems.map(({ status }) => status)).toEqual(['frozen', 'frozen', 'frozen']);
}, 120_000);
