import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { auditCampaign } from '../../../src/audit/index.ts';
import { verificationText } from '../../../src/reports/verification.ts';
import { STATEMENT, scriptedCampaign } from '../../support/campaign.ts';
import {
  clean,
  counterexample,
  defects,
  findingIds,
  lemma,
  objection,
  proof,
  reply,
  ruling,
  SOUND,
  step,
  verdict,
} from '../../support/replies.ts';
import { givesUp, overruled, proved, ran, result } from './runs.ts';

const PROOF = 'First $a < b$. Then it holds, by $\\frac{1}{\\beta} > 0$. So we are done.';
const onSeats =
  (seats, answer) =>
  (_, { seat }) =>
    seats.includes(seat) ? answer : undefined;

const verified = (script, options) => ran({ proof: PROOF, script, ...options });

describe('a mark counts wherever it stands', () => {
  const withRemark = (remark) => reply(remark, lemma('1', 'So.'), verdict('complete', 'By 1.', { uses: '1' }));
  const idea = (statement) => step({ id: 'i', kind: 'idea' }, { statement });

  test.each([
    ['a remark', idea('There is a [GAP] in step 1.')],
    ['text outside the steps', 'There is a **[GAP]** in step 1.'],
  ])('a gap in %s reaches no referee, and dropping it is a finding', async (_, remark) => {
    const campaign = await proved({ prover: withRemark(remark), reviser: withRemark('') });
    expect(campaign.state.proofs.of('I01')[0].defects[0]).toContain('admits a [GAP]');
    expect(campaign.asked('triage')[0].text).toContain('There is a');
    expect(campaign.statusOf('I01')).toBe('rejected');
  });

  test('an assumption in a remark makes it conditional, and no referee sees the remark', async () => {
    const campaign = await proved({ prover: withRemark(idea('Step 1 is [MEMORY: REMARKED].')) });
    expect(result(campaign)).toMatchObject({ status: 'conditional', assumptions: ['REMARKED'] });
    expect(campaign.asked('verifier')[0].text).not.toContain('REMARKED');
  });

  test.each([
    { statement: 'Weil’s bound [MEMORY: Weil].' },
    { statement: 'Weil’s bound, from memory.' },
    { statement: 'Weil’s bound.', note: 'Not checked.' },
  ])('a known result %j makes it conditional', async (fields) => {
    const known = step({ id: 9, kind: 'idea', part: 'known' }, fields);
    const campaign = scriptedCampaign({ script: { drafter: (text) => `${known}\n${SOUND.drafter(text)}` } });
    await campaign.climb('top');
    expect([campaign.statusOf('root'), campaign.gate('sign-off')]).toEqual(['conditional', undefined]);
  });
});

describe('a citation is an assumption', () => {
  const CITING = 'By Theorem 2 of [SOURCE-BLOCKED: Weil, arXiv:2101.00001], it holds.';
  const paper = async () => ({
    ok: true,
    text: 'It is not the case that every sum is small. So it goes.',
    retrieved: ['arXiv'],
  });
  const card = reply(
    step({ id: 1, kind: 'idea', part: 'card' }, { quote: 'every sum is small', statement: 'Small.' }),
    verdict('found'),
  );
  const lack = reply(
    step({ id: 1, kind: 'objection', part: 'lack' }, { statement: 'It has no Theorem 2.' }),
    verdict('nothing'),
  );

  test('even when no referee says so', async () => {
    const campaign = await verified({}, { proof: 'By \\cite[Theorem 2]{weil, deligne}, it holds.' });
    expect(result(campaign)).toMatchObject({
      status: 'conditional',
      cleanPasses: 5,
      assumptions: ['[weil]', '[deligne]'],
    });
  });

  test('a work that can be reached is carded with its context, and matched', async () => {
    const campaign = await verified({ reader: card }, { proof: CITING, runTool: paper });
    expect(campaign.asked('matcher')[0].text).toContain('It is not the case that every sum is small.');
    expect(campaign.statusOf('I01')).toBe('frozen');
    expect(auditCampaign(campaign.store)).toEqual([]);
  });

  test('a work that lacks the result is a major finding', async () => {
    const campaign = await verified({ reader: lack }, { proof: CITING, runTool: paper });
    expect(result(campaign)).toMatchObject({ status: 'rejected', severity: 'major' });
    expect(verificationText(campaign.store)).toContain('It has no Theorem 2.');
  });

  test('also when it arrives later', async () => {
    const campaign = await verified({}, { proof: CITING, runTool: async () => ({ ok: false, text: 'No network.' }) });
    expect(campaign.statusOf('I01')).toBe('conditional');
    campaign.script.reader = (text) => lack.replace('part="lack"', `part="lack" for="${/^(Q\w+\.1):/m.exec(text)[1]}"`);
    await campaign.send({ type: 'add-source', document: { name: 'weil.pdf', text: 'Other things.' } });
    expect(result(campaign)).toMatchObject({ status: 'rejected', severity: 'major' });
  });

  test('a card can be withdrawn, and all that uses it is suspended', async () => {
    const campaign = await verified({ reader: card }, { proof: CITING, runTool: paper });
    await campaign.send({ type: 'challenge', claimId: 's01', reason: 'It quotes a denial' });
    expect([result(campaign).status, campaign.gate('retraction').evidence.at(-1).text]).toEqual([
      'pending',
      expect.stringContaining('I01 would be suspended'),
    ]);
    await campaign.answer('retraction', 'retract');
    expect(campaign.statusOf('I01')).toBe('suspended');
    expect(auditCampaign(campaign.store)).toEqual([]);
  });
});

