import { appendFileSync, cpSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { root, withBuild } from '../../bin/builds.js';
import manifest from '../../package.json' with { type: 'json' };
import { openDatabase } from '../../src/store/sqlite.ts';
import { belay, TEST_KEY, workspace } from '../support/belay.ts';
import { SOUND } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';

test('--version prints the version', async () => {
  expect(await belay(['--version'])).toMatchObject({ exitCode: 0, stdout: manifest.version });
});

test('a running orchestrator keeps its code and prompts through a reinstall, and the next one has the new', async () => {
  const [installed, cache, build] = [scratch(), scratch(), await new Promise(withBuild)];
  const packed = join(installed, 'dist', 'packed');
  symlinkSync(join(root, 'node_modules'), join(installed, 'node_modules'));
  const install = () => {
    for (const name of ['bin', 'package.json']) cpSync(join(root, name), join(installed, name), { recursive: true });
    cpSync(build, packed, { recursive: true });
  };
  install();
  const prover = (text) => {
    for (const name of ['bin', 'dist']) rmSync(join(installed, name), { recursive: true });
    // A log this large has its checkpoints made by another process.
    openDatabase(join(dir, 'campaign.db')).exec('CREATE TABLE x AS SELECT zeroblob(4000000); DROP TABLE x').close();
    return SOUND.prover(text);
  };
  const { cwd, dir, asked } = await workspace({ script: { prover } });
  const run = (...words) =>
    execa(join(installed, 'bin/belay'), words, { cwd, env: { TEST_KEY, XDG_CACHE_HOME: cache } });

  const { stderr } = await run('prove', 'statement.md', '--dir', dir);
  expect(stderr).not.toContain('could not be made');
  expect(readdirSync(join(dir, 'checkpoints'))).not.toEqual([]);
  expect(asked('verifier')).toHaveLength(5);

  install();
  appendFileSync(join(packed, 'prompts/verifier.md'), 'A newer sentence.');
  await run('verify', 'statement.md', 'proof.md', '--dir', 'later');
  expect(asked('verifier').at(-1).instructions).toContain('A newer sentence.');
});
