import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordCampaign } from '../../src/orchestrator/record.ts';
import { completePath } from '../../src/tui/input/complete-path.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { defects, objection, proof, reply, ruling, step, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import { openScreen } from './open-screen.tsx';

test('a path is completed as far as the names agree', () => {
  const dir = scratch();
  mkdirSync(join(dir, 'parts'));
  for (const name of ['paper.tex', 'paper.bib', '.hidden']) writeFileSync(join(dir, name), '');
  expect(completePath(`${dir}/`)).toEqual({ path: `${dir}/pa`, names: ['paper.bib', 'paper.tex', 'parts/'] });
  expect(completePath(`${dir}/pap`).path).toBe(`${dir}/paper.`);
  expect(completePath(`${dir}/par`).path).toBe(`${dir}/parts/`);
  expect(completePath(`${dir}/none/x`)).toEqual({ path: `${dir}/none/x`, names: [] });
});

test('a replay explains each word once it appears, and a real campaign does not', async () => {
  const recording = join(scratch(), 'recording');
  recordCampaign(scriptedCampaign().store, recording);
  const campaign = scriptedCampaign({ replay: { name: recording, answers: {} } });
  const { sees, text } = openScreen(campaign, { width: 80, height: 24 });
  await sees(/root +the conjecture itself[\s\S]*GREEN +under 70%/);
  expect(text()).not.toMatch(/a special case|five blind|only you decide/);
  await campaign.run();
  await sees(/gate +a question that only you decide/);
  expect(text()).toMatch(/Contract +the exact statement/);
  await campaign.climb();
  await sees(/frozen +passed by five blind/);
  expect(openScreen(scriptedCampaign()).text()).not.toContain('the conjecture itself.');
});

test('a statement that cannot be corrected is refused before the text, and a hint names the open gate', async () => {
  const campaign = scriptedCampaign();
  await campaign.run();
  const { sees, text, press } = openScreen(campaign);
  await press(':', 'correct', 'Enter', 'Ctrl-U', 'root', 'Enter');
  await sees(/root is open, and this needs one that is frozen/);
  expect(text()).not.toContain('The corrected statement');
  await press('Esc', 'i', 'Enter', 'Parity.', 'Ctrl-S', 'y');
  await sees(/Work that waits at G1/);
});

test('what five referees found is shown once, and as repaired in the revision', async () => {
  const script = {
    prover: (_text, { nth }) => proof(nth === 1 ? 'By a FLAW, it holds.' : undefined),
    verifier: (text) => (text.includes('By a FLAW') ? defects(objection('B', 'By a FLAW', 'No reason.')) : undefined),
    triage: (text) => ruling(text, text.includes('By a FLAW, it') ? 'upheld' : 'overruled'),
  };
  const campaign = scriptedCampaign({ script });
  await campaign.climb();
  const { screen, sees, text } = openScreen(campaign, { height: 60 });
  const [flawed, revised] = campaign.state.proofs.of('I01');
  screen.go({ page: 'proof', id: flawed.id });
  await sees(/upheld: No reason\.[\s\S]*Also raised as/);
  expect(text().match(/No reason\./g)).toHaveLength(1);
  screen.go({ page: 'proof', id: revised.id });
  await sees(/repaired: No reason\./);
});

test('a statement that fails a second round is said to have resisted all its attempts', async () => {
  const campaign = scriptedCampaign({ script: { prover: reply(verdict('no-progress')) } });
  await campaign.climb();
  const [{ id: gateId, claimId }] = campaign.state.gates.open();
  await campaign.send({ type: 'answer', gateId, choice: 'hint', note: 'Parity.' });
  await campaign.run();
  expect(campaign.state.claims.get(claimId).attempts).toHaveLength(6);
  await openScreen(campaign).sees(/has resisted 6 attempts/);
});

test('g goes to a gate that has opened since the last tick', async () => {
  const campaign = scriptedCampaign();
  const { text, press } = openScreen(campaign);
  await campaign.run();
  await press('g');
  expect(text()).toContain('Your choice');
});

test('the Ledger gives the next step as it is taken on the screen', async () => {
  const campaign = scriptedCampaign();
  const { sees } = openScreen(campaign);
  await sees(/Next +Start the orchestrator with :start/);
  await campaign.climb();
  await sees(/Next +Answer G/);
  await campaign.answer('sign-off', 'waive', 'A test.');
  await sees(/Next +Write it up with :export/);
});

test('the path of a wanted source is completed', async () => {
  const dir = scratch();
  writeFileSync(join(dir, 'euler.txt'), 'It holds.');
  const work = step({ id: 1, kind: 'blocked', deciding: 'yes', source: 'Euler' }, { statement: 'So.' });
  const campaign = scriptedCampaign({ script: { scout: reply(work, verdict('settled')) } });
  await campaign.run();
  await campaign.answer('contract', 'reading-1');
  const { screen, sees, press, paste } = openScreen(campaign);
  screen.go({ page: 'gate', id: campaign.gate('source').id });
  await sees(/Your choice/);
  await press('Enter');
  await paste(join(dir, 'eu'));
  await press('Tab');
  await sees(/euler\.txt/);
});
