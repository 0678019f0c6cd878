import { describe, expect, test } from 'vitest';
import { auditCampaign } from '../../../src/audit/index.ts';
import { submit } from '../../../src/campaign/certification/submission.ts';
import { sendCommand } from '../../../src/orchestrator/client.ts';
import { scriptedCampaign } from '../../support/campaign.ts';
import { counterexample, defects, lemma, objection, reply, ruling, step, verdict } from '../../support/replies.ts';
import { givesUp, overruled, proved, ran, result } from './runs.ts';

const PROOF = 'First $a < b$. Then it holds. So we are done.';
const idea = (statement) => step({ id: 'i', kind: 'idea' }, { statement });
const once =
  (answer) =>
  (_, { nth }) =>
    nth === 1 ? answer : undefined;
const addCard = (text) => ({ type: 'add-source', document: { name: `${text}.md`, text }, asCard: true });

const verified = (script, options) => ran({ proof: PROOF, script, ...options });

test.each([
  ['a ruling', step({ id: 1, kind: 'check', about: 'F1', outcome: 'upheld' }, { statement: 'It stands.' })],
  ['an objection', step({ id: 1, kind: 'objection', class: 'B' }, { statement: 'Another flaw.' })],
])('a Triage that is cut off cannot write over %s when it is carried on', async (_, text) => {
  const triage = (shown, { nth }) => (nth === 1 ? { kind: 'reply', text, stop: 'cut-off' } : overruled(shown));
  const campaign = await verified({ verifier: once(defects(objection('B', 'it holds'))), triage });
  expect(campaign.asked('triage')[1].identity).toMatch(/round-1\/turn-2$/);
  expect(campaign.statusOf('I01')).not.toBe('frozen');
});

describe('a mark is not lost on the way', () => {
  const done = verdict('complete', 'By 1.', { uses: '1' });

  test.each([
    ['between the fields of a step', reply(lemma('1', 'So.').replace('</step>', '[MEMORY: Weil]</step>'), done)],
    ['in the first of two verdicts', reply(lemma('1', 'So.'), verdict('complete', '[MEMORY: Weil]'), done)],
  ])('%s', async (_, prover) => {
    expect(result(await proved({ prover }))).toMatchObject({ status: 'conditional', assumptions: ['Weil'] });
  });

  test('in a remark on a step that the Reviser leaves alone', async () => {
    const campaign = await proved({
      prover: reply(idea('Step 2 is [MEMORY: Weil].'), lemma('2', 'Known.'), lemma('1', 'So.', { uses: '2' }), done),
      verifier: once(defects(objection('C', 'So.'))),
      triage: (text, { nth }) => ruling(text, nth === 1 ? 'upheld' : 'overruled'),
    });
    expect(result(campaign)).toMatchObject({ status: 'conditional', assumptions: ['Weil'] });
  });

  test('in a step that the assembly of a sketch writes again', async () => {
    const replies = [reply(lemma('1', '', { status: 'open' }), verdict('partial')), reply(verdict('complete'))];
    const prover = (_, { nth }) => replies[nth - 1] ?? reply(lemma('1', 'Only by [MEMORY: Weil].'), done);
    expect(result(await proved({ prover }))).toMatchObject({ status: 'conditional', assumptions: ['Weil'] });
  });

  test('in a verdict that speaks of a lemma which is kept', async () => {
    const ending = verdict('partial', 'Step 1 rests on [MEMORY: A. Weil]. The odd case is a [GAP].');
    const campaign = await proved({ prover: (_, { nth }) => (nth === 1 ? reply(lemma('1', 'So.'), ending) : givesUp) });
    if (!campaign.state.lemmas.get('L1').certifiedAs) await campaign.send({ type: 'certify-lemma', lemmaId: 'L1' });
    expect(campaign.statusOf('I02')).toBe('conditional');
  });

  test('in a remark that older rules ignored', async () => {
    const prover = reply(idea('There is a [GAP] in step 1.'), lemma('1', 'So.'), done);
    const campaign = scriptedCampaign({
      mode: 'prove',
      rulesOnly: true,
      script: { prover },
      rules: 1,
      replay: { answers: {} },
    });
    await campaign.run();
    const { state } = campaign;
    expect(state.jobs.all().find(({ role }) => role === 'prover').turns[0].rules).toBe(1);
    // As the first release stored them.
    const steps = state.proofs.all()[0].steps.map(({ remarks: _remarks, ...stored }) => stored);
    const { proof } = submit(state, state.claims.get('I01'), { attempt: 9, revision: 0, own: false, steps });
    expect([proof.rules, proof.defects]).toEqual([2, [expect.stringContaining('admits a [GAP]')]]);
  });

  test('a card that gives one of two unnamed results does not discharge the other', async () => {
    const matcher = (text) => reply(verdict(/follows “[^”]*second/.test(text) ? 'differs' : 'gives'));
    const campaign = await verified({ matcher }, { proof: 'The first holds [MEMORY]. The second holds [MEMORY].' });
    await campaign.send(addCard('The first holds.'));
    expect(Object.keys(campaign.state.proofs.all()[0].discharged)).toHaveLength(1);
    expect(campaign.statusOf('I01')).toBe('conditional');
  });
});

