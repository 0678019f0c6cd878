import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { rungServedBy } from '../../src/campaign/ladder/rungs.ts';
import { isSameWork } from '../../src/campaign/sources/citations.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import {
  counterexample,
  defects,
  END,
  ladderOf,
  lemma,
  objection,
  proof,
  reply,
  SOUND,
  step,
  verdict,
} from '../support/replies.ts';

const FAILS = reply(lemma('1', 'A real piece of progress.'), verdict('partial', 'WALL: primes resist.'));
const request = (source, attributes = {}) =>
  step({ id: source.length, kind: 'blocked', ...attributes }, { source, statement: 'Its main theorem.' });
const statementIn = (text) => /## STATEMENT\n(.*)/.exec(text)[1];
const failsUnless = (words) => (text) => (statementIn(text).includes(words) ? undefined : FAILS);

describe('the Contract and the ladder', () => {
  test('nothing but the drafter runs before approval, and a degenerate reading is shown and not offered', async () => {
    const campaign = scriptedCampaign();
    await campaign.run();
    expect(campaign.requests.map(({ role }) => role)).toEqual(['drafter']);
    expect(campaign.gate('contract').choices.map(({ id }) => id)).toEqual(['reading-1', 'redraft']);
    expect(campaign.gate('contract').evidence.map(({ heading }) => heading)).toContain(
      'Degenerate, not offered: For some n',
    );
  });

  test('the person may have it redrafted, and edit it; a broken edit leaves the gate open', async () => {
    const campaign = scriptedCampaign();
    await campaign.run();
    await campaign.answer('contract', 'redraft', 'Mind the case $n = 1$');
    expect(campaign.asked('drafter')[1].text).toContain('Mind the case');
    await expect(campaign.answer('contract', 'reading-1', '', '## DEFINITIONS\nNone')).rejects.toThrow(/no statement/);
    await campaign.answer('contract', 'reading-1', '', '## STATEMENT\nMy own $\\beta$.\n');
    expect(campaign.state.claims.get('root').statement).toBe('My own $\\beta$.');
  });

  test.each([
    ['reorder', '2 1', undefined, ['Case 2', 'Case 1', 'Test']],
    ['approve', '', '## Mine [jump]\nIt holds for $n = 7$.', ['Mine', 'Test']],
    ['top', '', undefined, ['Test']],
  ])('the ladder gate: %s', async (choice, note, edited, titles) => {
    const campaign = scriptedCampaign();
    await campaign.run();
    await campaign.answer('contract', 'reading-1');
    await expect(campaign.answer('ladder', 'reorder', '1 9')).rejects.toThrow(/from 1 to 2/);
    await campaign.answer('ladder', choice, note, edited);
    expect(campaign.summary().ladder.map((id) => campaign.state.claims.get(id).title)).toEqual(titles);
  });

  test("a heading in a model's statement splits neither a Contract nor a rung", async () => {
    const headed = (text) => text.replace('<statement>', '<statement>## Conventions\nFirst.\n## Definitions\n');
    const campaign = scriptedCampaign({
      script: { drafter: (text) => headed(SOUND.drafter(text)), planner: headed(ladderOf(1)) },
    });
    await campaign.climb();
    expect(campaign.summary().ladder.map((id) => campaign.state.claims.get(id).statement)).toEqual([
      expect.stringMatching(/First[\s\S]*It holds when/),
      expect.stringMatching(/First[\s\S]*the claim holds/),
    ]);
  });

  test("a Prover's request at rung 200 is at most twice its size at rung 20", async () => {
    const campaign = scriptedCampaign({
      script: { planner: ladderOf(200) },
      settings: '[budget]\nusd = 500',
      rulesOnly: true,
    });
    await campaign.climb();
    const size = (rung) => campaign.asked('prover')[rung - 1].text.length;
    expect(size(200)).toBeLessThanOrEqual(2 * size(20));
  }, 300_000);
});

