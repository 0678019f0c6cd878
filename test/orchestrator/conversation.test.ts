import { describe, expect, test } from 'vitest';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { forge } from '../reports/campaigns.ts';
import { clean, defects, END, lemma, objection, reply, ruling, SOUND, verdict } from '../support/replies.ts';
import { servedCampaign } from '../support/served.ts';

const THOUGHT = { thinking: 'Try descent.', ending: 'cut-off', fullOutput: true };
const inTurn =
  (...replies) =>
  (_text, { nth }) =>
    replies[nth - 1];
const SCRIPT = { thinking: 'Search.', toolCalls: [{ name: 'python', input: 'print(1)' }] };
const seatIn = (text) => Number(/emphasis is number (\d)/.exec(text)[1]);
const messagesOf = ({ body }) =>
  JSON.stringify(body.messages ?? body.input, (key, value) => (key === 'cache_control' ? undefined : value));
const goesOnFrom = (later, earlier) => messagesOf(later).startsWith(messagesOf(earlier).slice(0, -1));

describe.each(['anthropic', 'chat', 'responses'])('through %s', (api) => {
  test('a Prover that thinks up to its limit is carried on, with its steps', async () => {
    const prover = inTurn(
      THOUGHT,
      { text: `${lemma('1', 'By descent.')}\n<step id="2"`, ending: 'cut-off' },
      reply(verdict('complete', 'From step 1.', { uses: '1' })),
    );
    const campaign = await servedCampaign({ api, mode: 'prove', script: { prover } });
    await campaign.run();
    const [first, second, third] = campaign.asked('prover');
    expect([goesOnFrom(second, first), goesOnFrom(third, second)]).toEqual([true, true]);
    expect(third.text).toMatch(/Try descent.*By descent.*are kept: 1\./s);
    expect(campaign.statusOf('I01')).toBe('frozen');
    expect(campaign.summary().spentUsd).toBeCloseTo(campaign.server.billUsd(), 6);
    expect(campaign.violations()).toEqual([]);
  });

  test('only the fifth referee runs a script, and all five share one cached prefix and stay blind', async () => {
    const ran = [];
    const runTool = async ({ id }) => ({ ok: true, ending: 'finished', text: `Output ${ran.push(id)}` });
    const verifier = (text) => ([2, 5].includes(seatIn(text)) && !text.includes('whole report') ? SCRIPT : undefined);
    const proof = 'Let n be odd, so that it holds. '.repeat(100);
    const campaign = await servedCampaign({ api, proof, script: { verifier }, runTool });
    await campaign.run();
    const [second, fifth] = [2, 5].map((seat) =>
      campaign.asked('verifier').filter(({ text }) => seatIn(text) === seat),
    );
    expect(ran).toEqual([expect.stringContaining('pass-5')]);
    expect([second, fifth].map(([first, next]) => goesOnFrom(next, first))).toEqual([true, true]);
    expect([second[1].text, fifth[1].text]).toEqual([
      expect.stringContaining('not run'),
      expect.stringContaining('Output 1'),
    ]);
    expect(campaign.requests.map(({ usage }) => usage.cacheReadTokens > 1024)).toEqual([false, ...Array(6).fill(true)]);
    expect([campaign.statusOf('I01'), campaign.violations()]).toEqual(['frozen', []]);
    expect(campaign.summary().spentUsd).toBeCloseTo(campaign.server.billUsd(), 6);
  });

  test('a tool is honoured in either form, and steps from before it are kept', async () => {
    const refuter = inTurn(
      { text: lemma('1', 'Small cases hold.'), ending: 'cut-off' },
      {
        thinking: 'Search.',
        toolCalls: [
          { name: 'python', input: 'print(1)' },
          { name: 'search', input: 'x' },
        ],
      },
      '<tool name="python">print(2)</tool>',
    );
    const runTool = async ({ input }) => ({ ok: true, text: `Output of ${input}` });
    const campaign = await servedCampaign({ api, mode: 'prove', script: { refuter }, runTool });
    await campaign.run();
    expect(campaign.asked('refuter')[3].text).toMatch(
      /RUN 1.*Output of print\(1\).*not run.*RUN 2.*Output of print\(2\)/s,
    );
    expect(campaign.state.jobs.of('refuter/I01')[0].steps.map(({ local }) => local)).toEqual(['1', 'v']);
    expect(campaign.violations()).toEqual([]);
  });
});

test('the default cap starts a Prover with its whole limit, and its five passes', async () => {
  const script = Object.fromEntries(
    Object.keys(SOUND).map((role) => [role, (text) => ({ text: SOUND[role](text), fullOutput: true })]),
  );
  const campaign = await servedCampaign({ mode: 'prove', script });
  await campaign.run();
  const limits = ['prover', 'refuter', 'verifier'].map((role) => campaign.asked(role)[0].body.max_tokens);
  expect([limits, campaign.statusOf('I01')]).toEqual([[128_000, 64_000, 64_000], 'frozen']);
  expect(campaign.requests.filter(({ instructions }) => /\d+ words/.test(instructions))).toEqual([]);
});

