import { readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { sendCommand } from '../../../src/orchestrator/client.ts';
import { lacksSlurm, startSlurm } from '../../support/slurm.ts';
import { lacksLean } from '../../tools/lean/support.ts';
import { frozen, MAIN, pieces } from './support.ts';

const UNTIL_GO = '#eval show IO Unit from do while !(← System.FilePath.pathExists "go") do IO.sleep 20';

it.skipIf(lacksLean || lacksSlurm())(
  'takes up a Lean build on Slurm after a restart, and does not submit it again',
  async () => {
    const slurm = await startSlurm();
    onTestFinished(() => slurm.stop());
    const campaign = await frozen({
      settings: '[compute]\nbackend = "slurm"',
      script: { tactician: pieces({ main: `${MAIN}\n${UNTIL_GO}` }) },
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

    const builds = join(campaign.dir, '.run/lean');
    const proof = readdirSync(builds, { recursive: true }).find((name) => name.endsWith('Proof.lean'));
    await campaign.run({ onReady: () => writeFileSync(join(builds, dirname(proof), 'go'), '') });
    expect(campaign.mark()).toMatch(/^Lean-checked \(/);
    const since = slurm
      .run('squeue', '--noheader', '--states=all', '--format=%i %T')
      .split('\n')
      .filter((line) => Number.parseInt(line, 10) >= Number(build));
    expect(since).toContain(`${build} COMPLETED`);
    // The build itself, the new orchestrator's look for Lean, and the kernel's check.
    expect(since).toHaveLength(3);
    expect(readdirSync(builds)).toEqual([]);
  },
  240_000,
);