describe('sources', () => {
  const result = (url) =>
    step(
      { id: url.length, kind: 'idea', part: 'result', retrieval: 'read', url },
      { source: `Work at ${url}`, statement: 'A bound.' },
    );

  test('Belay decides READ, by what it retrieved', async () => {
    const scout = (_, { nth }) =>
      nth === 1
        ? '<tool name="read">https://example.org/a</tool>'
        : reply(result('https://example.org/a'), result('https://example.org/other'), verdict('partial'));
    const campaign = scriptedCampaign({
      script: { scout },
      runTool: async ({ input }) => ({ ok: true, text: 'PAGE TEXT', retrieved: [input] }),
    });
    await campaign.climb();
    expect(campaign.asked('scout')[1].text).toContain('PAGE TEXT');
    expect(campaign.asked('planner')[0].text).toMatch(
      /\[READ\] Work at https:\/\/example.org\/a[\s\S]*\[MEMORY\] Work at https:\/\/example.org\/other/,
    );
  });

  test('a settled problem stops at a gate, and freezes nothing', async () => {
    const campaign = scriptedCampaign({ script: { scout: reply(verdict('settled')) } });
    await campaign.run();
    await campaign.answer('contract', 'reading-1');
    expect(await campaign.answer('settled', 'accept')).toBe('finished');
    expect([campaign.summary().outcome, campaign.statusOf('root'), campaign.asked('planner')]).toEqual([
      'settled',
      'settled',
      [],
    ]);
  });

  test('the deciding source holds up planning; a dropped paper becomes a checked card and then leaves the context', async () => {
    const forged = SOUND.reader('# THE DOCUMENT\nThere are finitely many primes.');
    const reader = (text, { nth }) =>
      nth === 1
        ? forged
        : SOUND.reader(text).replace('part="card"', `part="card" for="${/^(Q[\w.]+):/m.exec(text)[1]}"`);
    const campaign = scriptedCampaign({
      script: { reader, scout: reply(request('Euclid, Elements', { deciding: 'yes' }), verdict('unclear')) },
    });
    await campaign.run();
    await campaign.answer('contract', 'reading-1');
    expect([campaign.openGates(), campaign.asked('planner')]).toEqual([['source'], []]);
    expect(campaign.state.gates.open()[0].evidence.at(-1).heading).toBe('No ladder is planned until you answer');
    const path = join(campaign.dir, 'inbox', `${'euclid'.repeat(41)}.txt`);
    writeFileSync(path, `There are infinitely many primes.\n${'So it goes on. '.repeat(40)}THE REST OF THE BOOK`);
    utimesSync(path, 1, 1);
    await campaign.run();
    expect(campaign.asked('reader')[1].text).toContain('not in the document');
    expect(campaign.asked('planner')[0].text).toContain('There are infinitely many primes.');
    expect(campaign.asked('planner')[0].text).not.toContain('THE REST');
    expect([campaign.openGates(), readdirSync(join(campaign.dir, 'inbox'))]).toEqual([['ladder'], []]);
  });

  test('a paper that yields no card leaves the request open', async () => {
    const scout = reply(request('Euclid, Elements', { deciding: 'yes' }), verdict('unclear'));
    const campaign = scriptedCampaign({ script: { scout, reader: reply(verdict('nothing')) } });
    await campaign.run();
    await campaign.answer('contract', 'reading-1');
    const path = join(campaign.dir, `${'x'.repeat(250)}.txt`);
    writeFileSync(path, 'A cookery book.');
    await campaign.answer('source', 'provide', path);
    expect([campaign.asked('reader').length, campaign.openGates()]).toEqual([1, ['source']]);
    await campaign.answer('source', 'provide', path);
    expect(campaign.asked('reader'), 'provided again').toHaveLength(2);
  });

  test('requests are merged and rationed, and one that is declined is never asked again', async () => {
    const scout = reply(
      ...['Mordell 1969', 'Vaughan, 1970', 'Schinzel, 2000', 'One too many, 2020'].map((name) => request(name)),
      verdict('partial'),
    );
    const prover = reply(
      request('L. J. Mordell, Diophantine Equations (1969)'),
      lemma('1', 'It holds.'),
      verdict('complete'),
    );
    const campaign = scriptedCampaign({ script: { scout, prover } });
    await campaign.send({ type: 'order', gateKind: 'source', choice: 'decline' });
    await campaign.climb();
    expect(
      campaign.state.gates
        .all()
        .filter(({ kind }) => kind === 'source')
        .map(({ answer }) => answer.by),
    ).toEqual(['order', 'order', 'order']);
    expect(campaign.asked('prover')[0].text).toMatch(/DECLINED SOURCES.*\nMordell 1969/);
  });

  test.each([
    ['Tao, arXiv:1107.1010v3', 'Elsholtz and Tao, 1107.1010', true],
    ['Erdős 1950', 'P. Erdos, Az egyenletről (1950)', true],
    ['Erdős 1950', 'Erdős 1962', false],
    ['Zed, Sums of primes I', 'Zed, Sums of primes II', false],
    ['Zed, Sums of primes', 'Zed, Sums of primes, IV', false],
    ['Zed, Graph minors. V. Planar graphs', 'Zed, Graph minors. X.', false],
    ['Zed, Sums of primes II', 'V. Zed and X. Wu, Sums of primes II, Theorem IV', true],
    ['A, doi:10.1000/abc.', 'A, doi:10.1000/abd', false],
  ])('%s and %s are one work: %s', (first, second, same) => {
    expect(isSameWork(first, second)).toBe(same);
  });

  test.each([
    ['contract', 'reading-1'],
    ['sign-off', 'waive'],
    ['lean-statement', 'approve'],
    ['finding', 'dismiss'],
    ['budget', 'raise'],
  ])('no standing order may answer a %s gate with %s', async (gateKind, choice) => {
    await expect(scriptedCampaign().send({ type: 'order', gateKind, choice })).rejects.toThrow(/No standing order/);
  });
});

