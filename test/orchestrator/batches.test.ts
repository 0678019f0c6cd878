import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { statusOf } from '../../src/campaign/status.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { orchestrate } from '../../src/orchestrator/orchestrate.ts';
import { anthropicProvider } from '../../src/providers/anthropic.ts';
import { withStore } from '../../src/store/open.ts';
import { startModelServer } from '../fakes/model-server.ts';
import { settingsFor, TEST_KEY, workspace } from '../support/belay.ts';
import { reply, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import { servedCampaign } from '../support/served.ts';

const HOUR_MS = 3_600_000;

const batched = (options = {}) => servedCampaign({ proof: 'It holds.', provider: 'batch = true', ...options });

/** Runs until all five passes wait in batches that the server holds. */
async function queued(campaign, options = {}) {
  campaign.server.batches.isHeld = true;
  await campaign.run({ until: () => campaign.events('call_queued').length === 5, ...options });
}

function expectBoughtOnce(campaign) {
  expect([campaign.statusOf('I01'), campaign.requests.length, campaign.violations()]).toEqual(['frozen', 5, []]);
  expect(campaign.summary()).toMatchObject({ spentUsd: expect.closeTo(campaign.server.billUsd(), 6), estimatedUsd: 0 });
}

test('a batch reserves and costs half', async () => {
  const [half, whole] = [await batched(), await batched({ provider: '' })];
  for (const campaign of [half, whole]) await campaign.run();
  expectBoughtOnce(half);
  expect(half.requests.every(({ isBatched }) => isBatched)).toBe(true);
  expect(half.state.calls.get('A1').reservedUsd).toBeCloseTo(whole.state.calls.get('A1').reservedUsd / 2, 6);
  expect(half.events('call_finished')[0].event.price).toMatchObject({ input: 2, output: 10 });
});

test('what waits in batches counts against the cap', async () => {
  const verifier = { text: reply(verdict('clean')), fullOutput: true };
  const campaign = await batched({ settings: '[budget]\nusd = 2.5', script: { verifier } });
  await campaign.run();
  expect([campaign.server.batches.all.length, campaign.openGates()]).toEqual([3, ['budget']]);
});

test.each([{ crashes: false }, { crashes: true }])('batches are collected after a stop, with %j', async (options) => {
  const campaign = await batched();
  await queued(campaign, options);
  const { holds, nextAction } = statusOf(campaign.state, false);
  expect(holds).toMatchObject(campaign.state.calls.all().map(({ startedAt }) => ({ kind: 'batch', since: startedAt })));
  expect(nextAction).toMatch(/batch.*since/);
  campaign.server.batches.isHeld = false;
  campaign.editSettings((text) => text.replace('batch = true', ''));
  await campaign.run();
  expectBoughtOnce(campaign);
});

test.each([{ after: 2 }, { before: 2 }, { before: 1, after: 1 }])(
  'a submission with no answer, %j, is bought once',
  async (breaks) => {
    const campaign = await batched();
    Object.assign(campaign.server.batches.breaks, breaks);
    await campaign.run();
    expectBoughtOnce(campaign);
    expect(campaign.server.batches.all).toHaveLength(5);
  },
);

test('a tool turn and a cut-off reply go on through batches', async () => {
  const refuter = (_text, { nth }) =>
    [
      { thinking: 'Search.', toolCalls: [{ name: 'python', input: 'print(1)' }] },
      { thinking: 'Hm.', ending: 'cut-off' },
    ][nth - 1];
  const runTool = async () => ({ ok: true, text: 'It printed 1.' });
  const campaign = await batched({ proof: undefined, mode: 'prove', script: { refuter }, runTool });
  await campaign.run();
  expect(campaign.asked('refuter')[2].text).toMatch(/Search\..*It printed 1.*Hm\./s);
  expect([campaign.statusOf('I01'), campaign.violations()]).toEqual(['frozen', []]);
});

test('a batch that expires or fails costs nothing, and goes again', async () => {
  const campaign = await batched();
  await queued(campaign);
  const [first, second] = campaign.server.batches.all;
  first.result = { type: 'expired' };
  second.result = { type: 'errored', error: { type: 'error', error: { type: 'overloaded_error', message: 'Busy' } } };
  campaign.server.batches.isHeld = false;
  await campaign.run();
  expectBoughtOnce(campaign);
});

test('the batch of a job that is no longer wanted is cancelled, free of charge', async () => {
  const campaign = await batched({ proof: undefined, mode: 'prove' });
  campaign.server.batches.isHeld = true;
  await campaign.run({ until: () => campaign.events('call_queued').length === 2 });
  await sendCommand(campaign.dir, { type: 'skip', claimId: 'I01' });
  await campaign.run();
  expect(campaign.server.batches.all.map(({ result }) => result.type)).toEqual(['canceled', 'canceled']);
  expect(campaign.summary()).toMatchObject({ spentUsd: 0, reservedUsd: 0 });
});

test('the key does not follow a batch to another host', async () => {
  const [campaign, elsewhere] = [await batched(), await startModelServer({ respond: () => '' })];
  await elsewhere.close();
  campaign.server.batches.resultsOrigin = elsewhere.url;
  await campaign.run();
  expectBoughtOnce(campaign);
});

test('batches that the provider does not know are reported, and after a day charged in full and bought again', async () => {
  const campaign = await batched();
  await queued(campaign);
  Object.assign(campaign.server.batches, { isHeld: false }).all.forEach((batch) => {
    batch.id = `other-${batch.id}`;
  });
  await campaign.run({ longestWaitMs: 0 });
  expect(campaign.state.news.all().filter(({ text }) => text.includes('does not know'))).toMatchObject([
    { alert: 'wait' },
  ]);
  const { reservedUsd } = campaign.summary();
  campaign.skip(26 * HOUR_MS);
  await campaign.run();
  expect([campaign.statusOf('I01'), campaign.summary().estimatedUsd]).toEqual([
    'frozen',
    expect.closeTo(reservedUsd, 6),
  ]);
});

test('`belay verify` waits for its batches', async () => {
  const { belay, write, server } = await workspace();
  write('belay.toml', settingsFor(server.url).replace('kind = "anthropic"', 'kind = "anthropic"\nbatch = true'));
  expect((await belay('verify', 'statement.md', 'proof.md', '--json')).json).toMatchObject({ status: 'frozen' });
  expect(server.batches.all).toHaveLength(5);
});

test('batches that go missing after days away are not given up before the person has had a day to act', async () => {
  const campaign = await batched();
  await queued(campaign);
  const hidden = campaign.server.batches.all.splice(0);
  campaign.skip(72 * HOUR_MS);
  await campaign.run({ longestWaitMs: 0 });
  Object.assign(campaign.server.batches, { isHeld: false }).all.push(...hidden);
  await campaign.run();
  expectBoughtOnce(campaign);
});

test('a submission that shows up a while after we lost track of it is bought once', async () => {
  const campaign = await batched();
  const { batches } = campaign.server;
  batches.breaks.after = 5;
  await campaign.run({ until: () => batches.breaks.after === 0 });
  const late = batches.all.splice(0);
  campaign.skip(20_000);
  await campaign.run({ longestWaitMs: 0 });
  batches.all.push(...late);
  await campaign.run();
  expect(campaign.state.calls.all()).toHaveLength(5);
  expectBoughtOnce(campaign);
});

test('status names the money that a job in mid-conversation waits for', async () => {
  const campaign = await batched();
  await queued(campaign);
  await sendCommand(campaign.dir, { type: 'set-cap', capUsd: campaign.summary().reservedUsd });
  const [first] = campaign.server.batches.all;
  const usage = { input_tokens: 1000, output_tokens: 1000 };
  first.result = { type: 'succeeded', message: { content: [], stop_reason: 'max_tokens', usage } };
  await campaign.run({ longestWaitMs: 0 });
  expect(statusOf(campaign.state, true).holds.map(({ kind }) => kind)).toContain('money');
});

test('a run in the foreground waits for batches that were sent after many failures', async () => {
  // The five rounds of failures take about this long.
  const earlierMs = 25_000;
  const campaign = await batched({
    provider: 'batch = true\napi_key_env = "TEST_KEY"',
    script: { verifier: (_text, { nth }) => (nth <= 25 ? { status: 529 } : undefined) },
    clock: () => Date.now() - earlierMs,
  });
  campaign.skip(-earlierMs);
  const until = () => {
    campaign.server.batches.isHeld = campaign.events('call_failed').length === 25;
    return campaign.events('call_queued').length === 30;
  };
  await campaign.run({ until });
  let looks = 0;
  const connect = async (settings) => {
    campaign.server.batches.isHeld = ++looks <= 5;
    return anthropicProvider(settings, TEST_KEY);
  };
  vi.stubEnv('TEST_KEY', TEST_KEY);
  expect(await orchestrate(campaign.dir, { world: { connect } })).toBe('finished');
});

test('a copy says what its batches may still cost, and collects them without buying any', async () => {
  const campaign = await batched({ provider: 'batch = true\napi_key_env = "TEST_KEY"' });
  await queued(campaign);
  campaign.server.batches.isHeld = false;
  const copy = join(scratch(), 'copy');
  cpSync(campaign.dir, copy, { recursive: true });
  vi.stubEnv('TEST_KEY', TEST_KEY);
  await orchestrate(copy);
  const [gate] = await withStore(copy, ({ state }) => state.gates.all());
  expect(gate.question).toContain(`already sent may take $${campaign.summary().reservedUsd.toFixed(2)}`);
  await campaign.run();
  expectBoughtOnce(campaign);
});
