import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { extract } from 'tar';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/paths.ts';
import { openPurse } from '../../src/store/purse.ts';
import { BELAY, TEST_KEY, workspace } from '../support/belay.ts';
import { clean } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import { barrier, jsonLines, NO_PROGRESS, sweepOf } from './support.ts';

/** A pass costs a little over $0.20, so a round costs a little over $1. */
const capped = (usd) => `[budget]\nusd = ${usd}\n[roles.verifier]\nmax_tokens = 10000`;
const DEAR = { text: clean, fullOutput: true };
const graded = (count) =>
  jsonLines(...Array.from({ length: count }, (_, n) => ({ problem: 'Show it.', proof: `Proof ${n}.`, correct: true })));

async function evalOf(count, usd, verifier = DEAR) {
  const space = await workspace({ settings: capped(usd), script: { verifier } });
  space.write('g.jsonl', graded(count));
  const args = ['eval', 'g.jsonl', '--dir', space.dir, '--json'];
  const members = async () => (await space.belay('status', space.dir, '--json')).json.problems.map(({ dir }) => dir);
  return { ...space, args, members, evaluate: () => space.belay(...args) };
}

test('short money finishes some members rather than half of each, and a dozen raise no warning', async () => {
  const { evaluate, server, belay, dir } = await evalOf(12, 3.6);
  const { exitCode, json, stderr } = await evaluate();
  expect([exitCode, json.trials.filter(({ ending }) => ending === 'frozen').length]).toEqual([3, 3]);
  expect(server.billUsd()).toBeLessThanOrEqual(3.6);
  await belay('budget', dir, '50');
  const after = await evaluate();
  expect([after.exitCode, server.requests.length]).toEqual([0, 60]);
  expect(stderr + after.stderr).not.toContain('Warning');
});

test('after a crash, members that are run by hand, all at once and beside the series, share what is left', async () => {
  const [reached, killed] = [barrier(), barrier()];
  const verifier = async () => {
    reached.open();
    await killed.opened;
    return DEAR;
  };
  const { args, cwd, members, belay, evaluate, server, dir } = await evalOf(4, 2.5, verifier);
  const series = execa(BELAY, args, { cwd, env: { TEST_KEY }, reject: false });
  await reached.opened;
  series.kill('SIGKILL');
  await series;
  killed.open();
  const dirs = await members();
  await Promise.all([...dirs.map((member) => belay('run', member)), evaluate()]);
  // A member's own cap cannot buy it more than the series has.
  await belay('budget', dirs[3], '100');
  await belay('run', dirs[3]);
  expect(server.billUsd()).toBeGreaterThan(1.5);
  expect(server.billUsd()).toBeLessThanOrEqual(2.5);
  const { budget, problems } = (await belay('status', dir, '--json')).json;
  expect(budget.spentUsd + budget.reservedUsd).toBeLessThanOrEqual(2.5);
  expect(budget.spentUsd).toBeGreaterThanOrEqual(server.billUsd() - 1e-9);
  expect(budget.spentUsd).toBeCloseTo(
    problems.reduce((sum, { costUsd }) => sum + costUsd, 0),
    8,
  );
});

test('a member that is moved or copied out asks before it spends, and a deleted one stays paid for', async () => {
  const { evaluate, members, belay, server, cwd } = await evalOf(4, 1.2);
  await evaluate();
  const [finished, , copied, moved] = await members();
  cpSync(copied, join(cwd, 'copied'), { recursive: true });
  renameSync(moved, join(cwd, 'moved'));
  rmSync(finished, { recursive: true });
  for (const name of ['copied', 'moved'])
    expect((await belay('run', name, '--json')).json.gates).toMatchObject([{ kind: 'budget' }]);
  await evaluate();
  expect(server.billUsd()).toBeGreaterThan(1);
  expect(server.billUsd()).toBeLessThanOrEqual(1.2);
});

test('a purse that is put back from an older copy catches up with the logs', async () => {
  const { evaluate, server, dir, cwd, belay } = await evalOf(3, 0);
  await evaluate();
  cpSync(join(dir, 'series.db'), join(cwd, 'old.db'));
  for (const round of [1, 2]) {
    await belay('budget', dir, '1.2');
    await evaluate();
    expect(server.requests, `round ${round}`).toHaveLength(5);
    cpSync(join(cwd, 'old.db'), join(dir, 'series.db'));
  }
});

test('a series from before there was a purse resumes, with what it had spent counted', async () => {
  const { evaluate, dir, server, write, cwd } = await evalOf(3, 2.5);
  mkdirSync(dir);
  // Three proofs under a cap of $1.50: one frozen, one in mid-round, and one not begun.
  await extract({ file: join(packageRoot, 'test/fixtures/series-without-purse.tar.gz'), cwd: dir });
  const { json } = await evaluate();
  expect(json.trials.map(({ ending }) => ending)).toEqual(['frozen', 'frozen', 'waiting']);
  expect(json.costUsd).toBeLessThanOrEqual(2.5);
  expect(server.billUsd()).toBeLessThan(1.2);
  write('belay.toml', readFileSync(join(cwd, 'belay.toml'), 'utf8').replace('usd = 2.5', 'usd = 10'));
  const after = await evaluate();
  // The proof that was in mid-round starts again under today's rules, and its two old passes stay paid for.
  expect([after.exitCode, after.json.trials.map(({ calls }) => calls)]).toEqual([0, [5, 7, 5]]);
});