describe('proving', () => {
  const open = (id) => lemma(id, 'Hint.', { status: 'open' });
  const lemmaProver = (text) => /Your task is step (\d)/.exec(text)?.[1];

  test("a sketch's lemmas are proved side by side and assembled, with their statements as sketched", async () => {
    const prover = (text) => {
      const id = lemmaProver(text);
      if (!id) return reply(open('1'), open('2'), verdict('complete', 'From 1 and 2.', { uses: '1 2' }));
      return reply(
        step({ id, kind: 'lemma' }, { statement: 'Something WEAKER.', argument: `PROOF OF ${id}.` }),
        lemma('7', 'A helper.'),
        verdict('complete', 'Done.', { uses: '7' }),
      );
    };
    const campaign = scriptedCampaign({ mode: 'prove', script: { prover } });
    await campaign.run();
    const [{ text }] = campaign.asked('verifier');
    expect(text).toMatch(
      /id="1.7"[\s\S]*Lemma 1 holds[\s\S]*PROOF OF 1[\s\S]*id="2.7"[\s\S]*PROOF OF 2[\s\S]*From 1 and 2/,
    );
    expect(text).not.toMatch(/WEAKER|Hint/);
    expect([campaign.asked('prover').length, campaign.statusOf('I01')]).toEqual([3, 'frozen']);
  });

  test('a reply that is cut off keeps its finished steps and is continued', async () => {
    const replies = [
      {
        kind: 'reply',
        text: `${lemma('1', 'FIRST HALF')}\n<step id="2" kind="lemma"><statement>LOST`,
        stop: 'cut-off',
      },
      reply(lemma('2', 'SECOND HALF'), verdict('complete')),
    ];
    const campaign = scriptedCampaign({ mode: 'prove', script: { prover: () => replies.shift() } });
    await campaign.run();
    expect(campaign.asked('prover')[1].text).toContain('FIRST HALF');
    expect(campaign.asked('verifier')[0].text).toMatch(/FIRST HALF[\s\S]*SECOND HALF/);
    expect(campaign.asked('verifier')[0].text).not.toContain('LOST');
  });

  test('a lemma of a failed attempt is kept, cited by nobody, and can be certified alone', async () => {
    const campaign = scriptedCampaign({ mode: 'prove', script: { prover: FAILS } });
    await campaign.run();
    expect(campaign.asked('prover')[1].text).not.toContain('A real piece of progress');
    await campaign.send({ type: 'certify-lemma', lemmaId: 'L1' });
    expect(campaign.state.claims.get('I02')).toMatchObject({ statement: 'Lemma 1 holds.', status: 'frozen' });
  });

  test('a mismatch opens a corrected statement, and the frozen one stays', async () => {
    const flag = step(
      { id: 9, kind: 'objection', about: 'I01' },
      { statement: 'It holds uniformly.', argument: 'I need uniformity.' },
    );
    const campaign = scriptedCampaign({
      script: { prover: (_, { nth }) => (nth === 2 ? reply(flag, verdict('partial')) : undefined) },
    });
    await campaign.climb();
    await campaign.answer('mismatch', 'correct');
    expect(campaign.summary().ladder).toEqual(['I01', 'I03', 'I02', 'root']);
    expect(['I01', 'I03', 'I02'].map(campaign.statusOf)).toEqual(['frozen', 'frozen', 'frozen']);
  });

  test('a correction for a goal goes before the rung that the goal serves', async () => {
    const campaign = scriptedCampaign({ rulesOnly: true });
    await campaign.climb();
    expect(rungServedBy(campaign.state, { id: 'I09', kind: 'goal', parentId: 'I02' })).toBe('I02');
  });

  test('a verdict that names the bundle of another statement is refused', async () => {
    const campaign = scriptedCampaign({ rulesOnly: true });
    await campaign.climb();
    const text = `Bundle ${campaign.state.proofs.of('I02')[0].hash} is correct.`;
    await expect(campaign.send({ type: 'external-verdict', claimId: 'I01', text })).rejects.toThrow(
      /of I02, not of I01/,
    );
  });

  test('a repair is of the text that was handed in last', async () => {
    const verifier = (text) => (text.includes('faulty') ? defects(objection('B', 'faulty')) : undefined);
    const campaign = scriptedCampaign({ proof: 'The FIRST faulty text.', script: { verifier }, rulesOnly: true });
    await campaign.run();
    await campaign.send({ type: 'submit-proof', claimId: 'I01', text: 'The SECOND faulty text.' });
    await campaign.send({ type: 'set-repair', allowed: true });
    expect(campaign.asked('reviser')[0].text).toContain('SECOND');
    expect(campaign.state.claims.get('I01').attempts.map(({ number }) => number)).toEqual([1, 2]);
  });

  test('an external verdict counts toward the five while money defers the rest', async () => {
    const campaign = scriptedCampaign({ proof: 'It holds.' });
    await campaign.send({ type: 'set-floor', floor: 'RED' });
    await campaign.send({ type: 'external-verdict', claimId: 'I01', text: 'All correct.', referee: 'Gemini' });
    await expect(campaign.send({ type: 'external-verdict', claimId: 'I01', text: 'All  correct.' })).rejects.toThrow(
      /counted already/,
    );
    await campaign.answer('budget', 'release');
    expect([campaign.asked('verifier').length, campaign.statusOf('I01')]).toEqual([4, 'frozen']);
    expect(campaign.state.proofs.get('P1').externals[0].text).toBe('All correct.');
  });

  test('an explanation reaches no referee', async () => {
    const campaign = scriptedCampaign({ mode: 'prove', script: { prover: FAILS } });
    await campaign.send({ type: 'errand', kind: 'explain', claimId: 'I01', text: 'Why?' });
    await campaign.send({ type: 'submit-proof', claimId: 'I01', text: 'My own proof.' });
    expect([campaign.asked('explainer').length, campaign.statusOf('I01')]).toEqual([1, 'frozen']);
    expect(campaign.requests.filter(({ text }) => text.includes('EXPLANATION'))).toEqual([]);
  });
});

