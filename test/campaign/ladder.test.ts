import { expect, test } from 'vitest';
import { scriptedCampaign } from '../support/campaign.ts';
import { proof } from '../support/replies.ts';

test('a campaign climbs from the Contract to a signed proof, and each rung sees statements but never proofs', async () => {
  const campaign = scriptedCampaign({
    script: { prover: (_, { nth }) => proof(`SECRET argument ${nth}.`, nth > 1 ? { uses: 'I01' } : {}) },
  });
  expect(await campaign.climb()).toBe('waiting');
  expect(['I01', 'I02', 'root'].map(campaign.statusOf)).toEqual(['frozen', 'frozen', 'frozen']);
  expect(campaign.asked('prover')[1].text).toContain('### I01\nIt holds when');
  expect(campaign.asked('prover').filter(({ text }) => text.includes('SECRET'))).toEqual([]);
  expect(campaign.summary().outcome).toBe('open');
  expect(await campaign.answer('sign-off', 'waive', 'It is a test')).toBe('finished');
  expect(campaign.summary().outcome).toBe('proved');
});