describe('an objection is not lost on the way', () => {
  const trifle = defects(objection('C', 'First', 'A trifle.'));
  const fatal = { quote: 'it holds', statement: 'It divides by zero.' };

  test('beside a tool call', async () => {
    const verifier = (text, { seat }) =>
      seat === 5 && !text.includes('RAN') ? `${objection('B')}\n<tool name="python">print(1)</tool>` : undefined;
    const campaign = await verified({ verifier }, { runTool: async () => ({ ok: true, text: 'RAN' }) });
    expect([result(campaign).status, auditCampaign(campaign.store)]).toEqual(['rejected', []]);
  });

  test.each([
    ['as a ruling on no finding', (text) => step({ id: 9, kind: 'check', outcome: 'upheld' }, fatal) + overruled(text)],
    ['as a computation', (text) => step({ id: 9, kind: 'computation', class: 'B' }, fatal) + overruled(text)],
    ['in a reply that is cut off', (text, { nth }) => (nth > 1 ? overruled(text) : objection('B'))],
  ])('when Triage takes it up %s', async (_, triage) => {
    const campaign = await verified({ verifier: once(trifle), triage });
    expect([result(campaign).status, auditCampaign(campaign.store)]).toEqual(['rejected', []]);
  });

  test.each([
    ['a defect that Triage takes up', (text) => objection('B', 'it holds', 'It is false.', 9) + overruled(text)],
    ['a citation that nobody has read', (text) => ruling(text, 'needs-source')],
  ])('a late external verdict with %s is a challenge, and no clean audit', async (_, triage) => {
    const campaign = await verified({ clerk: trifle, triage });
    await campaign.send({ type: 'external-verdict', claimId: 'I01', text: 'I have doubts.' });
    expect([campaign.openGates(), campaign.state.proofs.all()[0].externalsClean]).toEqual([['retraction'], 0]);
    expect(auditCampaign(campaign.store)).toEqual([]);
  });

  test('an external verdict that arrives together with a card', async () => {
    const campaign = scriptedCampaign({ proof: PROOF, rulesOnly: true, script: { clerk: defects(objection('B')) } });
    await sendCommand(campaign.dir, { type: 'external-verdict', claimId: 'I01', text: 'It is wrong.' });
    await campaign.send(addCard('A theorem.'));
    expect(result(campaign).status).toBe('rejected');
  });
});

test.each([undefined, 'Add the case $n = 0$ [GAP].'])(
  'a minor grade with the mending %j is major',
  async (argument) => {
    const fields = { statement: 'A slip.', ...(argument && { argument }) };
    const triage = reply(step({ id: 1, kind: 'check', about: 'F1', outcome: 'upheld', severity: 'minor' }, fields));
    expect(result(await verified({ verifier: once(defects(objection('B'))), triage })).severity).toBe('major');
  },
);

test.each(['By {cite:p}`weil`, it holds.', 'By \\cite[Theorem 2]\n  {weil}, it holds.'])(
  '%j is conditional',
  async (proof) => {
    expect(result(await verified({}, { proof }))).toMatchObject({ status: 'conditional', assumptions: ['[weil]'] });
  },
);

test("a Reviser's counterexample is heard", async () => {
  const campaign = await proved({ verifier: once(defects(objection('C'))), reviser: counterexample });
  expect([result(campaign).status, auditCampaign(campaign.store)]).toEqual(['refuted', []]);
});

test('the answer "no" is not signed as a proof of the conjecture', async () => {
  const prover = reply(step({ id: 1, kind: 'verdict', outcome: 'complete' }, { statement: 'No.', argument: '40.' }));
  const campaign = scriptedCampaign({ posed: 'Is $n^2+n+41$ always prime?', rulesOnly: true, script: { prover } });
  await campaign.climb('top');
  expect(campaign.gate('sign-off').question).toContain('the question is answered (No.)');
});

describe('a doubt is not forgotten', () => {
  test('a challenged counterexample does not show as refuted', async () => {
    const campaign = await proved({ prover: givesUp, refuter: counterexample });
    await campaign.send({ type: 'challenge', claimId: 'N01', reason: 'It misses a hypothesis' });
    expect(result(campaign).status).toBe('pending');
  });

  test('a finding follows its statement into another typesetting', async () => {
    const script = { verifier: once(defects(objection('B', 'it holds', 'EARLIER'))) };
    const campaign = scriptedCampaign({ rulesOnly: true, script, repair: false });
    await campaign.run();
    await campaign.answer('contract', 'reading-1');
    await campaign.answer('ladder', 'approve', '', '## Same\nFor every positive integer \\(n\\), the claim holds');
    await campaign.send({ type: 'submit-proof', claimId: 'root', text: PROOF });
    expect(campaign.state.proofs.of('root')[0].carried).toMatchObject([{ text: expect.stringContaining('EARLIER') }]);
  });

  test('a withdrawn card does not come back by being quoted again', async () => {
    const card = step({ id: 1, kind: 'idea', part: 'card' }, { quote: 'every sum is small', statement: 'Small.' });
    const campaign = await verified({ reader: reply(card, verdict('found')) });
    const paper = (name) => ({
      type: 'add-source',
      document: { name, text: `${name} denies that every sum is small.` },
    });
    await campaign.send(paper('First'));
    await campaign.send({ type: 'challenge', claimId: 'S01', reason: 'It quotes a denial' });
    await campaign.answer('retraction', 'retract');
    await campaign.send(paper('Second'));
    expect(campaign.gate('retraction').question).toContain('S02');
  });

  test('a counterexample that is freed later does not refute the same answer', async () => {
    const refuter = counterexample.replace('By hand.', 'By [MEMORY: Euler].');
    const posed = 'Is it true that $n^2+n+41$ is always prime?';
    const campaign = await proved({ prover: givesUp, refuter }, { posed });
    expect(campaign.statusOf('N01')).toBe('conditional');
    campaign.script.prover = reply(
      step({ id: 1, kind: 'verdict', outcome: 'complete' }, { statement: 'No.', argument: '40.' }),
    );
    await campaign.send({ type: 'hint', claimId: 'I01', text: 'Try 40' });
    await campaign.send(addCard('Euler'));
    expect([campaign.statusOf('I01'), campaign.statusOf('N01')]).toEqual(['frozen', 'frozen']);
  });
});
