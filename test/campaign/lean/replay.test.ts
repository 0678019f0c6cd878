import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { scratch } from '../../support/scratch.ts';
import { lacksLean } from '../../tools/lean/support.ts';
import { frozen } from './support.ts';

it.skipIf(lacksLean)(
  'replays under the same keys with Lean, and to its end with no mark without it',
  async () => {
    const settings = '[lean]\nformalize = true';
    const live = await frozen({ settings });
    const gateKey = live.gate('lean-statement').key;
    await live.approve();
    const answer = { choice: 'approve', note: '' };
    const name = scratch();
    writeFileSync(
      join(name, 'recording.json'),
      JSON.stringify({ rules: live.summary().rules, moves: [{ gateKey, answer }] }),
    );
    const replayed = async () => {
      const campaign = await frozen({ settings, replay: { name, answers: { [gateKey]: answer } } });
      expect(await campaign.run({ headless: true })).toBe('finished');
      return campaign;
    };
    const identities = ({ requests }) => requests.map(({ identity }) => identity).sort();

    const withLean = await replayed();
    expect(identities(withLean)).toEqual(identities(live));
    expect(withLean.mark()).toMatch(/^Lean-checked/);

    vi.stubEnv('PATH', '/nonexistent');
    onTestFinished(() => void vi.unstubAllEnvs());
    const without = await replayed();
    expect([without.mark(), without.pane()]).toEqual([undefined, expect.stringContaining('check was not run')]);
  },
  180_000,
);
