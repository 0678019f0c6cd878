import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { objectionTo } from '../../src/campaign/admission.ts';
import { amendmentDraft } from '../../src/campaign/amend/gate.ts';
import { macrosAgreedByAll, macrosInForce } from '../../src/campaign/amend/macros.ts';
import { amendmentEvent } from '../../src/campaign/amend/plan.ts';
import { memoryState } from '../../src/campaign/memory-state.ts';
import { campaignOf } from '../../src/campaign/state.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { paperDocument } from '../../src/reports/paper/index.ts';
import { sourceOf } from '../../src/reports/paper/typeset.ts';
import { recordOf } from '../../src/reports/record/index.ts';
import { belayHere } from '../support/belay-here.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { counterexample, defects, lemma, objection, proof, reply, ruling, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';

const OLD = '$n$ is a positive integer.';
const NEW = '$n$ is an ODD positive integer.';

const statuses = ({ state }) => Object.fromEntries(state.claims.all().map(({ id, status }) => [id, status]));
const propose = (campaign, claimId, from, to) =>
  campaign.send({ type: 'amend', claimId, edited: amendmentDraft(campaign.state, claimId).replace(from, to) });

/** Two rungs and the conjecture, each citing the one before, and signed. */
async function signed(script = {}) {
  const prover = (text) => {
    const uses = [...text.matchAll(/^### (I\d+)$/gm)].at(-1)?.[1];
    return proof(`By ${uses ?? 'hand'}, it holds.`, uses ? { uses } : {});
  };
  const campaign = scriptedCampaign({ script: { prover, ...script }, rulesOnly: true });
  await campaign.climb();
  await campaign.answer('sign-off', 'waive', 'A test.');
  expect(campaign.summary().outcome).toBe('proved');
  return campaign;
}

test('the preview shows only the paragraphs that change', async () => {
  const campaign = await signed();
  const preview = async (to) => {
    await propose(campaign, 'root', /(?<=## DEFINITIONS\n)[^#]*/, `${to}\n\n`);
    await campaign.run();
    return campaign.gate('amendment').evidence.at(-1).text;
  };
  expect(await preview(`${OLD}\n\nA zorp is odd.`)).toBe('It would gain:\nA zorp is odd.\n\nUnchanged: 1 paragraph.');
  expect(await preview(NEW)).toBe(`It was:\n${OLD}\n\nIt would be:\n${NEW}`);
});

test('an amendment does not wipe out a challenge, whichever came first', async () => {
  const campaign = await signed();
  await propose(campaign, 'root', OLD, NEW);
  await campaign.send({ type: 'challenge', claimId: 'I01', reason: 'It fails at 2.' });
  expect(campaign.openGates()).toEqual(['retraction']);
  await expect(propose(campaign, 'root', OLD, NEW)).rejects.toThrow(/while I01 is challenged/);
  await campaign.answer('retraction', 'keep', 'It does hold at 2.');
  expect(campaign.openGates()).toEqual(['amendment']);
});

test('an amendment waits for an external verdict to be read', async () => {
  const campaign = await signed();
  await campaign.send({ type: 'set-floor', floor: 'RED' });
  await campaign.send({ type: 'external-verdict', claimId: 'I01', text: 'Step 1 is wrong.' });
  await expect(propose(campaign, 'root', OLD, NEW)).rejects.toThrow(/verdict on I01 is not yet ruled on/);
});

test('a signature is not admitted over a challenged foundation', async () => {
  const { dir, state } = await signed();
  const signature = { type: 'outcome_signed', outcome: 'proved', claimId: 'root', waiver: 'A test.' };
  expect(objectionTo(state, signature)).toBeUndefined();
  await sendCommand(dir, { type: 'challenge', claimId: 'I01', reason: 'It fails at 2.' });
  expect(objectionTo(state, signature).message).toContain('I01 is challenged');
});

test('a changed definition is previewed, and then every old proof is refereed under it', async () => {
  const campaign = await signed();
  const { dir, state, requests } = campaign;
  const file = join(scratch(), 'contract.md');
  writeFileSync(file, (await belayHere('amend', dir, 'root', '--draft')).stdout);
  expect(await belayHere('amend', dir, 'root', '--edited', file)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/as it stands/),
  });
  writeFileSync(file, readFileSync(file, 'utf8').replace(OLD, NEW));
  const { stdout } = await belayHere('amend', dir, 'root', '--edited', file);
  expect(stdout).toMatch(/signature falls[\s\S]*root \(frozen.*becomes I03[\s\S]*I01 \(frozen[\s\S]*I02 \(frozen/);
  expect(campaign.summary().outcome).toBe('proved');

  const whole = amendmentEvent(state, campaign.summary().amendment);
  expect(objectionTo(state, whole).message).toContain('did not agree');
  expect(objectionTo(state, { ...whole, superseded: whole.superseded.slice(0, 1) }).message).toContain(
    'leaves standing',
  );

  await sendCommand(dir, { type: 'answer', gateId: campaign.gate('amendment').id, choice: 'amend' });
  expect(Object.values(statuses(campaign))).not.toContain('frozen');
  expect(campaign.summary()).toMatchObject({ outcome: 'open', rootId: 'I03', ladder: ['I04', 'I05', 'I03'] });
  expect(recordOf(campaign.store).steps.findLast(({ lane, kind }) => lane === 'R' && kind === 'verdict').status).toBe(
    'open',
  );
  expect(readFileSync(join(dir, 'conjecture.tex'), 'utf8')).toContain('ODD');

  requests.length = 0;
  await campaign.run();
  expect(statuses(campaign)).toMatchObject({ root: 'superseded', I01: 'superseded', I03: 'frozen', I05: 'frozen' });
  expect([campaign.asked('prover').length, campaign.asked('verifier').length]).toEqual([0, 15]);
  expect(campaign.asked('verifier').every(({ text }) => text.includes(NEW) && !text.includes(OLD))).toBe(true);
  expect(state.proofs.get(state.claims.get('I03').proofId).cites).toEqual(['I05']);
  await campaign.answer('sign-off', 'waive', 'Again.');
  expect(auditCampaign(campaign.store)).toEqual([]);
  expect((await belayHere('hint', dir, 'Try', '--for', 'I01')).exitCode).toBe(2);
});

test('what rests on an amended rung is open until that is certified again', async () => {
  const verifier = (text) => (/STATEMENT\nIt NEVER/.test(text) ? defects(objection('B')) : undefined);
  const campaign = await signed({ verifier });
  await propose(campaign, 'I01', 'It holds', 'It NEVER holds');
  await campaign.answer('amendment', 'keep');
  expect(campaign.summary().outcome).toBe('proved');

  campaign.script.prover = campaign.script.reviser = reply(verdict('no-progress'));
  await propose(campaign, 'I01', 'It holds', 'It NEVER holds');
  await campaign.answer('amendment', 'amend');
  expect(statuses(campaign)).toEqual({ root: 'open', I01: 'superseded', I02: 'open', I03: 'open' });
  expect(campaign.summary().outcome).toBe('open');

  await propose(campaign, 'I03', 'It NEVER holds', 'It always holds');
  campaign.script.prover = proof('Afresh.');
  campaign.script.triage = (text) => ruling(text, 'overruled');
  await campaign.answer('amendment', 'amend');
  expect(statuses(campaign)).toMatchObject({ root: 'frozen', I02: 'frozen', I04: 'frozen' });
  expect(campaign.state.proofs.get(campaign.state.claims.get('I02').proofId).cites).toEqual(['I04']);
  expect([campaign.summary().outcome, campaign.openGates()]).toEqual(['open', ['sign-off']]);
  expect(auditCampaign(campaign.store)).toEqual([]);
});

test('a counterexample is heard again, and refutes nothing until then', async () => {
  const script = { refuter: counterexample, prover: reply(lemma('1', 'So.'), verdict('partial')) };
  const campaign = scriptedCampaign({ mode: 'prove', script, rulesOnly: true });
  await campaign.run();
  expect(campaign.statusOf('I01')).toBe('refuted');
  await propose(campaign, 'I01', 'positive integer', 'even integer');
  Object.assign(script, { refuter: undefined, prover: undefined, reviser: reply(verdict('no-progress')) });
  script.verifier = (text) => (text.includes('statement is false') ? defects(objection('B', 'By hand')) : undefined);
  await campaign.answer('amendment', 'amend');
  expect(statuses(campaign)).toEqual({ I01: 'superseded', N01: 'superseded', I02: 'frozen', N02: 'rejected' });
  expect(auditCampaign(campaign.store)).toEqual([]);
});

test('a finding against the old proof is not lost by amending, and the files no longer resume it', async () => {
  const script = {
    verifier: (_text, { nth }) => (nth === 1 ? defects(objection('B', 'it holds', 'A REAL HOLE')) : undefined),
  };
  const campaign = scriptedCampaign({ proof: 'Clearly it holds.', script, rulesOnly: true });
  await campaign.run();
  await propose(campaign, 'I01', 'positive', 'large');
  await campaign.answer('amendment', 'amend');
  expect(campaign.asked('triage').at(-1).text).toMatch(/large integer[\s\S]*A REAL HOLE/);
  expect(campaign.statusOf('I02')).toBe('rejected');

  const [statement, text] = ['s.md', 'p.md'].map((name) => join(scratch(), name));
  writeFileSync(statement, campaign.summary().posed);
  writeFileSync(text, 'Clearly it holds.');
  expect(await belayHere('verify', statement, text, '--dir', campaign.dir)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/amended/),
  });
});

test('a Contract that is not yet approved is edited at its gate', async () => {
  const { dir } = scriptedCampaign();
  expect(await belayHere('amend', dir, 'root', '--draft')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/Contract gate/),
  });
  expect((await belayHere('amend', dir, 'root')).exitCode).toBe(2);
});

test('after a direct proof, an amendment that is taken back buys no pass again, but needs a new signature', async () => {
  const campaign = scriptedCampaign({ settings: '[strategy]\ndirect = true', rulesOnly: true });
  await campaign.run();
  await campaign.answer('contract', 'reading-1');
  await campaign.answer('sign-off', 'waive', 'A test.');
  for (const [from, to] of [
    [OLD, NEW],
    [NEW, OLD],
  ]) {
    await propose(campaign, 'root', from, to);
    await campaign.answer('amendment', 'amend');
    expect([campaign.summary().outcome, campaign.openGates()]).toEqual(['open', ['sign-off']]);
  }
  expect(['prover', 'planner', 'verifier'].map((role) => campaign.asked(role).length)).toEqual([1, 0, 10]);
  await campaign.answer('sign-off', 'waive', 'Again.');
  expect(auditCampaign(campaign.store)).toEqual([]);
});

test('a card that gave an assumption is matched again under the new meaning', async () => {
  const campaign = scriptedCampaign({ proof: 'By [MEMORY: the zorp theorem], it holds.', rulesOnly: true });
  await campaign.run();
  await campaign.send({
    type: 'add-source',
    document: { name: 'the zorp theorem', text: 'Zorps hold.' },
    asCard: true,
  });
  expect(campaign.statusOf('I01')).toBe('frozen');
  campaign.script.matcher = reply(verdict('differs'));
  await propose(campaign, 'I01', '## WHAT', '## DEFINITIONS\nZorps are odd.\n\n## WHAT');
  await campaign.answer('amendment', 'amend');
  expect(campaign.statusOf('I02')).toBe('conditional');
});

test('a formula is shown with the macros that it was refereed for, or with none', async () => {
  const macros = '\\newcommand{\\bound}{2n}\n\\newcommand{\\N}{\\mathbb N}';
  const campaign = scriptedCampaign({ macros, context: macros, rulesOnly: true });
  const amend = async (claimId, from, to) => {
    await campaign.send({ type: 'amend', claimId, edited: amendmentDraft(campaign.state, claimId).replace(from, to) });
    await campaign.answer('amendment', 'amend');
  };
  await campaign.climb();
  expect(macrosInForce(campaign.state)).toBe(macros);
  await amend('root', '{2n}', '{7n}');
  expect(macrosInForce(campaign.state)).toBe(macros.replace('2n', '7n'));
  expect(sourceOf(paperDocument(campaign.state))).not.toContain('2n');
  await amend(campaign.summary().ladder[0], '{7n}', '{9n}');
  expect(macrosInForce(campaign.state)).toBe('\\newcommand{\\N}{\\mathbb N}');
  expect(sourceOf(paperDocument(campaign.state))).toMatch(/bound\\\}\\\{7n[\s\S]*bound\\\}\\\{9n/);
});

test('a macro that a card defines in its own way is shown by its name', () => {
  const macros = '\\newcommand{\\bound}{2n}\n\\newcommand{\\N}{\\mathbb N}';
  const state = memoryState();
  state.campaign.put(campaignOf(scriptedCampaign({ macros, context: macros, rulesOnly: true }).state));
  const add = (id, text) => state.cards.put({ id, citation: 'A paper', text });
  add('S01', '\\newcommand{\\N}{\\mathbb N} \\newcommand{\\other}{3}');
  expect(macrosAgreedByAll(state)).toBe(macros);
  add('S02', '\\newcommand{\\bound}{n^2} It is at most $\\bound$.');
  expect(macrosAgreedByAll(state)).toBe('\\newcommand{\\N}{\\mathbb N}');
});
