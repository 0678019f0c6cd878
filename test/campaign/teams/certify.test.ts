import { expect, test } from 'vitest';
import { nextAction } from '../../../src/campaign/status.ts';
import { sendCommand } from '../../../src/orchestrator/client.ts';
import { scriptedCampaign } from '../../support/campaign.ts';
import { defects, objection } from '../../support/replies.ts';
import { briefing, concluding, turn, turnIn } from './players.ts';
import { teamRun } from './run.ts';

const CERTIFY = { type: 'certify-verdict' };
const claiming = (outcome) => (text) =>
  turnIn(text) === 'R-1' ? briefing(text) : concluding(text, 'S1-1.2 V1-1.2 R-1.2', outcome);

test.each([
  ['proved', 'root', 'frozen'],
  ['refuted', 'N01', 'refuted'],
])('a verdict of %s goes through the Contract, five passes and the sign-off', async (outcome, id, rootStatus) => {
  const run = await teamRun('check', { script: { root: claiming(outcome) } });
  const before = run.record();
  await run.send(CERTIFY);
  expect([run.openGates(), run.asked('verifier')]).toEqual([['contract'], []]);
  await run.answer('contract', 'reading-1');
  expect(run.asked('verifier')).toHaveLength(5);
  expect(run.state.proofs.all()).toMatchObject([
    { claimId: id, steps: [{ id: 'S1-1.1' }, { id: 'S1-1.2' }, { id: 'R-2.1', uses: ['S1-1.2'] }] },
  ]);
  for (const { text } of run.asked('verifier')) expect(text).not.toMatch(/S2|RULING|TARGET|checked=/);
  expect([run.statusOf('root'), run.summary().outcome]).toEqual([rootStatus, 'open']);
  await run.answer('sign-off', 'waive', 'A test.');
  expect(run.summary().outcome).toBe(outcome);
  expect(run.record()).toEqual(before);
  expect(run.broken()).toEqual([]);
  await expect(sendCommand(run.dir, CERTIFY)).rejects.toThrow(/already been sent/);
});

test.each(['proved', 'refuted'])(
  'a verdict of %s that the referees reject freezes nothing, and says so',
  async (outcome) => {
    const script = { root: claiming(outcome), verifier: defects(objection('B', 'ARGUMENT')) };
    const run = await teamRun('check', { script, repair: false });
    await run.send(CERTIFY);
    expect(await run.answer('contract', 'reading-1')).toBe('finished');
    expect([run.statusOf('root'), run.summary().outcome]).toEqual(['open', 'open']);
    expect(
      run.state.news.all().filter(({ alert, text }) => alert && /claim was not certified/.test(text)),
    ).toHaveLength(1);
    expect(nextAction(run.state)).toContain('not certified');
  },
);

test('an open lemma in the support never reaches a paid referee', async () => {
  const solver = (text) =>
    turn(
      text,
      [{ kind: 'lemma', status: 'open' }],
      [{ kind: 'lemma', uses: '#1' }],
      [{ kind: 'verdict', outcome: 'partial' }],
    );
  const run = await teamRun('vanilla', { script: { solver }, repair: false });
  await run.send(CERTIFY);
  await run.answer('contract', 'reading-1');
  expect(run.asked('verifier')).toEqual([]);
  expect(run.state.proofs.all()[0].defects).toEqual(['Step S1-1.1 is not claimed as proved.']);
});

test('a gap that a solver admits in a remark never reaches a paid referee', async () => {
  const solver = (text) =>
    `There is a [GAP] in this.\n${turn(text, [{ kind: 'lemma' }], [{ kind: 'lemma', uses: '#1' }], [{ kind: 'verdict', outcome: 'partial' }])}`;
  const run = await teamRun('vanilla', { script: { solver }, repair: false });
  await run.send(CERTIFY);
  await run.answer('contract', 'reading-1');
  expect(run.state.proofs.all()[0].defects).toEqual([expect.stringContaining('admits a [GAP]')]);
});

test("a script's real output goes with its step to the checker and the referees", async () => {
  const solver = (text) =>
    text.includes('RUN 1')
      ? turn(
          text,
          [{ kind: 'computation', run: 1 }],
          [{ kind: 'lemma', uses: '#1' }],
          [{ kind: 'verdict', outcome: 'partial' }],
        )
      : '<tool name="python">print(6 * 7)</tool>';
  const run = await teamRun('check', { script: { solver }, runTool: async () => ({ ok: true, text: 'CAPTURED 42' }) });
  await run.send(CERTIFY);
  await run.answer('contract', 'reading-1');
  for (const role of ['checker', 'verifier']) expect(run.asked(role)[0].text).toContain('CAPTURED 42');
});

test('only a complete claim of a finished run can be sent', async () => {
  const partial = await teamRun('check', { script: { root: claiming('partial') } });
  await expect(sendCommand(partial.dir, CERTIFY)).rejects.toThrow(/partial progress/);
  await expect(sendCommand(scriptedCampaign({ mode: 'paired' }).dir, CERTIFY)).rejects.toThrow(/no verdict/);
  await expect(sendCommand(scriptedCampaign().dir, CERTIFY)).rejects.toThrow(/Only a run of/);
});
