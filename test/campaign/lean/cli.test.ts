import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { belay } from '../../support/belay.ts';
import { cases, lacksLean } from '../../tools/lean/support.ts';
import { frozen } from './support.ts';

vi.setConfig({ testTimeout: 180_000 });

describe.skipIf(lacksLean)('the commands', () => {
  it.each([
    ['ok-omega', 'accept', 0],
    ['cond-cited-axiom', 'conditional', 1],
    ['bad-weaker', 'reject', 1],
  ])('lean check %s is %s', async (name, status, exit) => {
    const { json, exitCode } = await belay(['lean', 'check', join(cases, name), '--json']);
    expect(json).toMatchObject({ status, axioms: expect.any(Array), reason: expect.any(String) });
    expect(exitCode).toBe(exit);
  });

  it('refuses a missing folder and a bad limit', async () => {
    expect(await belay(['lean', 'check', join(cases, 'none')])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('No such file'),
    });
    const { exitCode, stderr } = await belay(['lean', 'check', join(cases, 'ok-omega'), '--seconds', 'soon']);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('--seconds')]);
  });

  it('formalizes on request, and shows no mark for a file edited while nothing runs', async () => {
    const campaign = await frozen();
    expect((await belay(['formalize', campaign.dir, campaign.id])).exitCode).toBe(0);
    await campaign.run();
    await campaign.approve();
    const shown = async () => (await belay(['status', campaign.dir, '--json'])).json.chain[0].backing.lean;
    expect(await shown()).toMatch(/^Lean-checked/);
    campaign.save('Proof.lean', 'import Statement\n');
    expect(await shown()).toBeUndefined();
  });
});
