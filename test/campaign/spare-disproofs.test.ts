import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { verificationText } from '../../src/reports/verification.ts';
import { belayHere } from '../support/belay-here.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { counterexample, defects, objection, reply, ruling, step, verdict } from '../support/replies.ts';
import { givesUp, proved } from './certification/runs.ts';

const QUESTION = 'Is it true that $n^2+n+41$ is always prime?';
const another = counterexample.replace(/(?<=<(statement|argument)>)[^<]*/g, 'Seven breaks it.');
const triage = (text) => ruling(text, text.includes('Seven') ? 'overruled' : 'upheld');
const answer = (statement) =>
  reply(step({ id: 1, kind: 'verdict', outcome: 'complete' }, { statement, argument: '40.' }));
const statuses = (campaign) => ['I01', 'N01', 'N02'].map(campaign.statusOf);

test('two disproofs cost one hearing', async () => {
  const campaign = await proved({ prover: another, refuter: counterexample });
  expect(statuses(campaign)).toEqual(['refuted', 'frozen', 'set-aside']);
  expect(campaign.requests).toHaveLength(7);
  expect(auditCampaign(campaign.store)).toEqual([]);
});

test('the second is heard when the first fails', async () => {
  const verifier = (text) => (text.includes('n = 5') ? defects(objection('B', 'By hand.')) : undefined);
  const script = { prover: another, refuter: counterexample, verifier, triage };
  const campaign = await proved(script);
  expect(statuses(campaign)).toEqual(['refuted', 'rejected', 'frozen']);
});

test('the second is heard when the first is retracted', async () => {
  const campaign = await proved({ prover: another, refuter: counterexample, triage });
  await campaign.send({ type: 'challenge', claimId: 'N01', reason: 'It holds at 5' });
  await campaign.answer('retraction', 'retract');
  expect(statuses(campaign)).toEqual(['refuted', 'retracted', 'frozen']);
  expect(auditCampaign(campaign.store)).toEqual([]);
});

test('a counterexample to a question waits for a Prover who answers no', async () => {
  const campaign = await proved({ prover: answer('No.'), refuter: counterexample }, { posed: QUESTION });
  expect(statuses(campaign)).toEqual(['frozen', 'set-aside', undefined]);
  expect(campaign.requests).toHaveLength(7);
});

test('a counterexample to a question is heard if the Prover fails', async () => {
  const campaign = await proved({ prover: givesUp, refuter: counterexample }, { posed: QUESTION });
  expect(statuses(campaign)).toEqual(['refuted', 'frozen', undefined]);
});

test('a yes cannot freeze past a counterexample that a retracted no had spared', async () => {
  const campaign = await proved({ prover: answer('No.'), refuter: counterexample }, { posed: QUESTION });
  await campaign.send({ type: 'challenge', claimId: 'I01', reason: 'It is prime at 40' });
  await campaign.answer('retraction', 'retract');
  campaign.script.prover = answer('Yes.');
  campaign.script.matcher = reply(verdict('differs'));
  campaign.script.triage = (text) => ruling(text, 'overruled');
  await campaign.send({ type: 'hint', claimId: 'I01', text: 'Try yes' });
  expect(campaign.openGates()).toEqual(['conflict']);
});

test('a replay hears the disproof that was heard when it was recorded', async () => {
  let release = () => {};
  const late = new Promise((resolve) => {
    release = () => resolve(counterexample);
  });
  const campaign = await proved({ prover: another, refuter: () => late, verifier: () => void release() });
  const [recording, dir] = ['recording', 'replay'].map((name) => join(campaign.dir, '..', name));
  await belayHere('record', campaign.dir, recording);
  const { exitCode, json } = await belayHere('demo', recording, '--headless', '--dir', dir, '--json');
  expect([exitCode, json.chain.map(({ status }) => status)]).toEqual([0, ['refuted', 'frozen', 'set-aside']]);
});

const ASSUMING = 'By [SOURCE-BLOCKED: Euclid, Elements], six breaks it.';

test('the report gives the counterexample that refutes, not an earlier conditional one', async () => {
  const campaign = scriptedCampaign({ mode: 'prove', rulesOnly: true, script: { prover: givesUp } });
  await sendCommand(campaign.dir, { type: 'counterexample', claimId: 'I01', text: ASSUMING });
  await campaign.send({ type: 'counterexample', claimId: 'I01', text: 'Seven breaks it.' });
  expect(statuses(campaign)).toEqual(['refuted', 'conditional', 'frozen']);
  expect(verificationText(campaign.store)).not.toContain('Conditional on');
});

test('the gate of a false rung gives the counterexample that refutes, not a later conditional one', async () => {
  const triage = (text) => ruling(text, 'unclear');
  const verifier = (text, { seat }) =>
    seat === 1 && text.includes('Seven') ? defects(objection('B', 'Seven breaks it.')) : undefined;
  const campaign = scriptedCampaign({ rulesOnly: true, script: { prover: givesUp, verifier, triage } });
  await campaign.climb();
  await campaign.send({ type: 'counterexample', claimId: 'I01', text: 'Seven breaks it.' });
  await campaign.send({ type: 'counterexample', claimId: 'I01', text: ASSUMING });
  await campaign.answer('source', 'decline');
  for (const { id } of campaign.state.gates.open().toReversed())
    await campaign.send({ type: 'answer', gateId: id, choice: 'dismiss', note: 'It does break.' });
  expect(statuses(campaign)).toEqual(['refuted', 'frozen', 'conditional']);
  expect(campaign.gate('counterexample').question).toContain('by the certified N01');
});
