import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { runLocally, sandboxProblem } from '../../../src/tools/sandbox/index.ts';
import { lacks } from '../../support/needs.ts';
import { scratch } from '../../support/scratch.ts';
import { behavesAsASandbox, patience, shell, sleeper, startAndCrash } from './contract.ts';

describe.skipIf(lacks('bwrap', 'pgrep', '/usr/bin/python3'))('bubblewrap', () => {
  behavesAsASandbox(runLocally);

  it('leaves nothing running when aborted during its set-up', async () => {
    const { command, alive } = sleeper();
    for (let delay = 0; delay < 30; delay++) {
      const result = await runLocally(shell(command), { signal: AbortSignal.timeout(delay) });
      expect(result.ending).toBe('cancelled');
    }
    await vi.waitUntil(() => !alive(), patience);
  });

  it('ends a job when Belay is killed', async () => {
    const { command, alive } = sleeper();
    await startAndCrash(shell(`echo up; ${command}`), 'local', scratch());
    await vi.waitUntil(() => !alive(), patience);
  });

  it('is content with a job that ignores its input', async () => {
    expect((await runLocally(shell('true', { stdin: 'x'.repeat(5_000_000) }))).exitCode).toBe(0);
  });

  it('says how to install bubblewrap, and runs nothing without it', async () => {
    expect(await sandboxProblem()).toBeUndefined();
    const workDir = scratch();
    vi.stubEnv('PATH', workDir);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await sandboxProblem()).toContain('Install bubblewrap');
    expect((await runLocally(shell('touch ran', { workDir }))).ending).toBe('unavailable');
    expect(existsSync(join(workDir, 'ran'))).toBe(false);
  });
});
