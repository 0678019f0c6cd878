import { cpSync, readFileSync, renameSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { statusOf } from '../../src/campaign/status.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { orchestrate } from '../../src/orchestrator/orchestrate.ts';
import { settingsIn } from '../../src/orchestrator/session.ts';
import { trust } from '../../src/orchestrator/trust.ts';
import { withStore } from '../../src/store/open.ts';
import { openStore } from '../../src/store/store.ts';
import { storedCampaign } from '../stored/format-1.ts';
import { SCRIPTED_SETTINGS, scriptedCampaign, scriptedProvider } from '../support/campaign.ts';
import { scratch } from '../support/scratch.ts';

afterEach(() => vi.unstubAllEnvs());

const statusIn = (dir) => withStore(dir, ({ state }) => statusOf(state, false));

function copyOf(dir) {
  const copy = join(scratch(), 'copy');
  cpSync(dir, copy, { recursive: true });
  return copy;
}

async function approve(dir) {
  trust(await withStore(dir, ({ state }) => state.campaign.get('campaign').uuid), settingsIn(dir));
}

/** Runs the campaign, and gives how many calls it bought and what it asks about money. */
async function run(dir) {
  const requests = [];
  await approve(dir);
  await orchestrate(dir, { world: { connect: async () => scriptedProvider({}, requests) } });
  const gate = (await statusIn(dir)).gates.find(({ kind }) => kind === 'budget');
  return { buys: requests.length > 0, asks: gate?.question };
}

async function answer(dir, kind, choice, note) {
  const gate = (await statusIn(dir)).gates.find((open) => open.kind === kind);
  await sendCommand(dir, { type: 'answer', gateId: gate.id, choice, note });
}

/** It has spent something, and its next run would spend more. */
async function underWay(options) {
  const { dir, store } = scriptedCampaign(options);
  store.close();
  await run(dir);
  await answer(dir, 'contract', 'reading-1');
  return dir;
}

const GOES_ON = { buys: true, asks: undefined };
const asks = (words) => ({ buys: false, asks: expect.stringContaining(words) });
const forgetUser = () => vi.stubEnv('XDG_STATE_HOME', scratch());

test('a copy asks once, and then it and the original each spend their own', async () => {
  const dir = await underWay();
  const copy = copyOf(dir);
  expect(await run(copy)).toEqual(asks(`a copy of the one in ${dir}`));
  await sendCommand(copy, { type: 'set-cap', capUsd: 80 });
  expect(await run(copy)).toEqual(asks('a copy'));
  await answer(copy, 'budget', 'allow', '30');
  expect([await run(copy), await run(dir)]).toEqual([GOES_ON, GOES_ON]);
  expect([(await run(copy)).asks, await withStore(copy, auditCampaign)]).toEqual([undefined, []]);
  expect(await run(copyOf(copy))).toEqual(asks('a copy'));
});

test('a copy asks where the user has no record of it, and a renamed campaign does not', async () => {
  const dir = await underWay();
  const copy = copyOf(dir);
  renameSync(dir, `${dir}-renamed`);
  forgetUser();
  expect([await run(copy), await run(`${dir}-renamed`)]).toEqual([asks('a copy'), GOES_ON]);
});

test('a move to another disk goes on, unless the original had spent more since', async () => {
  const dir = await underWay();
  const [moved, stale] = [copyOf(dir), copyOf(dir)];
  rmSync(dir, { recursive: true });
  expect(await run(moved)).toEqual(GOES_ON);
  rmSync(moved, { recursive: true });
  expect(await run(stale)).toEqual(asks('gone back in time'));
});

test('a backup put back in its place asks, and says what had been spent', async () => {
  const dir = await underWay();
  const backup = copyOf(dir);
  await run(dir);
  const { spentUsd } = (await statusIn(dir)).budget;
  rmSync(dir, { recursive: true });
  renameSync(backup, dir);
  expect(await run(dir)).toEqual(asks(`but $${spentUsd.toFixed(2)} had been spent`));
});

test('a shortened -wal file is noticed from the folder alone, once', async () => {
  const campaign = scriptedCampaign();
  // An open read keeps all the work in the -wal file, as a kill before SQLite's next checkpoint does.
  const reader = openStore(campaign.dir);
  reader.db.exec('BEGIN');
  reader.head();
  await campaign.climb();
  const copy = copyOf(campaign.dir);
  for (const store of [reader, campaign.store]) store.close();
  for (const name of ['campaign.db', 'campaign.db-wal'])
    writeFileSync(join(campaign.dir, name), readFileSync(join(copy, name)));
  const wal = join(campaign.dir, 'campaign.db-wal');
  truncateSync(wal, Math.floor(statSync(wal).size / 3));
  forgetUser();
  expect(await run(campaign.dir)).toEqual(asks('SESSION-LOG.md had reached'));
  await answer(campaign.dir, 'budget', 'allow', '30');
  expect((await run(campaign.dir)).asks).toBeUndefined();
  expect((await run(campaign.dir)).asks).toBeUndefined();
});

test('a copy that costs nothing asks only once it gets a provider that does', async () => {
  const free = `${SCRIPTED_SETTINGS}\n[prices."claude-opus-5-6"]\ninput = 0\noutput = 0`;
  const copy = copyOf(await underWay({ settings: free }));
  expect(await run(copy)).toEqual(GOES_ON);
  writeFileSync(join(copy, 'belay.toml'), SCRIPTED_SETTINGS);
  expect(await run(copy)).toEqual(asks('a copy'));
});

test('of two copies of a campaign of format 1, the first to run goes on and the other asks', async () => {
  const [one, other] = [storedCampaign('revising').dir, storedCampaign('revising').dir];
  expect([await run(one), await run(other)]).toEqual([GOES_ON, asks('a copy')]);
});
