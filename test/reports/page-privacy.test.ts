import { expect, test } from 'vitest';
import { pageOf } from '../../src/reports/page.ts';
import { recordOf } from '../../src/reports/record/index.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { reply, verdict } from '../support/replies.ts';

test("the page leaves out hints and the answers to the person's questions, which the record keeps", async () => {
  const script = {
    colleague: reply(verdict('answered', 'PRIVATE answer.')),
    explainer: reply(verdict('answered', 'PRIVATE explanation.')),
  };
  const campaign = scriptedCampaign({ mode: 'prove', script, rulesOnly: true });
  await campaign.send({ type: 'hint', text: 'PRIVATE hint.' });
  await campaign.send({ type: 'ask', text: 'PRIVATE question?' });
  await campaign.send({ type: 'errand', kind: 'explain', claimId: 'I01', text: 'PRIVATE doubt?' });
  await campaign.run();
  const record = JSON.stringify(recordOf(campaign.store));
  for (const kind of ['answer', 'explanation', 'hint']) expect(record).toContain(`PRIVATE ${kind}`);
  const page = JSON.stringify(pageOf(campaign.store));
  expect(page).toContain('I01 is frozen');
  expect(page).not.toContain('PRIVATE');
});
