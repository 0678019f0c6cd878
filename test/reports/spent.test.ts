import { expect, test } from 'vitest';
import { pageOf } from '../../src/reports/page.ts';
import { scriptedCampaign } from '../support/campaign.ts';

const exported = async (options) => JSON.stringify(await pageOf(scriptedCampaign(options).store));

test('an export of a replay says so, and claims no spending', async () => {
  expect(await exported({ replay: { name: 'demo', answers: {} } })).toContain('Spent: nothing, since this is a replay');
  expect(await exported({})).toContain('Spent: $0.00 of $50.00');
});