describe('the Refuter', () => {
  test("referees see what a script really printed, not the model's word for it", async () => {
    const final = counterexample.replace('method="exact"', 'method="exact" run="1"');
    const refuter = (_, { nth }) =>
      nth === 1 ? `<tool name="python">print(check(5))</tool>\nIt printed INVENTED.\n${counterexample}` : final;
    const campaign = scriptedCampaign({
      mode: 'prove',
      script: { refuter, prover: FAILS },
      runTool: async () => ({ ok: true, text: 'CAPTURED' }),
    });
    await campaign.run();
    expect(campaign.asked('verifier')[0].text).toMatch(
      /print\(check\(5\)\)\n<\/script>\n<output captured-by="Belay">\nCAPTURED/,
    );
    expect(campaign.requests.filter(({ text }) => text.includes('INVENTED'))).toEqual([]);
  });

  test('a near-miss reaches the Prover', async () => {
    const campaign = scriptedCampaign({ script: { refuter: reply(verdict('near-miss', 'ONLY PARITY saves it.')) } });
    await campaign.climb();
    expect(campaign.asked('prover')[0].text).toContain('ONLY PARITY');
  });

  test('a false rung gets no Prover, and its counterexample can refute the conjecture', async () => {
    const refuter = (text) => (statementIn(text).includes('equiv 1') ? counterexample : undefined);
    const campaign = scriptedCampaign({ script: { refuter, prover: proof('By N01.', { uses: 'N01' }) } });
    await campaign.climb();
    expect([campaign.statusOf('I01'), campaign.asked('prover')]).toEqual(['refuted', []]);
    await campaign.answer('counterexample', 'negate');
    expect([campaign.statusOf('root'), campaign.summary().outcome]).toEqual(['refuted', 'open']);
    await campaign.answer('sign-off', 'waive', 'It is a test');
    expect(campaign.summary().outcome).toBe('refuted');
  });
});

