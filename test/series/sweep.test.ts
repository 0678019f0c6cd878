import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folderFor } from '../../src/series/sweep/problems.ts';
import { BELAY, settingsFor, TEST_KEY } from '../support/belay.ts';
import { counterexample, proof, reply, SOUND, step } from '../support/replies.ts';
import { openTerminal } from '../support/terminal.ts';
import { about, jsonLines, NO_PROGRESS, PARTIAL, problemsNamed, sweepOf } from './support.ts';

const statuses = ({ json }) => json.problems.map(({ status }) => status);
const PATIENT = { timeout: 60_000, interval: 200 };

test('files and JSON Lines make one table, only the problem reaches a model, and nothing is bought twice', async () => {
  const script = {
    refuter: (text) => (about(text) === 'false' ? counterexample : undefined),
    prover: (text) => (about(text) === 'false' ? NO_PROGRESS : undefined),
  };
  const { sweep, write, server, dir, belay } = await sweepOf([], { script });
  const marked = { id: '../SECRET id', problem: 'It holds.', answer: 'SECRET', solution: 'SECRET' };
  write('p.jsonl', `${jsonLines(marked, marked)}\n\n${problemsNamed('false')}\n`);
  const { exitCode, json } = await sweep('statement.md');
  expect([exitCode, json.dir]).toEqual([0, dir]);
  expect(json.problems).toMatchObject([
    { id: '../SECRET id', status: 'frozen', outcome: 'open', answer: 'It holds.', frozen: 1, calls: 7 },
    { id: 'false', dir: join(dir, 'false'), status: 'refuted', outcome: 'open', frozen: 1 },
    { id: 'statement', status: 'frozen', answer: expect.stringContaining('the claim holds') },
  ]);
  expect(json.problems.reduce((sum, { costUsd }) => sum + costUsd, 0)).toBeCloseTo(server.billUsd(), 8);
  expect(json.budget.spentUsd).toBeCloseTo(server.billUsd(), 8);
  expect(JSON.stringify(server.requests.map(({ body }) => body))).not.toContain('SECRET');
  for (const member of json.problems) expect((await belay('audit', member.dir)).exitCode).toBe(0);

  const bought = server.requests.length;
  write('p.jsonl', problemsNamed('false', 'later'));
  expect(statuses(await sweep())).toEqual(['frozen', 'refuted', 'frozen', 'frozen']);
  expect(server.requests).toHaveLength(bought + 7);
  write('p.jsonl', jsonLines({ id: 'later', problem: 'Something else.' }));
  expect(await sweep()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('another problem with the id') });
});

test("a question's row gives its answer, and a conditional one its assumptions", async () => {
  const prover = (text) =>
    text.includes('Find all')
      ? reply(step({ id: 1, kind: 'verdict', outcome: 'complete' }, { statement: 'Only $n = 3$.', argument: 'Count.' }))
      : proof('It holds by [MEMORY: Baker 1966, on linear forms].');
  const { sweep, write, belay, dir } = await sweepOf([], { script: { prover } });
  write('p.jsonl', jsonLines({ id: 'find', problem: 'Find all $n$ that fit.' }, { id: 'if', problem: 'It holds.' }));
  expect((await sweep()).json.problems).toMatchObject([
    { status: 'frozen', answer: 'Only $n = 3$.', assumptions: [] },
    { status: 'conditional', frozen: 0, assumptions: [expect.stringContaining('Baker')] },
  ]);
  expect((await belay('status', dir)).stdout).toMatch(/^if .* Assuming .*Baker/m);
});

test('nothing is called proved until the person signs it', async () => {
  const { sweep, belay, dir } = await sweepOf(['a', 'b']);
  await sweep();
  expect((await belay('status', dir)).stdout).not.toMatch(/proved/i);
  const [gate] = (await belay('status', join(dir, 'a'), '--json')).json.gates;
  expect(gate.kind).toBe('sign-off');
  await belay('answer', join(dir, 'a'), gate.id, 'waive', '--note', 'I read it.');
  expect((await belay('status', dir)).stdout).toMatch(/^a +proved, signed .*\nb +frozen, to sign /m);
  expect((await belay('audit', join(dir, 'a'))).exitCode).toBe(0);
});

