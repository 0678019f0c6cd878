import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { lookUp } from '../../src/campaign/ask/look-up.ts';
import { askQuestion } from '../../src/orchestrator/ask.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { belayHere } from '../support/belay-here.ts';
import { scriptedCampaign, scriptedProvider } from '../support/campaign.ts';
import { defects, END, objection, reply, step, verdict } from '../support/replies.ts';

const asking = ({ dir, script, requests }, question) =>
  askQuestion(dir, question, { world: { connect: async () => scriptedProvider(script, requests) } });

test('it reads the Ledger, looks up a report, remembers the conversation, and reaches no referee', async () => {
  const colleague = (_text, { nth }) => (nth === 1 ? '<tool name="lookup">P1</tool>' : 'COLLEAGUE: P1 fails at zero.');
  const verifier = (text) =>
    text.includes('Second') ? undefined : defects(objection('B', 'it holds', 'ZERO BREAKS IT'));
  const campaign = scriptedCampaign({ proof: 'Clearly it holds.', script: { colleague, verifier }, rulesOnly: true });
  await campaign.run();
  expect(await asking(campaign, 'Why did it fail?')).toMatchObject({
    id: 'E1',
    answer: 'COLLEAGUE: P1 fails at zero.',
  });
  const [first, second] = campaign.asked('colleague');
  expect(first.text).toContain('I01 (root) is rejected');
  expect(second.text.split('<tool name="lookup">').at(-1)).toMatch(/ZERO BREAKS IT[\s\S]*Clearly it holds/);
  await asking(campaign, 'And now?');
  expect(campaign.asked('colleague')[2].text).toContain('Why did it fail?\nYou answered: COLLEAGUE');

  await campaign.send({ type: 'submit-proof', claimId: 'I01', text: 'Second try.' });
  const others = campaign.requests.filter(({ role }) => role !== 'colleague');
  expect(others.filter(({ text }) => /COLLEAGUE|Why did it fail/.test(text))).toEqual([]);
  expect(lookUp(campaign.state, 'zero breaks', 1)).toMatch(/^A\d+-1: ZERO BREAKS IT/);
  expect(auditCampaign(campaign.store)).toEqual([]);
});

test.each([
  ['prose', 'It stands.'],
  ['prose and a marker', `It stands.\n${END}`],
  ['a step with no marker', step({ id: 1, kind: 'idea' }, { statement: 'It stands.' })],
  ['a verdict', reply(verdict('clean', 'It stands.'))],
  ['a step of no known kind', reply(step({ id: 1, kind: 'answer' }, { statement: 'It stands.' }))],
  ['a step left open', '<step id="1" kind="verdict"><statement>It stands.'],
])('%s is an answer, and nothing else is bought, even in a pause', async (_name, colleague) => {
  const campaign = scriptedCampaign({ script: { colleague } });
  await sendCommand(campaign.dir, { type: 'pause', paused: _name === 'prose' });
  expect((await asking(campaign, 'Where do things stand?')).answer).toContain('It stands.');
  expect(campaign.requests.map(({ role }) => role)).toEqual(['colleague']);
  expect(campaign.summary().spentUsd).toBeGreaterThan(0);
  expect(auditCampaign(campaign.store)).toEqual([]);
});

test('a proposal does nothing until it is accepted, and is accepted once', async () => {
  const propose = (id, part) => step({ id, kind: 'idea', part, about: 'root' }, { statement: `A ${part} modulo 8.` });
  const colleague = reply(verdict('answered'), propose(1, 'hint'), propose(2, 'rung'), propose(3, 'experiment'));
  const campaign = scriptedCampaign({ script: { colleague, prover: reply(verdict('no-progress')) }, rulesOnly: true });
  await campaign.climb('top');
  const { proposals } = await asking(campaign, 'What next?');
  expect([campaign.state.hints.all(), campaign.state.claims.all().length]).toEqual([[], 1]);
  for (const { id } of proposals) await campaign.send({ type: 'accept', proposalId: id });
  expect(campaign.state.hints.all()).toMatchObject([{ claimId: 'root', text: 'A hint modulo 8.' }]);
  expect(campaign.state.claims.get('I01').statement).toBe('A rung modulo 8.');
  expect(campaign.asked('refuter').at(-1).text).toContain('A experiment modulo 8.');
  expect(await belayHere('accept', campaign.dir, 'e1.1')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/already/),
  });
});

test('it stays under the cap, and the same words take the question up again', async () => {
  const campaign = scriptedCampaign({ settings: '[budget]\nusd = 0.01', script: { colleague: 'Fine.' } });
  await expect(asking(campaign, 'Well?')).rejects.toThrow(/budget does not allow/);
  expect(campaign.requests).toEqual([]);
  await sendCommand(campaign.dir, { type: 'set-cap', capUsd: 5 });
  expect(await asking(campaign, 'Well?')).toMatchObject({ id: 'E1', answer: 'Fine.' });
});

test('a running orchestrator answers it', async () => {
  const campaign = scriptedCampaign({ script: { colleague: 'From beside.' } });
  const stop = new AbortController();
  let running = Promise.resolve();
  await new Promise((onReady) => {
    running = campaign.run({ stay: true, signal: stop.signal, onReady });
  });
  const { json } = await belayHere('ask', campaign.dir, 'Well?', '--json');
  stop.abort();
  await running;
  expect(json.answer).toBe('From beside.');
  expect(campaign.summary().sessions).toBe(1);
});

test('by relay it names the prompt, and prints the reply when asked again', async () => {
  const { dir } = scriptedCampaign({ settings: '[providers.main]\nkind = "relay"' });
  const waiting = await belayHere('ask', dir, 'Well?');
  expect(waiting.exitCode).toBe(3);
  expect(readFileSync(/Paste (\S+)/.exec(waiting.stderr)[1], 'utf8')).toContain('ROLE: colleague');
  writeFileSync(join(dir, 'relay', 'A1.reply.md'), `Pasted.\n${END}`);
  expect(await belayHere('ask', dir, 'Well?')).toMatchObject({ exitCode: 0, stdout: 'Pasted.\n' });
  expect((await belayHere('show', dir, 'E1')).stdout).toContain('Pasted.');
  expect((await belayHere('ask', dir, ' ')).exitCode).toBe(2);
});

test('a team of another architecture can be asked about', async () => {
  const campaign = scriptedCampaign({ mode: 'paired', script: { colleague: reply(verdict('proved', 'Not begun.')) } });
  expect((await asking(campaign, 'Well?')).answer).toContain('Not begun.');
  expect([campaign.requests.length, auditCampaign(campaign.store)]).toEqual([1, []]);
});
