import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { livenessOf } from '../../src/store/lock.ts';
import { openDatabase } from '../../src/store/sqlite.ts';
import { storedCampaign } from '../stored/format-1.ts';
import { BELAY, TEST_KEY, workspace } from '../support/belay.ts';
import { lacks } from '../support/needs.ts';
import { clean } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });
const sql = (dir, text) => openDatabase(join(dir, 'campaign.db')).exec(text).close();

/** `verify` with its first pass in flight. Once that is answered, four more would be bought. */
async function inMidCall() {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const place = await workspace({ script: { verifier: () => released.then(() => clean) } });
  const running = place.belay('verify', 'statement.md', 'proof.md', '--dir', place.dir);
  onTestFinished(() => release());
  await eventually(() => expect(place.server.requests).toHaveLength(1));
  return { ...place, release, running };
}

describe('an orchestrator stops buying, and says why', () => {
  test.each([
    ['is emptied', (dir) => readdirSync(dir).map((name) => rmSync(join(dir, name), { recursive: true })), 'deleted'],
    ['loses its log', (dir) => rmSync(join(dir, 'campaign.db')), 'deleted'],
    ['loses .run', (dir) => rmSync(join(dir, '.run'), { recursive: true }), '.run was deleted'],
    ['gets other tables', (dir) => sql(dir, "UPDATE meta SET value = '99' WHERE key = 'tables'"), 'another version'],
    ['gets a newer format', (dir) => sql(dir, 'PRAGMA user_version = 99'), 'another version'],
  ])('when its folder %s', async (_, change, words) => {
    const { dir, release, running, server } = await inMidCall();
    change(dir);
    release();
    expect([(await running).stderr, server.requests.length]).toEqual([expect.stringContaining(words), 1]);
  });

  test('when its folder is renamed; the call in flight is kept, and the campaign goes on from there', async () => {
    const { dir, release, running, server, belay: run } = await inMidCall();
    const moved = `${dir}-moved`;
    renameSync(dir, moved);
    release();
    expect((await running).stderr).toContain(`belay start ${moved}`);
    expect([server.requests.length, existsSync(dir), livenessOf(moved).state]).toEqual([1, false, 'stopped']);
    expect((await run('verify', 'statement.md', 'proof.md', '--dir', moved)).exitCode).toBe(0);
    expect([server.requests.length, (await run('audit', moved)).exitCode]).toEqual([5, 0]);
  });
});

describe('stop ends an orchestrator', () => {
  test.each([
    ['that was moved', (dir) => renameSync(dir, `${dir}-moved`) ?? `${dir}-moved`],
    ['whose .run is gone', (dir) => rmSync(join(dir, '.run'), { recursive: true }) ?? dir],
    ['whose log has a newer format', (dir) => sql(dir, 'PRAGMA user_version = 99') && dir],
  ])('%s', async (_, change) => {
    const { dir, running, belay: run } = await inMidCall();
    mkdirSync(join(dir, 'lean'), { recursive: true });
    expect(await run('stop', change(dir), '--json')).toMatchObject({ exitCode: 0, json: { orchestrator: 'stopped' } });
    expect((await running).stderr).toMatch(/stopped/);
  });
});

describe.skipIf(lacks('bwrap'))('on a disk that takes no writing', () => {
  const inSandbox = (mounts, script, ...args) =>
    execa('bwrap', ['--dev-bind', '/', '/', ...mounts, 'sh', '-c', script, BELAY, ...args], {
      env: { TEST_KEY },
      reject: false,
      all: true,
    });

  test.each(['a new campaign', 'one of format 1'])('%s can be read from a read-only mount', async (which) => {
    const { belay: run, dir: made, cwd } = await workspace();
    await run('verify', 'statement.md', 'proof.md', '--dir', made);
    const dir = which === 'a new campaign' ? made : storedCampaign('killed-in-review').dir;
    const script = `"$0" status "$1" && "$0" audit "$1" && "$0" export "$1" --format record --out "$2" && echo READ
      for command in pause run checkpoint; do "$0" $command "$1"; echo "exit $?"; done`;
    const { all } = await inSandbox(['--ro-bind', dir, dir], script, dir, join(cwd, 'record'));
    expect(all).toMatch(/frozen[\s\S]*READ(\nbelay: \S+ is read-only.*\nexit 2){3}$/);
  });

  test('with the disk full, status says so, pause explains, and stop works', async () => {
    const { belay: run, dir } = await workspace();
    await run('new', 'statement.md', '--dir', dir);
    const disk = scratch();
    const script = `mv "$1" "$2/c" && "$0" start "$2/c"; until "$0" status "$2/c" | grep -q G1; do :; done
      cat /dev/zero > "$2/filler" 2>/dev/null; "$0" status "$2/c"; cat /dev/zero >> "$2/filler" 2>/dev/null
      "$0" pause "$2/c"; echo "pause $?"; "$0" stop "$2/c"; cat /dev/zero >> "$2/filler" 2>/dev/null; "$0" status "$2/c"`;
    const { all } = await inSandbox(['--size', '20000000', '--tmpfs', disk], script, dir, disk);
    expect(all).toMatch(/running, but buying nothing[\s\S]*Next: The disk is full/);
    expect(all).toMatch(/belay: The disk is full, so this was not done.*\npause 3\nThe orchestrator is stopped/);
    expect(all).toMatch(/Orchestrator stopped[\s\S]*Next: The disk is full.*$/);
  });
});

test('a path of 480 bytes works, and a longer one is refused with the reason', async () => {
  const { belay: run, cwd } = await workspace();
  const pathOf = (bytes) => `${cwd}/${'a'.repeat(200)}/${'b'.repeat(200)}/`.padEnd(bytes - 2, 'c').concat('/d');
  const dir = pathOf(480);
  expect((await run('verify', 'statement.md', 'proof.md', '--dir', dir)).exitCode).toBe(0);
  const { json } = await run('checkpoint', dir, '--json');
  expect((await run('restore', json.path, '--dir', `${dir.slice(0, -1)}e`)).exitCode).toBe(0);
  expect(await run('new', 'statement.md', '--dir', pathOf(520))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('at most 480 bytes'),
  });
  expect(existsSync(join(pathOf(520), '..'))).toBe(false);
});

test("a command's cost is shown as unknown, never as nothing", async () => {
  const { belay: run, write, dir, cwd } = await workspace();
  write('clean.txt', clean);
  write('belay.toml', `[budget]\nusd = 5\n[providers.main]\nkind = "command"\ncommand = ["cat", "${cwd}/clean.txt"]`);
  const shown = [
    await run('verify', 'statement.md', 'proof.md', '--dir', dir),
    await run('status', dir),
    await run('list'),
    await run('show', dir, 'spending'),
    await execa('cat', ['LEDGER.md', 'REPORT.md', 'SESSION-LOG.md'], { cwd: dir }),
  ];
  for (const { stdout } of shown)
    expect([stdout.includes('unknown'), /.*\$0\.00.*/.exec(stdout)?.[0]]).toEqual([true, undefined]);
});
