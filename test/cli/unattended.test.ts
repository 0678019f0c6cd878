import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { livenessOf } from '../../src/store/lock.ts';
import { withStore } from '../../src/store/open.ts';
import { openDatabase } from '../../src/store/sqlite.ts';
import { BELAY, belay, settingsFor, TEST_KEY, workspace } from '../support/belay.ts';
import { HARNESS_ORDER } from '../support/campaign.ts';
import { lacks } from '../support/needs.ts';
import { clean, lemma, reply, SOUND, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });
const NOTIFY = '[notify]\ncommand = "echo \\"$BELAY_KIND $BELAY_TEXT\\" >> $NOTICES"';

async function campaign(options = {}) {
  const place = await workspace(options);
  const notices = join(place.cwd, 'notices');
  place.write(
    'belay.toml',
    settingsFor(place.server.url, `${options.settings ?? ''}\n${NOTIFY.replace('$NOTICES', notices)}`),
  );
  await place.belay('new', 'statement.md', '--dir', place.dir);
  const status = async () => (await place.belay('status', place.dir, '--json')).json;
  const gateIn = (gates, kind) => gates.find((open) => open.kind === kind).id;
  const gate = async (kind) => {
    // Starting `status` over and over would take the processor from the orchestrator.
    await eventually(() => withStore(place.dir, ({ state }) => gateIn(state.gates.open(), kind)));
    return eventually(async () => gateIn((await status()).gates, kind));
  };
  const answer = async (kind, choice, ...rest) => place.belay('answer', place.dir, await gate(kind), choice, ...rest);
  return { ...place, status, gate, answer, notices: () => readFileSync(notices, 'utf8') };
}

describe('money', () => {
  const atFullPrice = Object.fromEntries(
    Object.keys(SOUND).map((role) => [role, (text) => ({ text: SOUND[role](text), fullOutput: true })]),
  );

  test('with every call at its whole allowance, the default cap pays for several rungs, and the bill is what Belay shows', async () => {
    const {
      belay: run,
      dir,
      answer,
      gate,
      status,
      server,
      notices,
    } = await campaign({ script: atFullPrice, settings: '[strategy]\ndirect = false' });
    await run('start', dir);
    await answer('contract', 'reading-1');
    const ladder = Array.from({ length: 4 }, (_, index) => `## Rung ${index}\nIt holds for ${index}.`).join('\n');
    writeFileSync(join(dir, '..', 'ladder.md'), ladder);
    await answer('ladder', 'approve', '--edited', 'ladder.md');
    await gate('budget');
    const { budget, chain } = await status();
    expect(chain.filter((claim) => claim.status === 'frozen').length).toBeGreaterThanOrEqual(3);
    expect([budget.state, budget.spentUsd.toFixed(6)]).toEqual(['AMBER', server.billUsd().toFixed(6)]);
    await eventually(() =>
      expect(notices()).toMatch(/budget The budget is AMBER[\s\S]*gate G\d+ needs you: The budget is AMBER/),
    );
    await eventually(() => expect(readdirSync(join(dir, 'checkpoints')).length).toBeGreaterThan(0));
    await answer('budget', 'set', '--note', '400');
    await gate('sign-off');
  });

  test.each([0.3, 2, 5.5])('five passes at once never pass a cap of $%d', async (usd) => {
    const { belay: run, server } = await workspace({ script: atFullPrice, settings: `[budget]\nusd = ${usd}` });
    expect(await run('verify', 'statement.md', 'proof.md', '--json')).toMatchObject({
      exitCode: 3,
      json: { cleanPasses: server.requests.length },
    });
    expect(server.billUsd()).toBeLessThanOrEqual(usd);
  });

  test('no Prover starts unless its five passes can be paid for', async () => {
    const { belay: run, asked } = await workspace({ settings: '[budget]\nusd = 3' });
    expect([(await run('prove', 'statement.md')).exitCode, asked('prover')]).toEqual([3, []]);
  });

  test('a stream that breaks is charged its reservation, as an estimate', async () => {
    const script = { verifier: (_, { index }) => (index === 0 ? { text: '', ending: 'severed' } : undefined) };
    const { belay: run, dir, server } = await workspace({ script });
    await run('verify', 'statement.md', 'proof.md', '--dir', dir);
    const { budget } = (await run('status', dir, '--json')).json;
    expect(budget.estimatedUsd).toBeGreaterThan(0.48);
    expect(budget.spentUsd).toBeGreaterThanOrEqual(server.billUsd());
  });

  test('a restored campaign buys nothing until the person says what it may spend', async () => {
    const { belay: run, dir, cwd, server } = await campaign();
    const { path } = (await run('checkpoint', dir, '--json')).json;
    const copy = join(cwd, 'copy');
    await run('restore', path, '--dir', copy);
    const { exitCode, json } = await run('run', copy, '--json');
    expect([exitCode, json.gates[0].kind, server.requests]).toEqual([3, 'budget', []]);
    await run('budget', copy, '80');
    const [gate] = (await run('run', copy, '--json')).json.gates;
    expect(server.requests).toEqual([]);
    await run('answer', copy, gate.id, 'allow', '--note', '5');
    expect((await run('run', copy, '--json')).json).toMatchObject({ calls: 1, budget: { capUsd: 5 } });
  });
});