test('every problem gets one attempt before any gets more, and more goes only where there was progress', async () => {
  const seen = new Set();
  const prover = (text) => {
    const isFirst = !seen.has(about(text));
    seen.add(about(text));
    if (isFirst) return { partial: PARTIAL, barren: NO_PROGRESS }[about(text)];
  };
  const ids = ['barren', 'partial', 'easy', 'last'];
  const { sweep, asked, belay, dir, write, server } = await sweepOf(ids, { script: { prover } });
  // One call at a time, so that the first problem is ready for more long before the last has begun.
  write('belay.toml', settingsFor(server.url).replace('api_key_env', 'max_concurrent = 1\napi_key_env'));
  const result = await sweep();
  expect([result.exitCode, statuses(result)]).toEqual([0, ['rejected', 'frozen', 'frozen', 'frozen']]);
  const order = asked('prover').map(({ text }) => about(text));
  expect(order.slice(0, 4)).toEqual(ids);
  expect(order.slice(4)).not.toContain('barren');

  await belay('hint', join(dir, 'barren'), 'Try induction.', '--for', 'I01');
  expect(statuses(await sweep())).toEqual(['frozen', 'frozen', 'frozen', 'frozen']);
});

test('problems that keep making progress take turns when the money holds only one at a time', async () => {
  let lacked = 0;
  const prover = (text) =>
    /## STATEMENT\s+The claim about/.test(text) ? PARTIAL.replace('The odd case', `Case ${++lacked}`) : undefined;
  const roles = '[roles.default]\nmodel = "claude-opus-5-6"\nmax_tokens = 2000\n[roles.refuter]\nmax_tokens = 128000';
  const settings = `[budget]\nusd = 5\n[strategy]\nwaves = 5\n${roles}`;
  const { sweep, asked } = await sweepOf(['a', 'b'], { script: { prover }, settings });
  const { json } = await sweep();
  expect(
    asked('prover')
      .map(({ text }) => about(text))
      .join(''),
  ).toMatch(/^aba+b+a+b+/);
  for (const { frozen } of json.problems) expect(frozen).toBeGreaterThan(2);
});

test('relay prompts appear with each member, and running it again takes up the replies', async () => {
  const { sweep, write, dir } = await sweepOf(['a', 'b']);
  write('belay.toml', '[budget]\nusd = 0\n[providers.main]\nkind = "relay"\n[literature]\nenabled = false');
  const exits = [];
  for (let round = 0; round < 3; round++) {
    exits.push((await sweep()).exitCode);
    // Without --config, the sweep keeps the settings that it was made with.
    write('belay.toml', '');
    for (const relay of ['a', 'b'].map((id) => join(dir, id, 'relay')))
      for (const name of readdirSync(relay).filter((file) => file.endsWith('.prompt.md'))) {
        const prompt = readFileSync(join(relay, name), 'utf8');
        const answer = SOUND[/^ROLE: (\S+)/m.exec(prompt)[1]](prompt);
        writeFileSync(
          join(relay, name.replace('prompt', 'reply')),
          answer.replace('Every step', `In ${name}, every step`),
        );
      }
  }
  expect(exits).toEqual([3, 3, 0]);
});

