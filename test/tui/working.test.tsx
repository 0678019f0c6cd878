import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsIn } from '../../src/orchestrator/session.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { reply, step, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import { openScreen } from './open-screen.tsx';

async function frozen(script = {}) {
  const campaign = scriptedCampaign({ mode: 'prove', script, rulesOnly: true });
  await campaign.run();
  return campaign;
}

test('an answer opens what it cites, and its proposal is accepted after a confirmation', async () => {
  const hint = step({ id: 1, kind: 'idea', part: 'hint' }, { statement: 'Try parity.' });
  const campaign = await frozen({ colleague: reply(verdict('answered', 'See P1.'), hint) });
  await campaign.send({ type: 'ask', text: 'Well?' });
  const { press, sees } = openScreen(campaign);
  await press('a', 'Esc');
  await sees(/You: Well\?[\s\S]*See P1[\s\S]*a proposed hint/);
  await press('Tab', 'Enter');
  await sees(/Proof of I01/);
  await press('Esc', 'Tab', 'Enter');
  await sees(/Accept E1.1/);
  expect(campaign.state.hints.all()).toEqual([]);
  await press('y');
  await sees(/an accepted hint/);
});

test('a question on the relay leads to its prompt', async () => {
  const campaign = scriptedCampaign({ settings: '[providers.main]\nkind = "relay"\n' });
  await campaign.send({ type: 'ask', text: 'Well?' });
  await campaign.run();
  const { press, sees } = openScreen(campaign);
  await press('a', 'Esc');
  await sees(/You: Well\?[\s\S]*Take the prompt of A\d/);
  await press('Tab', 'Enter');
  await sees(/Answer your question E1[\s\S]*Press y to copy/);
});

test('an edited Contract leads to its preview', async () => {
  const campaign = await frozen();
  const { press, sees, paste } = openScreen(campaign);
  await press(':', ...'amend', 'Enter', 'Down');
  await paste('Suppose zorps. ');
  await press('Ctrl-S', 'y');
  await sees(/G1 shows what would fall/);
  await press('g');
  await sees(/I01 \(frozen; Test\) becomes I02[\s\S]*Suppose zorps/);
});

test('searching the literature is turned on and off, once Ctrl-U has cleared a wrong word', async () => {
  const campaign = scriptedCampaign();
  const { press, sees } = openScreen(campaign);
  for (const choice of ['on', 'off']) {
    await press(':', ...'zorp', 'Ctrl-U', ...'lit', 'Enter', ...choice, 'Enter', 'y');
    await sees(new RegExp(`Searching the literature is ${choice}`));
    expect(settingsIn(campaign.dir).literature.enabled).toBe(choice === 'on');
  }
});

test('material and earlier results are added, and vouched for', async () => {
  const [theirs, data] = [join(scratch(), 'theirs'), join(scratch(), 'data.csv')];
  cpSync((await frozen()).dir, theirs, { recursive: true });
  writeFileSync(data, '1,2');
  const campaign = scriptedCampaign();
  const { press, sees, paste } = openScreen(campaign);
  for (const [form, path, words] of [
    ['material', data, /Scripts can read data.csv/],
    ['build-on', theirs, /S01 Test \(I01 of someone else's[\s\S]*data.csv 1 file/],
  ]) {
    await press(':', ...form, 'Enter');
    await paste(path);
    await press('Enter', 'y');
    await sees(words);
  }
  await press(':', ...'vouch', 'Enter', 'Enter', 'y');
  await sees(/Done/);
  expect(campaign.state.cards.get('S01').imported.vouched).toBe(true);
});