describe('crashes', () => {
  test('after SIGKILL, no recorded call is bought again, finished steps are kept, and spending does not fall', async () => {
    const prover = (text) =>
      text.includes('FIRST HALF') ? reply(verdict('complete')) : { text: lemma('1', 'FIRST HALF'), ending: 'silent' };
    const {
      belay: run,
      dir,
      answer,
      gate,
      status,
      asked,
    } = await campaign({
      settings: HARNESS_ORDER,
      script: { prover: (text) => (asked('verifier').length > 0 ? undefined : prover(text)) },
    });
    await run('start', dir);
    await answer('contract', 'reading-1');
    await answer('ladder', 'approve');
    const spool = join(dir, '.run', 'spool');
    await eventually(() =>
      expect(
        readdirSync(spool)
          .map((name) => readFileSync(join(spool, name), 'utf8'))
          .join(),
      ).toContain('FIRST HALF</argument>\n</step>'),
    );
    const before = await status();
    process.kill(livenessOf(dir).heartbeat.pid, 'SIGKILL');
    await eventually(() => expect(livenessOf(dir).state).toBe('dead'));
    expect((await status()).orchestrator).toBe('stopped');
    await run('start', dir);
    await gate('sign-off');
    expect(['drafter', 'planner'].map((role) => asked(role).length)).toEqual([1, 1]);
    expect(asked('verifier')[0].text).toContain('FIRST HALF');
    expect((await status()).budget.spentUsd).toBeGreaterThan(before.budget.spentUsd + before.budget.reservedUsd);
    expect((await run('audit', dir)).exitCode).toBe(0);
  });

  test('several starts at once give one orchestrator, and stop ends it', async () => {
    const { belay: run, dir, gate, asked, status, notices } = await campaign();
    expect((await Promise.all([1, 2, 3].map(() => run('start', dir)))).map(({ exitCode }) => exitCode)).toEqual([
      0, 0, 0,
    ]);
    await gate('contract');
    expect([asked('drafter').length, (await run('run', dir)).exitCode]).toEqual([1, 2]);
    await run('stop', dir);
    expect([(await status()).orchestrator, livenessOf(dir).state]).toEqual(['stopped', 'stopped']);
    expect(notices()).toContain('stop Orchestrator stopped');
  });

  test('a stop in mid-call says what it has cost, and names `pause`', async () => {
    const { belay: run, dir, asked, status } = await campaign({ script: { drafter: { text: '', ending: 'silent' } } });
    await run('start', dir);
    await eventually(() => expect(asked('drafter')).toHaveLength(1));
    const { stdout } = await run('stop', dir);
    const { spentUsd } = (await status()).budget;
    expect(stdout).toMatch(new RegExp(`1 call short.*\\$${spentUsd.toFixed(2)}.*belay pause`));
  });

  test('a lock from before a reboot clears by itself, though its process id is in use again', async () => {
    const { belay: run, dir, status } = await campaign();
    await run('start', dir);
    const { heartbeat } = livenessOf(dir);
    process.kill(heartbeat.pid, 'SIGKILL');
    writeFileSync(join(dir, '.run', 'heartbeat.json'), JSON.stringify({ ...heartbeat, pid: process.pid }));
    await eventually(async () => expect((await status()).orchestrator).toBe('stopped'));
    expect((await run('run', dir)).exitCode).toBe(3);
  });

  test("on a shared folder there is no WAL, files are polled, and another machine's heartbeat is a lock", async () => {
    const { cwd, dir, write } = await workspace();
    write('belay.toml', '[providers.main]\nkind = "relay"');
    const run = (...args) => belay(args, { cwd, env: { BELAY_SHARED_FOLDER: '1' } });
    await run('new', 'statement.md', '--dir', dir);
    await run('start', dir);
    await eventually(() => expect(existsSync(join(dir, 'relay', 'A1.prompt.md'))).toBe(true));
    write('campaign/relay/A1.reply.md', SOUND.drafter('## STATEMENT\nIt holds.'));
    await eventually(async () => expect((await run('status', dir, '--json')).json.gates).toHaveLength(1));
    expect(existsSync(join(dir, 'campaign.db-wal'))).toBe(false);
    await run('stop', dir);
    const elsewhere = (at) =>
      write('campaign/.run/heartbeat.json', JSON.stringify({ host: 'login-2', pid: 1, at, holder: 'orchestrator' }));
    elsewhere(Date.now());
    expect([(await run('run', dir)).exitCode, (await run('status', dir, '--json')).json.orchestrator]).toEqual([
      2,
      'running',
    ]);
    elsewhere(Date.now() - 600_000);
    expect((await run('run', dir)).exitCode).toBe(3);
  });

  test.skipIf(lacks('bwrap'))(
    'a full disk stops the spending and says so, and the campaign goes on once there is room',
    async () => {
      const { cwd, dir, server } = await campaign();
      const disk = scratch();
      const script = `mv "$1" "$2/c" && "$0" status "$2/c" >/dev/null; cat /dev/zero > "$2/filler" 2>/dev/null; truncate -s -200k "$2/filler"
      "$0" run "$2/c" >/dev/null; echo "full $? $("$0" status "$2/c" --json | grep calls)"; rm "$2/filler"; "$0" run "$2/c" >/dev/null; echo "freed $?"`;
      const sandbox = ['--dev-bind', '/', '/', '--size', '20000000', '--tmpfs', disk];
      const { stdout, stderr } = await execa('bwrap', [...sandbox, 'sh', '-c', script, BELAY, dir, disk], {
        cwd,
        env: { TEST_KEY },
      });
      expect(stdout).toMatch(/full 3 +"calls": 0,\nfreed 3/);
      expect([stderr.includes('The disk is full'), server.requests.length]).toEqual([true, 1]);
    },
  );

  test('a log from a newer format is refused untouched', async () => {
    const { belay: run, dir } = await campaign();
    const path = join(dir, 'campaign.db');
    openDatabase(path).exec('PRAGMA user_version = 99').close();
    const before = readFileSync(path);
    for (const command of ['status', 'run', 'start', 'audit', 'pause', 'checkpoint']) {
      expect(await run(command, dir)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('format 99') });
    }
    expect(readFileSync(path).equals(before)).toBe(true);
  });
});