test('by a standing order, a sweep puts nine tenths of its cap to work', async () => {
  const script = { prover: { text: NO_PROGRESS, fullOutput: true } };
  const { sweep, belay, dir, server } = await sweepOf([...'abcdefgh'], { script, settings: '[budget]\nusd = 30' });
  expect((await sweep()).json.nextAction).toContain('use-rest');
  expect(server.billUsd()).toBeLessThan(21);
  await belay('order', dir, 'budget', 'use-rest');
  await sweep();
  expect(server.billUsd()).toBeGreaterThan(27);
  expect(server.billUsd()).toBeLessThanOrEqual(30);
});

test('a sweep whose folder is moved keeps the replies that it has paid for, and buys no more', async () => {
  const [reached, moved] = [barrier(), barrier()];
  const prover = async () => {
    reached.open();
    await moved.opened;
  };
  const { sweep, belay, dir, asked } = await sweepOf(['a'], { script: { prover } });
  const running = sweep();
  await reached.opened;
  renameSync(dir, `${dir}-moved`);
  moved.open();
  expect([(await running).exitCode, asked('verifier')]).toEqual([3, []]);
  const { json } = await belay('run', `${dir}-moved`, '--json');
  expect([json.problems[0].status, asked('prover').length]).toEqual(['frozen', 1]);
});

test('members run side by side, but never past max_concurrent together', async () => {
  const [together, flight] = [barrier(), { now: 0, most: 0 }];
  const prover = async () => {
    flight.most = Math.max(flight.most, ++flight.now);
    if (flight.now === 3) together.open();
    await together.opened;
    flight.now--;
  };
  const settings = '[budget]\nusd = 1000\n[roles.default]\nprovider = "main"\n[roles.prover]\nprovider = "narrow"';
  const { sweep, write, cwd, server } = await sweepOf(['a', 'b', 'c', 'd', 'e', 'f'], { script: { prover }, settings });
  const narrow = `[providers.narrow]\nkind = "anthropic"\nbase_url = "${server.url}"\napi_key_env = "TEST_KEY"\nmax_concurrent = 3`;
  write('belay.toml', `${readFileSync(join(cwd, 'belay.toml'), 'utf8')}\n${narrow}`);
  expect([(await sweep()).exitCode, flight.most]).toEqual([0, 3]);
});

test('a rate limit that one member meets holds for all, also after a restart, but not at another address', async () => {
  const { evaluate, server, write, cwd } = await evalOf(4, 50, { status: 429, headers: { 'retry-after': '3600' } });
  const settings = readFileSync(join(cwd, 'belay.toml'), 'utf8');
  write('belay.toml', settings.replace('api_key_env', 'max_concurrent = 1\napi_key_env'));
  expect([(await evaluate()).exitCode, (await evaluate()).exitCode, server.requests.length]).toEqual([3, 3, 1]);
  const other = await workspace();
  write('belay.toml', settings.replace(server.url, other.server.url));
  expect((await evaluate()).exitCode).toBe(0);
});

test('members share the cap through batches too', async () => {
  const { evaluate, write, cwd, server } = await evalOf(3, 1.2);
  write(
    'belay.toml',
    readFileSync(join(cwd, 'belay.toml'), 'utf8').replace('api_key_env', 'batch = true\napi_key_env'),
  );
  const { json } = await evaluate();
  expect(json.trials.map(({ ending }) => ending)).toEqual(['frozen', 'frozen', 'waiting']);
  expect(server.requests.every(({ isBatched }) => isBatched)).toBe(true);
  expect(server.billUsd()).toBeLessThanOrEqual(1.2);
});

test("a command's max_calls counts the calls of all members", async () => {
  const { evaluate, write, cwd, belay, dir } = await evalOf(3, 50);
  write('reply', clean);
  const command = `cat > /dev/null; echo >> ${cwd}/calls; sed s,Every,$$, ${cwd}/reply`;
  write('belay.toml', `[providers.main]\nkind = "command"\ncommand = '${command}'\nmax_calls = 7`);
  expect([(await evaluate()).exitCode, readFileSync(join(cwd, 'calls'), 'utf8').length]).toEqual([3, 7]);
  expect((await belay('status', dir)).stdout).toContain('Spent: unknown');
});

test('whatever is reserved, settled or forgotten, the purse covers all that was paid and never passes the cap', () => {
  const move = fc.tuple(
    fc.constantFrom('reserve', 'reserve', 'settle', 'forget'),
    fc.nat(2),
    fc.integer({ min: 1, max: 8 }),
  );
  fc.assert(
    fc.property(fc.array(move, { minLength: 20, maxLength: 40 }), (moves) => {
      const purse = openPurse(scratch(), { kind: 'sweep', capUsd: 20 });
      const logs = ['a', 'b', 'c'].map((folder) => ({ folder, id: folder, spentUsd: 0, reservedUsd: 0 }));
      purse.enter(logs);
      let paidUsd = 0;
      for (const [kind, index, usd] of moves) {
        const log = logs[index];
        if (kind === 'reserve' && purse.reserve(log.folder, log, usd, 0)) log.reservedUsd += usd;
        if (kind === 'settle') {
          const costUsd = Math.min(usd, log.reservedUsd);
          paidUsd += costUsd;
          Object.assign(log, { spentUsd: log.spentUsd + costUsd, reservedUsd: 0 });
        }
        if (kind === 'forget' && log.spentUsd > 0) {
          paidUsd += log.reservedUsd;
          Object.assign(log, { spentUsd: 0, reservedUsd: 0 });
        }
        purse.hold(log.folder, log);
        expect(purse.total().spentUsd).toBe(paidUsd);
        expect(purse.leftUsd()).toBeGreaterThanOrEqual(0);
      }
      purse.close();
    }),
    { seed: 14, numRuns: 15 },
  );
});
