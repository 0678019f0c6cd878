import { expect, test } from 'vitest';
import { pageOf } from '../../src/reports/page.ts';
import { recordOf } from '../../src/reports/record/index.ts';
import { root } from '../campaign/teams/players.ts';
import { teamRun } from '../campaign/teams/run.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { reply, step, verdict } from '../support/replies.ts';
import { withWriter } from './campaigns.ts';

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
  const page = JSON.stringify(await pageOf(campaign.store));
  expect(page).toContain('I01 is frozen');
  expect(page).not.toContain('PRIVATE');
});

test("a team's page keeps R's own redirect, though it reads like a hint", async () => {
  const redirect = step({ id: 'aside', kind: 'redirect' }, { statement: 'A hint for S1: try parity.' });
  const { store, record } = await teamRun('vanilla', { script: { root: (text) => `${redirect}\n${root(text)}` } });
  expect(JSON.stringify(record())).toContain('A hint for S1');
  expect((await pageOf(store)).record.steps).toEqual(record().steps);
});

test("the page holds an experiment's script and output, and the Lean text", async () => {
  const experiment = step({ id: 1, kind: 'computation', run: 1 }, { statement: 'None is odd.' });
  const turns = ['<tool name="python">print(weights())</tool>', reply(experiment, verdict('no-counterexample'))];
  const campaign = scriptedCampaign({
    mode: 'prove',
    runTool: async () => ({ ok: true, text: 'OUTPUT 2 4 6' }),
    script: { refuter: (_text, { nth }) => turns[nth - 1], prover: reply(verdict('no-progress')) },
  });
  await campaign.run();
  withWriter(campaign.dir, (writer) =>
    writer.append(
      { type: 'formalization_requested', claimId: 'I01' },
      { type: 'lean_statement_drafted', claimId: 'I01', text: 'def Goal : Prop := True' },
    ),
  );
  expect(JSON.stringify((await pageOf(campaign.store)).sections)).toMatch(
    /Statement.lean, not approved.*def Goal.*print\(weights\(\)\).*OUTPUT 2 4 6/,
  );
});
