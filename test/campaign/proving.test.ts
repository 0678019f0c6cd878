import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { resultOf } from '../../src/reports/results.ts';
import { SCRIPTED_SETTINGS, STATEMENT, scriptedCampaign } from '../support/campaign.ts';
import { counterexample, defects, objection, reply, ruling, step, verdict } from '../support/replies.ts';

const MISSING = 'Every widget has an even weight.';
const KEPT = 'Every widget is finite.';

const statementOf = (text) => /## STATEMENT\n(.*)/.exec(text)[1];
const idOf = (text, statement) => new RegExp(`### (\\w+)\\n${statement}`).exec(text)?.[1];
const proved = (id, statement, attributes = {}, argument = `Counting shows that ${statement}`) =>
  step({ id, kind: 'lemma', status: 'proved', ...attributes }, { statement, argument });
const blocked = (statement) =>
  step({ id: 'b', kind: 'lemma', status: 'blocked' }, { statement, argument: 'Parity would finish it.' });
const whole = (uses, argument = 'Hence it holds.') => reply(verdict('complete', argument, uses ? { uses } : {}));
const partial = (...steps) => reply(...steps, verdict('partial', 'It breaks at the weights.'));
const FAILS = reply(verdict('no-progress', 'Nothing worked.'));
const python = '<tool name="python">print(weights())</tool>';
const runTool = async () => ({ ok: true, text: 'OUTPUT 2 4 6' });

const start = (script, { strategy = '', ...options } = {}) =>
  scriptedCampaign({ mode: 'prove', settings: `[strategy]\n${strategy}`, script, ...options });
const proving = async (script, options) => {
  const campaign = start(script, options);
  await campaign.run();
  if (options?.mode === 'ladder') await campaign.answer('contract', 'reading-1');
  expect(auditCampaign(campaign.store)).toEqual([]);
  return campaign;
};
const chain = ({ state }) => state.claims.all().map(({ kind, status }) => `${kind} ${status}`);
const proversOf = (campaign, statement = STATEMENT) =>
  campaign.asked('prover').filter(({ text }) => statementOf(text) === statement);

describe('direct first', () => {
  test('an easy conjecture reaches its sign-off in ten calls, three deep after the Contract', async () => {
    const campaign = await proving({}, { mode: 'ladder' });
    expect(campaign.openGates()).toEqual(['sign-off']);
    const calls = campaign.state.calls.all();
    expect(calls.map(({ role }) => role).join(' ')).toMatch(/^drafter (\w+ ){3}(verifier ){5}scout$/);
    const [, ...first] = calls.slice(0, 4);
    expect(Math.max(...first.map(({ startSeq }) => startSeq))).toBeLessThan(
      Math.min(...first.map(({ endSeq }) => endSeq)),
    );
  });

  test.each([
    [true, 'You may end 6 more'],
    [false, 'Call no tool'],
  ])('a Scout is told whether it can search (%s)', async (enabled, words) => {
    const campaign = await proving({}, { mode: 'ladder', strategy: SCRIPTED_SETTINGS.replace('false', enabled) });
    expect(campaign.asked('scout')[0].request.prompt.tail).toContain(words);
  });

  test('a ladder is planned from what the failure learnt, and all its rungs are checked at once', async () => {
    const prover = (text) => (statementOf(text) === STATEMENT && !text.includes('### I0') ? FAILS : undefined);
    const campaign = await proving({ prover }, { mode: 'ladder' });
    expect(campaign.asked('prover')).toHaveLength(1);
    expect(campaign.asked('planner')[0].text).toContain('Nothing worked.');
    await campaign.answer('ladder', 'approve');
    const started = campaign.state.calls.all().map(({ role, claimId }) => `${role} ${claimId}`);
    expect(started.indexOf('refuter I02')).toBeLessThan(started.indexOf('prover I01'));
    expect(campaign.openGates()).toEqual(['sign-off']);
    expect(auditCampaign(campaign.store)).toEqual([]);
  });

  test("a Prover's disproof is refereed, and the sign-off shows that the Scout found it settled", async () => {
    const campaign = await proving(
      { prover: counterexample, scout: reply(verdict('settled', 'Euler knew it.')) },
      { mode: 'ladder' },
    );
    expect(chain(campaign)).toEqual(['root refuted', 'negation frozen']);
    expect(campaign.asked('prover')).toHaveLength(1);
    expect(campaign.gate('sign-off').evidence[0].text).toContain('Euler knew it.');
  });

  test("the Scout's citations follow the proof at the sign-off, and reach the paper whole", async () => {
    const source = `${'A. Author, A long title; '.repeat(30)}Last page`;
    const work = step({ id: 1, kind: 'idea', part: 'result', bearing: 'yes', source }, { statement: 'It holds.' });
    const campaign = await proving({ scout: reply(work, verdict('settled')) }, { mode: 'ladder' });
    const { evidence } = campaign.gate('sign-off');
    expect(evidence.findIndex(({ text }) => text.includes(source))).toBe(
      evidence.findIndex(({ heading }) => heading === 'The proof') + 1,
    );
    expect(resultOf(campaign.state, campaign.state.claims.get('root')).known).toContain(source);
  });

  test('a dead plan that the Strategist repeats is not run again', async () => {
    const campaign = await proving({ prover: FAILS }, { mode: 'ladder' });
    await campaign.answer('ladder', 'top');
    await campaign.answer('read-through', 'hint', 'Try parity.');
    const plans = campaign.asked('prover').flatMap(({ text }) => /ASSIGNED PLAN\s+(.*)/.exec(text)?.[1] ?? []);
    expect(campaign.asked('strategist')).toHaveLength(2);
    expect(plans).toHaveLength(3);
    expect(new Set(plans).size).toBe(3);
  });
});

