import { basename, dirname } from 'node:path';
import { expect, test } from 'vitest';
import { Slot } from '../../src/series/slot.ts';
import { scriptedCampaign } from '../support/campaign.ts';

test("a member is taken up again at the end of each job's wait, not only of the earliest", async () => {
  const down = (hours) => ({ kind: 'fault', fault: 'unavailable', message: 'Down', retryAfterMs: hours * 3_600_000 });
  const { dir, run } = scriptedCampaign({ mode: 'prove', script: { prover: down(1), refuter: down(3) } });
  await run();
  const slot = new Slot(dirname(dir), basename(dir), 'a', () => {});
  await slot.look();
  const after = (hours) => Date.now() + hours * 3_600_000;
  slot.openedAt = after(2);
  expect([slot.mayRetry(after(2.5)), slot.mayRetry(after(4))]).toEqual([false, true]);
});