describe('nothing that a referee says is lost', () => {
  const trifle = objection('C', 'First', 'A trifle.');

  test('Triage reads the whole report, and may take up what was not filed', async () => {
    const verifier = onSeats([1], reply(trifle, verdict('defects', 'FATAL: it divides by zero.')));
    const takenUp = step(
      { id: 9, kind: 'objection', class: 'B' },
      { quote: 'it holds', statement: 'It divides by zero.' },
    );
    const campaign = await verified({
      verifier,
      triage: (text) => (text.includes('FATAL') ? takenUp : '') + overruled(text),
    });
    expect(result(campaign)).toMatchObject({ status: 'rejected', severity: 'major' });
  });

  test.each(['computation', 'idea', 'lemma', 'check'])('a %s beside a clean verdict is a finding', async (kind) => {
    const verifier = onSeats([1], reply(step({ id: 1, kind }, { statement: 'At 40 it gives 41².' }), verdict('clean')));
    expect((await verified({ verifier })).statusOf('I01')).toBe('rejected');
  });

  test.each([
    [[1, 2], 'frozen'],
    [[1, 2, 3], 'rejected'],
  ])('what passes %j raised, in whatever quotation, and Triage calls pedantic, is %s', async (seats, status) => {
    const quotes = ['First', 'it holds', 'we are done'];
    const verifier = (_, { seat }) => (seats.includes(seat) ? defects(objection('C', quotes[seat - 1])) : undefined);
    const campaign = await verified({ verifier, triage: (text) => ruling(text, 'pedantic') });
    expect(result(campaign)).toMatchObject({ status, severity: status === 'frozen' ? undefined : 'minor' });
  });

  test('very many findings go to Triage in batches', async () => {
    const many = Array.from({ length: 120 }, (_, index) =>
      objection('C', `place ${index}`, `Fault ${index}`, index + 1),
    );
    const campaign = await verified({ verifier: onSeats([1], defects(...many)), triage: overruled });
    expect(
      campaign
        .asked('triage')
        .map(({ text }) => findingIds(text).length)
        .sort(),
    ).toEqual([20, 20, 50, 50, 50, 50]);
    expect(campaign.statusOf('I01')).toBe('frozen');
  });

  test('a rejection is minor only if every defect has its mending, and the report gives each defect once', async () => {
    const mended = (text) =>
      reply(
        step(
          { id: 1, kind: 'check', about: findingIds(text).join(' '), outcome: 'upheld', severity: 'minor' },
          { statement: 'A slip.', argument: 'Write $n \\ge 1$.' },
        ),
      );
    const minor = await verified({ verifier: defects(objection('B')), triage: mended });
    const report = verificationText(minor.store);
    expect(
      [report.match(/REJECTED, minor/), report.match(/^### /gm), report.match(/Write \$n/g)].map(
        (found) => found.length,
      ),
    ).toEqual([1, 1, 1]);
    const mixed = (text) =>
      mended(text)
        .replace('about="F1 ', 'about="')
        .replace('###', `${step({ id: 2, kind: 'check', about: 'F1', outcome: 'upheld' })}\n###`);
    expect(result(await verified({ verifier: defects(objection('B')), triage: mixed })).severity).toBe('major');
  });
});

describe('five passes are five readings', () => {
  test('one relay answer, saved five times, is one pass', async () => {
    const campaign = await verified({}, { settings: '[providers.main]\nkind = "relay"\n', rulesOnly: false });
    const relay = join(campaign.dir, 'relay');
    for (const [index, name] of readdirSync(relay).entries())
      writeFileSync(join(relay, name.replace('prompt', 'reply')), ' '.repeat(index) + clean);
    await campaign.run();
    expect(result(campaign)).toMatchObject({ status: 'pending', cleanPasses: 1, findings: [] });
    expect(campaign.state.calls.open()).toHaveLength(4);
    expect(auditCampaign(campaign.store)).toEqual([]);
  });

  test('external verdicts replace at most two', async () => {
    const campaign = scriptedCampaign({ proof: PROOF });
    await campaign.send({ type: 'pause', paused: true });
    for (const number of [1, 2, 3, 4, 5])
      await campaign.send({ type: 'external-verdict', claimId: 'I01', text: `The proof is correct (${number}).` });
    await campaign.send({ type: 'pause', paused: false });
    expect([campaign.asked('verifier').length, result(campaign).cleanPasses]).toEqual([3, 5]);
  });

  test('on a long proof, the five parts follow one another and cover it', async () => {
    const sentences = Array.from({ length: 1000 }, (_, index) => `Sentence ${index} holds.`);
    const campaign = await verified({}, { proof: sentences.join(' ') });
    const ends = campaign
      .asked('verifier')
      .toSorted((a, b) => a.seat - b.seat)
      .map(({ request: { prompt } }) =>
        [/begins with: Sentence (\d+)/, /(\d+) holds\.$/m].map((pattern, end) =>
          Number(pattern.exec(prompt.tail.split(/(?=It ends)/)[end])[1]),
        ),
      );
    expect([ends[0][0], ends[4][1]]).toEqual([0, 999]);
    expect(ends.slice(1).map(([start], index) => start - ends[index][1])).toEqual([1, 1, 1, 1]);
  });

  test('only the referee who hunts counterexamples may run a script, and the audit finds it blind', async () => {
    const verifier = (text, { seat }) =>
      seat >= 4 && !text.includes('RAN') ? '<tool name="python">print(1)</tool>' : undefined;
    const campaign = await verified({ verifier }, { runTool: async () => ({ ok: true, text: 'RAN' }) });
    expect(campaign.state.tasks.all().map(({ id }) => /pass-\d/.exec(id)[0])).toEqual(['pass-5']);
    expect([result(campaign).cleanPasses, auditCampaign(campaign.store)]).toEqual([4, []]);
  });

  test('once two texts are rejected, one pass goes first', async () => {
    const reviser = (_, { nth }) => (nth < 3 ? proof(`Revision ${nth}: it holds.`) : givesUp);
    const campaign = await proved({
      prover: (_, { nth }) => (nth > 1 ? givesUp : undefined),
      reviser,
      verifier: onSeats([1], defects(objection('C'))),
    });
    expect(campaign.asked('verifier')).toHaveLength(11);
  });
});

describe('a rewrite does not outlive a ruling', () => {
  async function upheldByPerson(revision) {
    const campaign = await proved({
      prover: proof('Clearly the sum of the series converges. So it holds.'),
      verifier: (_, { nth }) =>
        nth === 1 ? defects(objection('C', 'Clearly the sum of the series converges')) : undefined,
      triage: (text, { nth }) => ruling(text, nth === 1 ? 'unclear' : 'overruled'),
      reviser: proof(revision),
    });
    await campaign.answer('finding', 'uphold', 'It diverges at 1');
    return campaign;
  }

  test.each([
    'Clearly the sum of the series converges. Indeed. So it holds.',
    'Plainly the sum of the series converges. So it holds.',
  ])('only the person can dismiss what they upheld, in %j', async (revision) => {
    const campaign = await upheldByPerson(revision);
    expect(campaign.asked('triage').at(-1).text).toMatch(/mathematician upheld it[\s\S]*It diverges at 1/);
    expect([campaign.statusOf('I01'), campaign.openGates()]).toEqual(['open', ['finding']]);
  });

  test('two Triages can, once the passage is gone', async () => {
    expect((await upheldByPerson('By comparison with a geometric one, it holds.')).statusOf('I01')).toBe('frozen');
  });

  test('a reason for retraction is such a finding', async () => {
    const campaign = await proved({
      prover: (_, { nth }) => proof(`${nth > 1 ? 'Now every' : 'Every'} value that we tried is prime.`),
      triage: overruled,
    });
    await campaign.send({ type: 'challenge', claimId: 'I01', reason: 'n = 40 gives 41²' });
    await campaign.answer('retraction', 'retract');
    await campaign.send({ type: 'hint', claimId: 'I01', text: 'Again' });
    expect(campaign.asked('triage')[0].text).toContain('n = 40 gives 41²');
    expect([campaign.statusOf('I01'), campaign.openGates()]).toEqual(['open', ['finding']]);
  });
});

describe('a statement keeps its meaning', () => {
  test('a rung brings the conjecture, and a cited result its own quantifiers', async () => {
    const campaign = scriptedCampaign({
      script: { prover: (_, { nth }) => proof(`Number ${nth}.`, nth > 1 ? { uses: 'I01' } : {}) },
    });
    await campaign.run();
    await campaign.answer('contract', 'reading-1');
    await campaign.answer('ladder', 'approve', '', '## Small\nThe conjecture holds for $n \\le 100$.');
    const [rung, root] = [0, 5].map((index) => campaign.asked('verifier')[index].text);
    expect(rung).toContain(`The conjecture:\n${STATEMENT}`);
    expect(root).toContain('Quantifiers of I01:\nNone. Those of the Contract do not apply to it.');
  });

  test.each(['numerical', 'floating-point', ''])(
    'two computations by the method %j confirm nothing',
    async (method) => {
      const refuter = counterexample.replace(/method="\w+"/g, `method="${method}"`);
      const campaign = await proved({ refuter, prover: givesUp, reviser: givesUp });
      expect(campaign.statusOf('N01')).toBe('rejected');
    },
  );
});

describe('a question freezes with its answer', () => {
  const posed = 'Is it true that $n^2+n+41$ is always prime?';
  const answering = (statement) =>
    reply(step({ id: 1, kind: 'verdict', outcome: 'complete' }, { statement, argument: 'Look at 40.' }));

  test.each([
    ['No. It fails at 40.', 0],
    ['The value at 40 is composite.', 2],
  ])('%j and a counterexample are no rivals', async (answer, matchers) => {
    const campaign = await proved({ prover: answering(answer), refuter: counterexample }, { posed });
    expect(result(campaign)).toMatchObject({ status: 'frozen', statement: `${posed}\n\nAnswer: ${answer}` });
    expect(campaign.state.claims.get('I01').statement).toContain(answer);
    expect([campaign.openGates(), campaign.asked('matcher').length, auditCampaign(campaign.store)]).toEqual([
      [],
      matchers,
      [],
    ]);
  });

  test('yes and a counterexample are', async () => {
    const script = { prover: answering('Yes.'), refuter: counterexample, matcher: reply(verdict('differs')) };
    expect((await proved(script, { posed })).openGates()).toEqual(['conflict']);
  });

  test('a counterexample alone answers no', async () => {
    const campaign = await proved({ prover: givesUp, refuter: counterexample }, { posed });
    expect(result(campaign)).toMatchObject({ status: 'refuted', statement: expect.stringContaining('Answer: No.') });
  });

  test('a revision keeps the answer', async () => {
    const reviser = reply(step({ id: 1, kind: 'verdict', outcome: 'complete' }, { argument: 'At 40 it is 41².' }));
    const verifier = (_, { nth }) => (nth === 1 ? defects(objection('C', 'Look')) : undefined);
    const triage = (text, { nth }) => ruling(text, nth === 1 ? 'upheld' : 'overruled');
    const campaign = await proved({ prover: answering('No.'), reviser, verifier, triage }, { posed });
    expect(result(campaign)).toMatchObject({ status: 'frozen', statement: `${posed}\n\nAnswer: No.` });
  });
});
