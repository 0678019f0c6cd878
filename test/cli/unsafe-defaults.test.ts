import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { settingsIn } from '../../src/orchestrator/session.ts';
import { packageRoot } from '../../src/paths.ts';
import { belay, settingsFor, workspace } from '../support/belay.ts';
import { belayHere } from '../support/belay-here.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { scratch } from '../support/scratch.ts';

describe('a belay.toml that lies in the current folder', () => {
  async function cloned() {
    const place = await workspace();
    const marker = join(place.cwd, 'ran');
    const plant = (more = '') =>
      writeFileSync(
        join(place.cwd, 'belay.toml'),
        settingsFor(place.server.url, `[notify]\ncommand = "touch ${marker}${more}"`),
      );
    plant();
    return { ...place, plant, hasActed: () => existsSync(marker) || place.server.requests.length > 0 };
  }

  test('runs nothing and gets no key, whatever the command', async () => {
    const { belay: run, write, dir, hasActed } = await cloned();
    write('graded.jsonl', JSON.stringify({ problem: 'Show it.', proof: 'So.', correct: true }));
    expect((await run('new', 'statement.md', '--dir', dir)).stderr).toContain(`belay trust ${dir}`);
    const commands = [
      ['verify', 'statement.md', 'proof.md'],
      ['prove', 'statement.md'],
      ['eval', 'graded.jsonl'],
      ['compare', 'statement.md'],
      ['prospect', 'statement.md'],
      ['run', dir],
      ['start', dir],
    ];
    for (const args of commands)
      expect(await run(...args), args[0]).toMatchObject({
        exitCode: 3,
        stderr: expect.stringContaining('belay trust'),
      });
    expect((await run('doctor', '--online')).stdout).toContain('belay trust belay.toml');
    expect(hasActed()).toBe(false);
  });

  test('works once it is approved, until what it runs is changed', async () => {
    const { belay: run, plant } = await cloned();
    expect((await run('trust', 'belay.toml')).stdout).toContain('touch');
    expect((await run('verify', 'statement.md', 'proof.md')).exitCode).toBe(0);
    plant('-again');
    expect((await run('verify', 'statement.md', 'proof.md')).exitCode).toBe(3);
  });

  test('shows its prices and its cap to whoever approves a campaign that was made with it', async () => {
    const { belay: run, cwd, dir } = await workspace();
    writeFileSync(join(cwd, 'belay.toml'), '[budget]\nusd = 900\n[prices."claude-opus-5-6"]\ninput = 0\noutput = 0');
    for (const args of [
      ['new', 'statement.md', '--dir', dir],
      ['run', dir],
      ['trust', dir],
    ]) {
      const { stdout, stderr } = await run(...args);
      expect(stdout + stderr, args[0]).toMatch(/\$900.*is priced at/s);
    }
  });

  test('keeps its Lean project, and so its approval, in a campaign, whatever a comment says', async () => {
    const { belay: run, cwd, dir } = await workspace({ settings: '[lean]\n# project = "old"\nproject = "library"' });
    await run('new', 'statement.md', '--dir', dir);
    expect(settingsIn(dir).lean.project).toBe(join(cwd, 'library'));
  });

  test('needs no approval when it is named, or is the personal one', async () => {
    const { belay: run, cwd } = await cloned();
    expect((await run('verify', 'statement.md', 'proof.md', '--config', 'belay.toml')).exitCode).toBe(0);
    const home = scratch();
    mkdirSync(join(home, 'belay'));
    cpSync(join(cwd, 'belay.toml'), join(home, 'belay', 'belay.toml'));
    const args = ['verify', join(cwd, 'statement.md'), join(cwd, 'proof.md')];
    expect((await belay(args, { cwd: home, env: { XDG_CONFIG_HOME: home } })).exitCode).toBe(0);
  });

  test.each([
    ['[budget]\nusd = 20', false],
    ['[budget]\nusd = 900\n[providers.main]\nkind = "relay"', false],
    ['[budget]\nusd = 900', true],
    ['[prices."claude-opus-5-6"]\ninput = 0\noutput = 0', true],
    ['[compute]\npython = "./python"', true],
    ['[providers.main]\nkind = "replay"\nrecording = "theirs"', true],
    ['[providers.main]\nkind = "replay"\nrecording = "paired"', false],
  ])('with %j, needs approval: %s', async (text, isAsked) => {
    const { belay: run, cwd } = await workspace();
    writeFileSync(join(cwd, 'belay.toml'), text);
    expect((await run('new', 'statement.md')).stderr.includes('belay trust')).toBe(isAsked);
  });
});

test("a recording's own settings run nothing unapproved", async () => {
  const folder = scratch();
  const [recording, marker] = [join(folder, 'recording'), join(folder, 'ran')];
  cpSync(join(packageRoot, 'campaigns', 'recordings', 'paired'), recording, { recursive: true });
  const path = join(recording, 'recording.json');
  const { settings, ...rest } = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...rest, settings: `${settings}\n[notify]\ncommand = "touch ${marker}"` }));
  const { exitCode, stderr } = await belayHere('demo', recording, '--headless', '--dir', join(folder, 'demo'));
  expect([exitCode, existsSync(marker), stderr]).toEqual([3, false, expect.stringContaining('belay trust')]);
});

test("export replaces its own unedited file, and never the person's", async () => {
  const campaign = scriptedCampaign();
  const out = join(scratch(), 'paper.tex');
  const exported = (path = out) => belayHere('export', campaign.dir, '--format', 'record', '--out', path);
  const expectKept = async (text, path) => {
    writeFileSync(out, text);
    expect(await exported(path)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('not as Belay wrote it'),
    });
    expect(readFileSync(out, 'utf8')).toBe(text);
  };
  await campaign.run();
  symlinkSync(out, `${out}.link`);
  await expectKept('My own paper');
  await expectKept('My own paper', `${out}.link`);

  writeFileSync(out, '');
  await exported();
  const first = readFileSync(out, 'utf8');
  await campaign.answer('contract', 'reading-1');
  expect((await exported()).exitCode).toBe(0);
  expect(readFileSync(out, 'utf8').length).toBeGreaterThan(first.length);
  await expectKept(`${first}% my remark`);
});