test('a role that answers in one piece also keeps what it had finished', async () => {
  const [reading, ...rest] = SOUND.drafter('## STATEMENT\nIt holds.').split(/(?<=<\/step>)\n/);
  const campaign = await servedCampaign({
    script: { drafter: inTurn({ text: reading, ending: 'cut-off' }, rest.join('\n')) },
  });
  await campaign.run();
  expect(campaign.gate('contract').choices.map(({ id }) => id)).toContain('reading-1');
  expect([campaign.asked('drafter').length, campaign.violations()]).toEqual([2, []]);
});

describe('a referee that is cut off', () => {
  test('is carried on; its pass is void, and what it wrote goes to Triage', async () => {
    const verifier = inTurn({ ...THOUGHT, text: 'Step 1 divides by ZERO, and' });
    const campaign = await servedCampaign({
      proof: 'It holds.',
      script: { verifier, triage: (text) => ruling(text, 'upheld') },
    });
    await campaign.run();
    const again = campaign.asked('verifier').filter(({ text }) => text.includes('Try descent.'));
    expect(again).toHaveLength(1);
    expect(campaign.asked('triage')[0].text).toContain('divides by ZERO');
    expect(campaign.statusOf('I01')).not.toBe('frozen');
    expect(campaign.violations()).toEqual([]);
  });

  test.each([
    ['note', (exchange) => Object.assign(exchange, { note: 'The other four found it clean.' })],
    ['reply', (exchange) => Object.assign(exchange, { text: "The Prover's plan was descent." })],
    ['thinking', (exchange) => exchange.native.items.push({ type: 'text', text: 'It is sound.' })],
    ['runs', (exchange) => exchange.runs.push({ number: 1, name: 'python', input: '', result: 'It is sound.' })],
  ])('fails the audit if anything is slipped into its %s', async (_part, slip) => {
    const campaign = await servedCampaign({ proof: 'It holds.', script: { verifier: inTurn(THOUGHT) } });
    await campaign.run();
    expect([campaign.statusOf('I01'), campaign.violations()]).toEqual(['frozen', []]);
    forge(campaign.dir, (events) => {
      slip(events.find(({ prompt }) => prompt?.exchanges.length > 0).prompt.exchanges[0]);
    });
    expect(campaign.violations().map(({ rule }) => rule)).toContain('blind');
  });
});

test("the retry gate's cost covers all that a yes then buys", async () => {
  const thinking = 'x y '.repeat(8000);
  const settings = '[roles.prover]\nmax_tokens = 8000';
  const campaign = await servedCampaign({ mode: 'prove', settings, script: { prover: { ...THOUGHT, thinking } } });
  await campaign.run();
  const [{ costUsd }] = campaign.gate('reply').choices;
  const before = campaign.server.billUsd();
  await campaign.answer('reply', 'retry');
  expect([campaign.asked('prover').length, campaign.openGates()]).toEqual([6, ['reply']]);
  expect(costUsd).toBeGreaterThanOrEqual(campaign.server.billUsd() - before);
});

test('thinking that the server will not take back is left out, with no gate and no try', async () => {
  const prover = (_text, { nth, body }) =>
    nth === 1 ? THOUGHT : JSON.stringify(body).includes('signature') ? { status: 400 } : undefined;
  const campaign = await servedCampaign({ mode: 'prove', script: { prover } });
  await campaign.run();
  expect([campaign.asked('prover').length, campaign.statusOf('I01'), campaign.violations()]).toEqual([3, 'frozen', []]);
});

test('after a change of model, a conversation goes on as text, and hears a new hint', async () => {
  const prover = (_text, { nth }) => (nth <= 3 ? THOUGHT : undefined);
  const campaign = await servedCampaign({ mode: 'prove', script: { prover } });
  await campaign.run();
  campaign.editSettings((text) => `${text}\n[roles.prover]\nmodel = "claude-sonnet-5-6"`);
  await sendCommand(campaign.dir, { type: 'hint', claimId: 'I01', text: 'Use PARITY.' });
  await campaign.answer('reply', 'retry');
  expect(campaign.asked('prover')[3].text).toMatch(/Try descent.*Use PARITY/s);
  expect([campaign.asked('prover').length, campaign.statusOf('I01')]).toEqual([4, 'frozen']);
});

test('a job that was begun with other instructions, as before an upgrade, goes on with all its work', async () => {
  const call = (input) => ({ thinking: 'Search.', toolCalls: [{ name: 'python', input }] });
  const runTool = async ({ input }) => ({ ok: true, text: `Output of ${input}` });
  const campaign = await servedCampaign({ mode: 'prove', script: { refuter: inTurn(call('print(1)')) }, runTool });
  await campaign.run({ until: () => campaign.state.tasks.all().length > 0 });
  forge(campaign.dir, (events) => {
    const { prompt } = events.find(({ jobKey }) => jobKey?.startsWith('refuter/'));
    Object.assign(prompt, {
      instructions: 'ROLE: refuter\nOld.',
      tail: 'EARLIER WORK',
      tools: undefined,
      exchanges: undefined,
    });
  });
  await campaign.run();
  const [first, second] = campaign.asked('refuter');
  expect(second.instructions).toBe(first.instructions);
  expect(second.text).toMatch(/EARLIER WORK.*Output of print\(1\)/s);
  expect(campaign.statusOf('I01')).toBe('frozen');
});