describe('retreat', () => {
  async function stalled(script = {}) {
    const campaign = scriptedCampaign({ script: { prover: failsUnless('multiples of 2'), ...script } });
    await campaign.climb('top');
    return campaign;
  }
  async function weaken(campaign, choice) {
    await campaign.answer('read-through', 'weaken');
    await campaign.answer('weakening', choice ?? campaign.gate('weakening').recommended);
    await campaign.answer('contract', 'reading-1');
  }

  test('Provers work side by side on different plans, apart, and the refutation plan goes to the Refuter', async () => {
    const campaign = await stalled();
    const provers = campaign.asked('prover').map(({ text }) => text);
    expect(provers.map((text) => /ASSIGNED PLAN\s+(\w+)/.exec(text)[1])).toEqual([
      'construction',
      'reduction',
      'transfer',
    ]);
    expect(provers.map((text) => text.includes('WALL'))).toEqual([false, false, true]);
    expect(campaign.asked('refuter').at(-1).text).toContain('Try a refutation');
    expect(campaign.state.weakenings.all().map(({ axis }) => axis)).toEqual(['weakening', 'barrier']);
  });

  test('a stall leads to a new Contract with its descent, a new Scout run, fresh plans and the Lifter', async () => {
    const campaign = await stalled();
    await weaken(campaign, 'W3');
    expect(campaign.state.claims.get('I01')).toMatchObject({
      status: 'frozen',
      descent: { depth: 1, doesNotEstablish: 'the case of primes' },
    });
    expect(['scout', 'strategist', 'lifter'].map((role) => campaign.asked(role).length)).toEqual([2, 2, 1]);
    expect(campaign.asked('verifier')[0].text).not.toMatch(/DESCENT|Primes resist/);
    expect(campaign.asked('lifter')[0].text).toContain('Primes resist');
    await campaign.answer('lift', 'adopt');
    expect(campaign.gate('contract').evidence[0].text).toBe('It holds for composite $n$.');
    expect([campaign.statusOf('root'), campaign.summary().outcome]).toEqual(['open', 'open']);
  });

  test('a near-miss that suggests falsity means no stall, so a weakening adds no depth', async () => {
    const campaign = await stalled({ refuter: reply(verdict('near-miss', 'Close.', { suggests: 'falsity' })) });
    await weaken(campaign, 'W3');
    expect(campaign.state.claims.get('I01').descent.depth).toBe(0);
  });

  test('work that waits on a source is not stalled', async () => {
    const campaign = await stalled({ prover: FAILS.replace(END, `${request('Weil 1948')}\n${END}`) });
    expect(campaign.openGates()).toEqual(['source']);
    await campaign.answer('source', 'decline');
    expect(campaign.openGates()).toEqual(['read-through']);
  });

  test('after a weakening fails too, its siblings come before descents', async () => {
    const campaign = await stalled();
    await weaken(campaign, 'W4');
    await weaken(campaign);
    expect(campaign.state.claims.get('I02')).toMatchObject({ parentId: 'root', descent: { depth: 1 } });
    expect(campaign.statusOf('I01')).toBe('set-aside');
  });

  test('depth past three is a gate', async () => {
    const campaign = await stalled({ prover: FAILS });
    const below = () =>
      campaign
        .gate('weakening')
        .evidence.find(({ heading }) => heading.includes('; below'))
        .heading.split(':')[0];
    for (let depth = 1; depth <= 4; depth++) {
      await campaign.answer('read-through', 'weaken');
      await campaign.answer('weakening', below());
      if (depth < 4) await campaign.answer('contract', 'reading-1');
    }
    expect(campaign.openGates()).toEqual(['depth']);
  });

  test('a failed statement is tried again only with something new, such as a hint', async () => {
    const campaign = await stalled({ prover: (text) => (text.includes('MY HINT') ? undefined : FAILS) });
    await campaign.run();
    expect(campaign.asked('prover')).toHaveLength(3);
    await campaign.send({ type: 'hint', claimId: 'root', text: 'MY HINT' });
    expect(campaign.statusOf('root')).toBe('frozen');
    expect(campaign.asked('verifier')[0].text).not.toContain('MY HINT');
  });

  test('a defect that outlives three revisions is put before the person', async () => {
    const campaign = scriptedCampaign({
      script: {
        reviser: (_, { nth }) => proof(`Revision ${nth}: it holds.`),
        verifier: (_, { seat }) => (seat === 1 ? defects(objection('C')) : undefined),
      },
    });
    await campaign.climb();
    expect([campaign.openGates(), campaign.asked('reviser').length]).toEqual([['defect'], 3]);
  });
});
