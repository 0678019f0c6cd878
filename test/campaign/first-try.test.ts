import { describe, expect, test } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { lookUp } from '../../src/campaign/ask/look-up.ts';
import { promptText } from '../../src/providers/prompt-text.ts';
import { HARNESS_ORDER, scriptedCampaign } from '../support/campaign.ts';
import { counterexample, lemma, proof, reply, step, verdict } from '../support/replies.ts';

const PROSE = 'I can show it for even $n$ only, by PAIRING OFF.';
const PYTHON = '<tool name="python">print(1)</tool>';
const FORM = '## What the referees read';

const sentTo = (campaign, role = 'prover') => campaign.asked(role).map(({ request }) => promptText(request.prompt));
const formsIn = (text) => text.split(FORM).length - 1;

/** The Provers give these replies in turn, and then sound proofs. */
async function proving(replies, options = {}) {
  const campaign = scriptedCampaign({
    mode: 'prove',
    settings: '[strategy]\nprovers = 1',
    script: { prover: () => replies.shift() },
    runTool: async () => ({ ok: true, text: 'OUTPUT 1' }),
    ...options,
  });
  await campaign.run();
  if (options.mode === 'ladder') await campaign.answer('contract', 'reading-1');
  expect(auditCampaign(campaign.store)).toEqual([]);
  return campaign;
}

describe('the first Prover writes freely', () => {
  test.each(['prove', 'ladder'])('a whole proof goes to the referees after one call (%s)', async (mode) => {
    const campaign = await proving([reply(verdict('complete', 'BY PAIRING OFF.'))], { mode });
    expect(sentTo(campaign).map(formsIn)).toEqual([0]);
    expect(sentTo(campaign, 'verifier').filter((text) => text.includes('BY PAIRING OFF.'))).toHaveLength(5);
  });

  test('prose is written up by its author, and the next Prover builds on it under the full rules', async () => {
    const kept = step({ id: 1, kind: 'lemma', status: 'proved' }, { statement: 'EVEN CASES hold.', argument: PROSE });
    const campaign = await proving([PROSE, reply(kept, verdict('partial'))]);
    const [first, second, next] = campaign.asked('prover').map(({ request }) => request.prompt);
    expect(second).toMatchObject({ instructions: first.instructions, tail: first.tail, exchanges: [{ text: PROSE }] });
    expect(second.exchanges[0].note).toContain(FORM);
    expect(second.exchanges[0].note).not.toContain('not accepted');
    expect(next.instructions).toContain(FORM);
    expect(next.material).toContain('EVEN CASES hold.');
    expect(campaign.statusOf('I01')).toBe('frozen');
  });

  test('the form comes once, after the work and not after a script, and the script reaches the referees', async () => {
    const computed = step({ id: 1, kind: 'computation', run: 1 }, { statement: 'It is 1.', argument: 'See the run.' });
    const written = reply(computed, verdict('complete', 'By 1.', { uses: '1' }));
    const campaign = await proving([PYTHON, PROSE, PYTHON, 'More prose.', written]);
    expect(sentTo(campaign).map(formsIn)).toEqual([0, 0, 1, 1, 1]);
    expect(sentTo(campaign, 'verifier')[0]).toContain('OUTPUT 1');
  });

  test('a disproof is written up and refereed', async () => {
    const campaign = await proving(['It fails at 5.', counterexample]);
    expect([campaign.statusOf('I01'), campaign.statusOf('N01')]).toEqual(['refuted', 'frozen']);
  });

  test.each([
    ['a partial result in a lone verdict', reply(verdict('partial', PROSE))],
    ['a wrapping that never closes', `<step id="1" kind="verdict" outcome="complete"><argument>${PROSE}`],
    ['steps with no verdict', reply(lemma('9', PROSE))],
  ])('%s is kept in the conversation, and followed by the form', async (_, first) => {
    const campaign = await proving([first, proof()]);
    expect(sentTo(campaign).map(formsIn)).toEqual([0, 1]);
    expect(sentTo(campaign)[1]).toContain(PROSE);
    expect(campaign.statusOf('I01')).toBe('frozen');
  });

  test.each([
    ['cut-off', PROSE],
    ['cut-off', ''],
    ['severed', ''],
  ])('a reply that is broken off (%s, "%s") is carried on, and the form waits for its end', async (stop, text) => {
    const campaign = await proving([{ kind: 'reply', text, thinking: 'Hm.', stop }, PROSE, proof()]);
    expect(sentTo(campaign).map(formsIn)).toEqual([0, 0, 1]);
    expect(campaign.asked('prover')[2].request.prompt.exchanges.at(-1).note).toContain(FORM);
  });

  test.each([
    ['[MEMORY: Weil 1948]', 'conditional'],
    ['[GAP]', 'rejected'],
  ])('%s in the prose counts, though the write-up leaves it out', async (mark, status) => {
    const campaign = await proving([`${PROSE} ${mark}`, proof()]);
    const [first] = campaign.state.proofs.all();
    expect(status === 'rejected' ? first.status : campaign.statusOf('I01')).toBe(status);
  });

  test('prose is no fault once, and a model that keeps to it comes to a gate', async () => {
    const campaign = await proving(Array.from({ length: 9 }, (_, index) => `${PROSE} ${index}`));
    expect(campaign.openGates()).toEqual(['reply']);
    expect(campaign.asked('prover')).toHaveLength(4);
    expect(campaign.asked('verifier')).toEqual([]);
    expect(campaign.gate('reply').evidence.at(-1).text).toBe(`${PROSE} 3`);
    expect(lookUp(campaign.state, campaign.state.calls.all().find(({ role }) => role === 'prover').id, 1)).toContain(
      `${PROSE} 0`,
    );
  });

  test('the harness as published gives the form at once', async () => {
    expect(sentTo(await proving([], { settings: HARNESS_ORDER })).map(formsIn)).toEqual([1]);
  });

  test("the Prover of a sketch's step has the form, and is not asked to settle the whole", async () => {
    const sketch = reply(lemma('1', 'Hint.', { status: 'open' }), verdict('complete', 'By 1.', { uses: '1' }));
    const sent = sentTo(await proving([sketch]));
    expect(sent.map(formsIn)).toEqual([0, 1]);
    expect(sent.map((text) => /Settle this[^\n]*\s*$/.test(text))).toEqual([true, false]);
  });
});
