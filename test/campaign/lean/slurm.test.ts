import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { sendCommand } from '../../../src/orchestrator/client.ts';
import { lacksSlurm, startSlurm } from '../../support/slurm.ts';
import { lacksLean } from '../../tools/lean/support.ts';
import { frozen, MAIN, pieces } from './support.ts';

it.skipIf(lacksLean || lacksSlurm())(
  'takes up a Lean build on Slurm after a restart, and does not submit it again',
  async () => {
    const slurm = await startSlurm();
    onTestFinished(() => slurm.stop());
    const campaign = await frozen({
      settings: '[compute]\nbackend = "slurm"',
      script: { tactician: pieces({ main: `${MAIN}\n#eval IO.sleep 6000` }) },
    });
    await campaign.formalize();
    await sendCommand(campaign.dir, { type: 'answer', gateId: campaign.gate('lean-statement').id, choice: 'approve' });
    const stop = new AbortController();
    const running = campaign.run({ signal: stop.signal });
    const isAuditing = () => campaign.state.tasks.open().some(({ tool }) => tool === 'lean-audit');
    const build = await vi.waitUntil(
      () => isAuditing() && slurm.run('squeue', '--noheader', '--states=RUNNING', '--format=%i'),
      { timeout: 60_000, interval: 200 },
    );
    stop.abort();
    expect(await running).toBe('stopped');
    expect(campaign.mark()).toBeUndefined();

    await campaign.run();
    expect(campaign.mark()).toMatch(/^Lean-checked \(/);
    const since = slurm
      .run('squeue', '--noheader', '--states=all', '--format=%i %T')
      .split('\n')
      .filter((line) => Number.parseInt(line, 10) >= Number(build));
    expect(since).toContain(`${build} COMPLETED`);
    // The build itself, the new orchestrator's look for Lean, and the kernel's check.
    expect(since).toHaveLength(3);
    expect(readdirSync(join(campaign.dir, '.run/lean'))).toEqual([]);
  },
  240_000,
);
