import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { statusOf } from '../../src/campaign/status.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { SOUND } from '../support/replies.ts';

const usageOf = (outputTokens) => ({ inputTokens: 500, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens });
const costing =
  (share, text) =>
  (shown, { role, request }) => ({
    kind: 'reply',
    text: text ?? SOUND[role](shown),
    stop: 'finished',
    usage: usageOf(Math.floor(request.maxTokens * share)),
  });
const allCosting = (share) => Object.fromEntries(Object.keys(SOUND).map((role) => [role, costing(share)]));
const choicesOf = (gate) => gate.choices.map(({ id }) => id);
const LONG_LADDER = Array.from({ length: 40 }, (_, index) => `## Rung ${index}\nIt holds for ${index}.`).join('\n');

/** Up a ladder that no cap here pays for, with Provers as dear as the default ones. */
async function climbing({ usd, share, order }) {
  const settings = `[budget]\nusd = ${usd}
[roles.prover]\nmodel = "claude-fable-5-2"\nmax_tokens = 128000\n[roles.verifier]\nmax_tokens = 64000`;
  const campaign = scriptedCampaign({ settings, script: allCosting(share) });
  if (order) await sendCommand(campaign.dir, { type: 'order', gateKind: 'budget', choice: 'use-rest' });
  await campaign.run();
  await campaign.answer('contract', 'reading-1');
  await campaign.answer('ladder', 'approve', undefined, LONG_LADDER);
  return campaign;
}

describe('the rest of the cap', () => {
  test.each([
    [50, 1],
    [20, 0.25],
  ])('by a standing order, nine tenths of %d dollars do work when calls use %d of their limits', async (usd, share) => {
    const campaign = await climbing({ usd, share, order: true });
    const { spentUsd, capUsd } = campaign.summary();
    expect(spentUsd).toBeGreaterThanOrEqual(0.9 * usd);
    expect([spentUsd <= usd, capUsd]).toEqual([true, usd]);
    expect(choicesOf(campaign.gate('budget'))).toEqual(['raise', 'set', 'stop']);
    expect(auditCampaign(campaign.store)).toEqual([]);
  });

  test('at AMBER the gate says that the state is the reason, and the person can go on under the same cap', async () => {
    const campaign = await climbing({ usd: 100, share: 0.95 });
    const { spentUsd } = campaign.summary();
    expect(campaign.gate('budget')).toMatchObject({
      question: expect.stringContaining(
        `AMBER: once 70% is spent, no new work starts. $${(100 - spentUsd).toFixed(2)}`,
      ),
      recommended: 'use-rest',
    });
    await campaign.answer('budget', 'use-rest');
    expect([campaign.summary().spentUsd >= 90, campaign.summary().capUsd]).toEqual([true, 100]);
  });

  test('no order overrides a state that the person set, or raises the cap', async () => {
    const campaign = scriptedCampaign({ mode: 'prove' });
    const order = (choice) => sendCommand(campaign.dir, { type: 'order', gateKind: 'budget', choice });
    await order('use-rest');
    await expect(order('raise')).rejects.toThrow('No standing order may');
    await campaign.send({ type: 'set-floor', floor: 'AMBER' });
    expect([campaign.asked('prover'), choicesOf(campaign.gate('budget'))]).toEqual([[], ['release', 'set', 'stop']]);
    expect(campaign.gate('budget').question).toContain('You set the budget to AMBER');
  });
});

describe('a gate tells the truth', () => {
  test.each([
    [0.2, /must reserve \$[\d.]+, its worst case, and only \$0.20 of the cap is left/],
    [3, /leave \$[\d.]+ for its five passes, and only \$[\d.]+ of the cap is left/],
  ])('of what a cap of %d dollars lacks', async (usd, reason) => {
    const campaign = scriptedCampaign({ mode: 'prove', settings: `[budget]\nusd = ${usd}` });
    await campaign.run();
    expect(campaign.gate('budget').question).toMatch(reason);
  });

  test('of what trying again costs, also after the settings have changed', async () => {
    const campaign = scriptedCampaign({ script: { drafter: costing(1, 'No steps here.') } });
    await campaign.run();
    appendFileSync(join(campaign.dir, 'belay.toml'), '[roles.drafter]\nmax_tokens = 100000');
    await campaign.run();
    const [{ costUsd }] = campaign.gate('reply').choices;
    const before = campaign.summary().spentUsd;
    await campaign.answer('reply', 'retry');
    const paidUsd = campaign.summary().spentUsd - before;
    expect(paidUsd).toBeLessThanOrEqual(costUsd);
    expect(paidUsd).toBeGreaterThan(0.6 * costUsd);
  });
});

test('a provider that bills past the worst case is paid no more until the person has seen it', async () => {
  const prover = scriptedCampaign({ mode: 'prove', script: { prover: costing(3) } });
  await prover.run();
  expect([prover.openGates(), prover.asked('verifier')]).toEqual([['provider'], []]);
  expect(prover.gate('provider').question).toMatch(/billed \$[\d.]+ for A\d, whose worst case was/);
  await prover.run();
  expect([prover.openGates(), prover.asked('verifier')], 'after a restart').toEqual([['provider'], []]);
  await prover.answer('provider', 'retry');
  expect(prover.statusOf('I01')).toBe('frozen');
});

describe('status names what holds the work up', () => {
  test('a rate limit, with its end, though the first job is not the one that met it', async () => {
    const limited = { kind: 'fault', fault: 'rate-limit', message: 'Slow down', retryAfterMs: 12 * 3_600_000 };
    const campaign = scriptedCampaign({ mode: 'prove', script: { prover: limited } });
    await campaign.run();
    const { retryAt } = campaign.state.jobs.open().find(({ trouble }) => trouble).trouble;
    const { holds, nextAction } = statusOf(campaign.state, true);
    expect(holds).toMatchObject([{ kind: 'provider', until: retryAt }]);
    expect(nextAction).toContain(retryAt.slice(11, 16));
  });

  test('money that running calls have reserved', async () => {
    const kinds = [];
    const verifier = async () => {
      await new Promise(setImmediate);
      kinds.push(...statusOf(campaign.state, true).holds.map(({ kind }) => kind));
    };
    const settings = '[budget]\nusd = 2\n[roles.verifier]\nmax_tokens = 64000';
    const campaign = scriptedCampaign({ proof: 'It holds.', settings, script: { verifier } });
    await campaign.run();
    expect(kinds).toEqual(['money', 'money', 'money', 'money']);
  });
});