describe.each(['prove', 'ladder'])('in %s', (mode) => {
  test('the missing lemma is proved as a goal, and the kept lemma is refereed once it is used', async () => {
    const prover = (text) => {
      if (statementOf(text) === MISSING) return whole();
      const goal = idOf(text, MISSING);
      return goal
        ? whole(`${goal} ${idOf(text, KEPT)}`)
        : partial(proved(1, KEPT), proved(2, 'Nobody needs this.'), blocked(MISSING));
    };
    const campaign = await proving({ prover }, { mode });
    expect(chain(campaign)).toEqual(['root frozen', 'goal frozen', 'lemma frozen']);
    expect(campaign.asked('verifier')).toHaveLength(15);
    expect(campaign.asked('refuter').map(({ text }) => statementOf(text))).toEqual([STATEMENT, MISSING]);
    expect(proversOf(campaign, MISSING)[0].text).toContain('Parity would finish it.');
    expect(campaign.asked('verifier').at(-1).text).toContain(KEPT);
    expect(campaign.asked('verifier').filter(({ text }) => /Nobody needs|Parity|LEDGER/.test(text))).toEqual([]);
    expect(campaign.asked('planner')).toEqual([]);
  });
});

describe('goals', () => {
  test('a false one is refuted, which is progress, and the next Prover is told', async () => {
    const campaign = await proving({
      prover: (text) =>
        statementOf(text) === MISSING ? FAILS : text.includes('is FALSE') ? whole() : partial(blocked(MISSING)),
      refuter: (text) => (statementOf(text) === MISSING ? counterexample : undefined),
    });
    expect(chain(campaign)).toEqual(['root frozen', 'goal refuted', 'negation frozen']);
  });

  test('equal ones are merged, and one that only repeats its statement is none', async () => {
    const prover = (_text, { nth }) =>
      nth === 1 ? partial(blocked(STATEMENT)) : partial(blocked(MISSING.replace(' ', ' '.repeat(nth))));
    const campaign = await proving({ prover });
    expect(chain(campaign)).toEqual(['root rejected', 'goal set-aside']);
    expect(campaign.asked('prover')).toHaveLength(4);
  });

  test('an endless regress of missing lemmas ends', async () => {
    const campaign = await proving({ prover: (_text, { nth }) => partial(blocked(`Lemma number ${nth} holds.`)) });
    expect(campaign.statusOf('I01')).toBe('rejected');
    expect(proversOf(campaign)).toHaveLength(3);
    expect(campaign.asked('prover').length).toBeLessThanOrEqual(9);
  });
});