describe('providers', () => {
  test('retry-after is honoured', async () => {
    const times = [];
    const limited = {
      status: 429,
      headers: { 'retry-after': '2' },
      body: { type: 'error', error: { type: 'rate_limit_error', message: 'Slow down' } },
    };
    const { belay: run } = await workspace({
      script: { verifier: () => (times.push(Date.now()) === 1 ? limited : clean) },
    });
    expect((await run('verify', 'statement.md', 'proof.md')).exitCode).toBe(0);
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(2000);
  });

  test('a bad key opens a gate that names the cause, and the key reaches no file', async () => {
    const denied = {
      status: 401,
      body: { type: 'error', error: { type: 'authentication_error', message: `Bad key ${TEST_KEY}` } },
    };
    const { belay: run, dir, notices } = await campaign({ script: { drafter: denied } });
    const { json, stderr } = await run('run', dir, '--json');
    expect(json.gates[0].question).toContain('did not accept the key');
    const files = readdirSync(dir, { recursive: true })
      .map((name) => join(dir, name))
      .filter((path) => statSync(path).isFile());
    expect(
      [stderr, notices(), ...files.map((path) => readFileSync(path, 'latin1'))].filter((text) =>
        text.includes(TEST_KEY),
      ),
    ).toEqual([]);
  });

  test("a command's calls are capped", async () => {
    const { belay: run, write, dir, cwd } = await workspace();
    write('clean.txt', clean);
    write('belay.toml', `[providers.main]\nkind = "command"\ncommand = ["cat", "${cwd}/clean.txt"]\nmax_calls = 3`);
    expect(await run('verify', 'statement.md', 'proof.md', '--dir', dir, '--json')).toMatchObject({
      exitCode: 3,
      json: { cleanPasses: 3 },
    });
    expect((await run('status', dir, '--json')).json.gates[0].question).toContain('max_calls');
  });

  test("someone else's campaign runs no command and sends no key until it is trusted", async () => {
    const { cwd, dir, server } = await campaign();
    cpSync(dir, join(cwd, 'received'), { recursive: true });
    const stranger = (...args) => belay(args, { cwd, env: { XDG_STATE_HOME: join(cwd, 'their-state') } });
    for (const command of ['run', 'start', 'doctor']) {
      const { stderr, stdout } = await stranger(command, 'received');
      expect(stderr + stdout).toContain('belay trust received');
    }
    expect([server.requests, existsSync(join(cwd, 'notices'))]).toEqual([[], false]);
    await stranger('trust', 'received');
    const [gate] = (await stranger('run', 'received', '--json')).json.gates;
    await stranger('answer', 'received', gate.id, 'allow', '--note', '50');
    expect((await stranger('run', 'received', '--json')).json.calls).toBe(1);
  });
});