test('detached, it waits for money, says so once, goes on when the cap is raised, and stops', async () => {
  const settings = '[budget]\nusd = 0.5\n[notify]\ncommand = "cat >> $NOTICES"';
  const { belay, dir, cwd, server, write } = await sweepOf(['a', 'b', 'c'], { settings });
  const notices = join(cwd, 'notices');
  write('belay.toml', readFileSync(join(cwd, 'belay.toml'), 'utf8').replace('$NOTICES', notices));
  write('notices', '');
  expect((await belay('sweep', 'p.jsonl', '--dir', dir, '--detach')).exitCode).toBe(0);
  const status = async () => (await belay('status', dir, '--json')).json;
  await expect.poll(() => readFileSync(notices, 'utf8'), PATIENT).toContain('belay budget');
  expect(await status()).toMatchObject({ orchestrator: 'running', calls: 0 });
  expect((await belay('sweep', 'p.jsonl', '--dir', dir)).stderr).toContain('already runs');

  await belay('pause', dir);
  await belay('budget', dir, '200');
  expect((await status()).nextAction).toContain('belay resume');
  expect(server.requests).toEqual([]);
  await belay('resume', dir);
  await expect.poll(async () => statuses({ json: await status() }), PATIENT).toEqual(['frozen', 'frozen', 'frozen']);
  expect((await belay('list')).stdout).toContain('sweep of 3, running, 0 pending');
  expect((await belay('stop', dir)).exitCode).toBe(0);
  expect(await status()).toMatchObject({ orchestrator: 'stopped', budget: { capUsd: 200, reservedUsd: 0 } });
});

test('a member that cannot be read costs the others nothing', async () => {
  const { sweep, dir, belay } = await sweepOf(['a', 'b'], { settings: '[budget]\nusd = 0' });
  await sweep();
  writeFileSync(join(dir, 'b', 'campaign.db'), 'not a database');
  await belay('budget', dir, '100');
  const { exitCode, json } = await belay('run', dir, '--json');
  expect([exitCode, statuses({ json })]).toEqual([3, ['frozen', 'pending']]);
  expect(json.nextAction).toContain('cannot be opened');
});

test('the table opens any member, and comes back', async () => {
  const { sweep, dir, write } = await sweepOf([]);
  write('p.jsonl', jsonLines({ id: 'first', problem: '$x^2 \\ge 0$.' }, { id: 'second\x1b[2J', problem: 'So.' }));
  await sweep();
  const terminal = openTerminal(BELAY, ['attach', dir], { env: { TEST_KEY } });
  try {
    await terminal.sees(/2 need you[\s\S]*first +frozen, to sign +1 +7 +\$0\.\d+ +x² ≥ 0\./);
    await terminal.press('j', 'Enter');
    await terminal.sees(/second[\s\S]*Sign that the conjecture is proved/);
    await terminal.press('q');
    await terminal.sees('2 of 2');
    await terminal.press('q');
    expect((await terminal.exited).exitCode).toBe(0);
  } finally {
    if (!terminal.isOver) terminal.pty.kill();
  }
});

describe('bad input gets exit 2 and one line, and nothing is made', () => {
  test.each([
    ['{"id": "a", "problem": "So."}\n{"id": "b"}', /line 2: its "problem" is missing/],
    ['{"problem": "So."}', /line 1: its "id" is missing/],
    ['[{"id": "a", "problem": "So."}]', /line 1: it is not one JSON object/],
    ['{"id": 1, "problem": "So."}\n{"id": "1", "problem": "Not so."}', /line 1 and .*line 2 are different problems/],
    ['\n', /holds no problem/],
  ])('%j', async (text, message) => {
    const { sweep, write, dir } = await sweepOf([]);
    write('p.jsonl', text);
    const { exitCode, stderr } = await sweep();
    expect([exitCode, stderr.split('\n').length, existsSync(dir)]).toEqual([2, 1, false]);
    expect(stderr).toMatch(message);
  });

  test('a folder that holds something else', async () => {
    const { sweep, dir } = await sweepOf(['a']);
    mkdirSync(join(dir, 'papers'), { recursive: true });
    expect([(await sweep()).exitCode, readdirSync(dir)]).toEqual([2, ['papers']]);
  });
});

test('different ids get different folders, each a plain name whatever the case', () => {
  const id = fc.oneof(fc.string({ minLength: 1, unit: 'grapheme' }), fc.stringMatching(/^[aA./-]{1,3}$/));
  fc.assert(
    fc.property(fc.uniqueArray(id), (ids) => {
      const folders = ids.map(folderFor);
      expect(new Set(folders).size).toBe(ids.length);
      for (const folder of folders) expect(folder).toMatch(/^[a-z0-9][a-z0-9_.-]{0,59}$/);
    }),
    { seed: 15 },
  );
});