describe('kept lemmas', () => {
  test('one is kept once, is refereed before work stops, and takes its script along', async () => {
    const prover = (text) => (text.includes('OUTPUT') ? partial(proved(1, KEPT, { run: 1 })) : python);
    const campaign = await proving({ prover }, { runTool });
    expect(campaign.state.lemmas.all()).toHaveLength(1);
    expect(chain(campaign)).toEqual(['root rejected', 'lemma frozen']);
    expect(campaign.asked('verifier').map(({ text }) => /print\(weights\(\)\)[\s\S]*OUTPUT 2 4 6/.test(text))).toEqual(
      Array(5).fill(true),
    );
  });

  test('a proof that cites one that the referees reject never reaches them', async () => {
    const campaign = await proving({
      prover: (text, { nth }) =>
        nth === 1 ? partial(proved(1, KEPT), proved(2, 'More.', { uses: 1 })) : whole(idOf(text, KEPT)),
      verifier: defects(objection('B', 'Counting')),
      reviser: FAILS,
    });
    expect(chain(campaign)).toEqual(['root rejected', 'lemma rejected']);
    expect(campaign.state.proofs.of('I01')).toEqual([]);
  });

  test('only the newest are shown, and only two are refereed unasked', async () => {
    const many = Array.from({ length: 200 }, (_, index) => proved(index + 1, `Fact ${index + 1}.`));
    const campaign = await proving({ prover: (_text, { nth }) => (nth === 1 ? partial(...many) : FAILS) });
    expect(campaign.asked('prover')[1].text.match(/### L\d+/g)).toHaveLength(24);
    expect(campaign.asked('prover')[1].text).toContain('Fact 200.');
    expect(campaign.asked('verifier')).toHaveLength(10);
  });

  test('the best result is refereed, though lesser ones came after it', async () => {
    const replies = ['Nearly all.', 'A few.', 'One more.'].map((said) => partial(proved(1, said, { main: 'yes' })));
    const choice = (text, { nth }) => (nth === 1 ? 'L99' : idOf(text, 'Nearly all.'));
    const campaign = await proving({
      prover: (_text, { nth }) => replies[nth - 1] ?? FAILS,
      selector: (...asked) => reply(step({ id: 1, kind: 'verdict' }, { statement: choice(...asked) })),
    });
    expect(new Set(campaign.asked('verifier').map(({ text }) => statementOf(text)))).toEqual(new Set(['Nearly all.']));
    // The first reply named nothing that was offered.
    expect(campaign.asked('selector')).toHaveLength(2);
  });

  test('the best are refereed after four attempts, while the goals are still worked on', async () => {
    const seen = [];
    const prover = async (_text, { nth }) => {
      if (nth === 5) {
        await vi.waitUntil(() => chain(campaign).includes('lemma frozen'), { timeout: 20_000 });
        seen.push(...chain(campaign));
      }
      const gap = [1, 2, 4].includes(nth) ? [blocked(`Gap ${nth} closes.`)] : [];
      return nth > 4 ? FAILS : partial(...(nth === 4 ? [proved(1, KEPT)] : []), ...gap);
    };
    const campaign = start({ prover }, { strategy: 'provers = 1' });
    await campaign.run();
    expect(seen).toEqual(expect.arrayContaining(['root open', 'goal open', 'lemma frozen']));
    expect(auditCampaign(campaign.store)).toEqual([]);
  });

  test('one that builds on another brings that proof to the referees', async () => {
    const prover = (text, { nth }) =>
      [partial(proved(1, KEPT)), partial(proved(1, 'More.', { uses: idOf(text, KEPT) }))][nth - 1] ?? FAILS;
    const campaign = await proving({ prover });
    const bundle = campaign.asked('verifier').find(({ text }) => statementOf(text) === 'More.').text;
    expect(bundle).toContain(`Counting shows that ${KEPT}`);
  });

  test('those of a rejected proof are kept unless a finding touches them', async () => {
    const written = reply(
      proved(1, KEPT),
      proved(2, 'More.', {}, 'A FLAW.'),
      proved(3, 'Most.', { uses: 2 }),
      verdict('complete', 'So.', { uses: '1 3' }),
    );
    const campaign = await proving({
      prover: (_text, { nth }) => (nth === 1 ? written : FAILS),
      verifier: defects(objection('B', 'A FLAW')),
      reviser: FAILS,
    });
    expect(campaign.state.lemmas.all().map(({ statement }) => statement)).toEqual([KEPT]);
    expect(chain(campaign)).toEqual(['root rejected']);
  });
});

describe('waves', () => {
  const endless = (text, { nth }) =>
    statementOf(text) === STATEMENT ? partial(blocked(`Lemma number ${nth} holds.`)) : whole();

  test('go on past the read-through while there is progress, and stop at the limit until the person looks', async () => {
    const campaign = await proving({ prover: endless }, { strategy: 'waves = 4' });
    expect(proversOf(campaign)).toHaveLength(4);
    expect(campaign.state.gates.all().map(({ kind, status }) => `${kind} ${status}`)).toEqual([
      'read-through withdrawn',
      'read-through open',
    ]);
    await campaign.answer('read-through', 'go-on');
    expect(proversOf(campaign)).toHaveLength(8);
  });

  test('a rung stops at a third of the cap', async () => {
    const usage = { inputTokens: 0, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens: 45_000 };
    const prover = (text, seen) => {
      if (statementOf(text) === STATEMENT) return FAILS;
      const written = statementOf(text).includes('equiv')
        ? partial(blocked(`Lemma number ${seen.nth} holds.`))
        : whole();
      return { kind: 'reply', text: written, stop: 'finished', usage };
    };
    const campaign = await proving({ prover }, { mode: 'ladder', strategy: 'waves = 99' });
    await campaign.answer('ladder', 'approve');
    expect(campaign.gate('read-through').question).toContain('I01 has spent its share');
    expect(campaign.summary().spentUsd).toBeGreaterThan(50 / 3);
    expect(campaign.summary().spentUsd).toBeLessThan(25);
  });

  test('go on beside a long search, whose result earns a failed statement another', async () => {
    const search = {};
    const campaign = await proving(
      {
        refuter: (_text, { nth }) =>
          nth === 1
            ? '<tool name="python"># seconds: 3600\nsearch()</tool>'
            : reply(verdict('near-miss', 'The PATTERN is parity.')),
        prover: (text, { nth }) => {
          if (nth === 3) search.end();
          return text.includes('PATTERN') ? whole() : FAILS;
        },
      },
      { runTool: () => new Promise((resolve) => Object.assign(search, { end: () => resolve(runTool()) })) },
    );
    expect(campaign.statusOf('I01')).toBe('frozen');
    expect(campaign.asked('prover')).toHaveLength(4);
  });

  test('experiments reach later waves, marked by their backing, and no Prover of the same wave', async () => {
    const experiment = (statement, attributes) => step({ id: 1, kind: 'computation', ...attributes }, { statement });
    const campaign = await proving(
      {
        refuter: (text) =>
          text.includes('OUTPUT')
            ? reply(experiment('All weights are even.', { run: 1 }), verdict('no-counterexample'))
            : python,
        prover: (_text, { nth }) => (nth === 3 ? python : partial(experiment(`Guess ${nth}.`))),
      },
      { runTool },
    );
    const last = campaign.asked('prover')[3].text;
    expect(last).toMatch(/a script ran.*\nAll weights are even\.\s+Its output:\nOUTPUT 2 4 6/);
    expect(last).toMatch(/no script was run.*\nGuess 1\./);
    expect(last).not.toContain('Guess 2.');
  });
});

describe('when work stops', () => {
  const prover = (text) => (statementOf(text) === STATEMENT ? partial(proved(1, KEPT), blocked(MISSING)) : FAILS);
  const leadOf = ({ dir }) => readFileSync(join(dir, 'REPORT.md'), 'utf8').split(/## (?:Statement|The conjecture)/)[0];
  const inOrder = (...texts) => new RegExp(texts.join('[^]*'));

  test('for want of progress, the report leads with what is certified, missing and tried, and its command goes on', async () => {
    const campaign = await proving({ prover });
    expect(leadOf(campaign)).toMatch(
      inOrder('want of progress', KEPT, MISSING, 'Nothing worked', 'belay hint DIR .* --for I01'),
    );
    campaign.script.prover = whole();
    await campaign.send({ type: 'hint', claimId: 'I01', text: 'Weigh them.' });
    expect(campaign.statusOf('I01')).toBe('frozen');
    expect(leadOf(campaign)).not.toContain('stopped');
  });

  test('a conditional result is among what is certified, with its assumption', async () => {
    const kept = proved(1, KEPT, {}, 'By [SOURCE-BLOCKED: Euclid, Elements].');
    const campaign = await proving({
      prover: (text) => (statementOf(text) === STATEMENT ? partial(kept, blocked(MISSING)) : FAILS),
    });
    expect(chain(campaign)).toContain('lemma conditional');
    expect(leadOf(campaign)).toMatch(inOrder('Certified so far', KEPT, 'Conditional on: Euclid', 'What is missing'));
  });

  test('a doubt stands beside what is certified', async () => {
    const campaign = await proving({ prover, triage: (text) => ruling(text, 'upheld') });
    await campaign.send({ type: 'challenge', claimId: 'I03', reason: 'Some widget is infinite.' });
    expect(leadOf(campaign)).toMatch(inOrder(KEPT, 'In doubt: I03 is challenged', 'What is missing'));
  });

  test('for money, what is left certifies the kept result', async () => {
    const campaign = start({
      async prover(text) {
        await sendCommand(campaign.dir, { type: 'set-floor', floor: 'AMBER' });
        return prover(text);
      },
    });
    await campaign.run();
    expect(campaign.openGates()).toEqual(['budget']);
    expect(leadOf(campaign)).toMatch(
      inOrder('want of money', KEPT, MISSING, 'Parity', 'belay answer DIR G\\d release'),
    );
  });
});

describe('grounding', () => {
  const reading = (quote) =>
    proving(
      {
        prover: (_text, { nth }) =>
          nth === 1
            ? '<tool name="read">https://example.org/paper</tool>'
            : reply(
                step({ id: 'T1', kind: 'idea', part: 'card' }, { source: 'Noether 1921', quote, statement: KEPT }),
                verdict('complete', 'By T1.', { uses: 'T1' }),
              ),
      },
      { runTool: async ({ input }) => ({ ok: true, text: 'Theorem 2. Widgets are finite.', retrieved: [input] }) },
    );

  test('a theorem that was read becomes a card by its quotation', async () => {
    const campaign = await reading('Widgets are finite.');
    expect(campaign.statusOf('I01')).toBe('frozen');
    expect(campaign.asked('verifier')[0].text).toMatch(/### S01[\s\S]*Widgets are finite\./);
  });

  test('a quotation that is not there is only an assumption', async () => {
    const campaign = await reading('Widgets are always finite.');
    expect(campaign.statusOf('I01')).toBe('conditional');
    expect(campaign.state.cards.all()).toEqual([]);
  });

  test("the script of a sketch's lemma, and a Reviser's, reach the referees", async () => {
    const sketch = reply(proved(1, KEPT, { status: 'open' }), verdict('complete', 'So.', { uses: 1 }));
    const campaign = await proving(
      {
        prover: (_text, { nth }) => [sketch, python, reply(verdict('complete', 'A FLAW.', { run: 1 }))][nth - 1],
        verifier: (text) => (text.includes('A FLAW') ? defects(objection('C', 'A FLAW')) : undefined),
        triage: (text) => ruling(text, text.includes('<argument>A FLAW') ? 'upheld' : 'overruled'),
        reviser: (_text, { nth }) =>
          nth === 1 ? python.replace('weights', 'again') : reply(proved(1, KEPT, { run: 1 }), verdict('complete', '')),
      },
      { runTool },
    );
    expect(campaign.state.proofs.all().map(({ bundle }) => /print\((\w+)/.exec(bundle)[1])).toEqual([
      'weights',
      'again',
    ]);
  });
});