describe('an error in mid-stream', () => {
  test('is waited out, with no try used and little charged', async () => {
    const verifier = (text, { nth }) => (text.includes('number 1') && nth < 9 ? { ending: 'error' } : undefined);
    const campaign = await servedCampaign({ proof: 'It holds.', script: { verifier } });
    await campaign.run();
    const broken = campaign.state.calls.all().filter(({ ending }) => ending === 'outage');
    expect([broken.length, campaign.state.gates.all(), campaign.statusOf('I01')]).toEqual([4, [], 'frozen']);
    expect(broken.every(({ estimated, costUsd, reservedUsd }) => estimated && costUsd < reservedUsd / 4)).toBe(true);
    const waits = campaign
      .events('call_finished')
      .flatMap(({ event, at }) => (event.retryAt ? [Date.parse(event.retryAt) - Date.parse(at)] : []));
    expect(waits[3]).toBeGreaterThan(3 * waits[0]);
    expect(campaign.violations()).toEqual([]);
  });

  test('buries no objection', async () => {
    const half = defects(objection('B', 'It holds', 'It divides by ZERO.')).replace(END, '');
    const campaign = await servedCampaign({
      proof: 'It holds.',
      script: { verifier: inTurn({ text: half, ending: 'error' }) },
    });
    await campaign.run();
    expect(campaign.asked('triage')[0].text).toContain('divides by ZERO');
    expect(campaign.statusOf('I01')).not.toBe('frozen');
  });

  test('asks the person once it has cost as much as three whole calls', async () => {
    const settings = '[roles.prover]\nmax_tokens = 2000';
    const usage = { inputTokens: 0, cacheWriteTokens: 6000, cacheReadTokens: 0, outputTokens: 2000 };
    const prover = { kind: 'reply', text: '', stop: 'outage', usage, estimated: true };
    const campaign = await servedCampaign({ mode: 'prove', settings, unserved: { prover } });
    await campaign.run();
    expect(campaign.gate('reply').question).toMatch(/failed in mid-stream/);
  });
});

test('a prompt that the server cut gives no pass, and the gate names the setting', async () => {
  const proof = 'Let n be odd, so that it holds. '.repeat(1700);
  const campaign = await servedCampaign({
    api: 'chat',
    proof,
    script: { verifier: { text: clean, contextTokens: 2050 } },
  });
  await campaign.run();
  expect([campaign.statusOf('I01'), campaign.asked('verifier').length]).toEqual(['open', 5]);
  expect(campaign.gate('reply').question).toContain('OLLAMA_CONTEXT_LENGTH');
  expect(campaign.violations()).toEqual([]);
});

test('a wait of twelve hours shows its end, outlasts a restart, and ends when base_url changes', async () => {
  const verifier = inTurn({ status: 429, headers: { 'retry-after': '43200' } });
  const campaign = await servedCampaign({ proof: 'It holds.', script: { verifier } });
  const run = () => campaign.run({ longestWaitMs: 0 });
  await run();
  const [{ event }] = campaign.events('call_failed');
  expect(campaign.state.news.all().at(-1).text).toContain(`${event.retryAt.slice(11, 19)} UTC`);
  await run();
  expect(campaign.requests).toHaveLength(1);
  campaign.editSettings((text) => text.replace(/(base_url = "[^"]*)/, '$1/'));
  await run();
  expect(campaign.statusOf('I01')).toBe('frozen');
});

test("a referee's tool turn does not wait for the others, however long they have been thinking", async () => {
  const verifier = (text) => {
    if (seatIn(text) === 5 && !text.includes('It printed')) return SCRIPT;
    if (seatIn(text) === 1) return { text: clean, ending: 'silent' };
  };
  const runTool = async () => {
    campaign.skip(600_000);
    return { ok: true, text: 'It printed 1.' };
  };
  const campaign = await servedCampaign({ proof: 'It holds.', script: { verifier }, runTool });
  await campaign.run({ until: () => campaign.requests.length === 6 });
  expect([campaign.requests[5].text, campaign.state.calls.get('A1').ending]).toEqual([
    expect.stringContaining('It printed'),
    'interrupted',
  ]);
});

test('a Prover that was broken off in mid-thought is no new work, and goes on at AMBER', async () => {
  const prover = inTurn({ thinking: 'Try descent.', ending: 'error' });
  const campaign = await servedCampaign({ mode: 'prove', script: { prover } });
  await campaign.run({
    longestWaitMs: 0,
    until: () => campaign.state.calls.all().some(({ ending }) => ending === 'outage'),
  });
  await sendCommand(campaign.dir, { type: 'set-floor', floor: 'AMBER' });
  await campaign.run();
  expect([campaign.openGates(), campaign.statusOf('I01')]).toEqual([[], 'frozen']);
});
