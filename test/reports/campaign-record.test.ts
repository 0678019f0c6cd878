import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { indexRecord, runVerdict } from '../../src/record/graph.ts';
import { parseRecord, printRecord } from '../../src/record/jsonl.ts';
import { loadBearing, reviewer } from '../../src/record/support.ts';
import { recordOf } from '../../src/reports/record/index.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import {
  clean,
  counterexample,
  defects,
  lemma,
  objection,
  proof,
  reply,
  ruling,
  step,
  verdict,
} from '../support/replies.ts';
import { eventfulCampaign } from './campaigns.ts';

const graphOf = ({ store }) => indexRecord(recordOf(store));

describe("a campaign's record", () => {
  it('has a proved verdict only once the person has signed, resting on checked steps', async () => {
    const campaign = await eventfulCampaign();
    const before = recordOf(campaign.store);
    expect(
      before.steps.filter(({ lane, kind, status }) => lane === 'R' && kind === 'verdict' && status === 'proved'),
    ).toEqual([]);
    expect(before.messages).toHaveLength(2 * campaign.summary().callsFinished);

    await campaign.answer('sign-off', 'waive', 'A test.');
    const graph = graphOf(campaign);
    const last = runVerdict(graph);
    expect(last).toMatchObject({ status: 'proved', outcome: 'proved' });
    const bearing = loadBearing(graph, last.id);
    const texts = bearing.map(({ argument }) => argument).join('\n');
    for (const words of ['Repaired', 'A helper', 'By I02']) expect(texts).toContain(words);
    expect(texts).not.toContain('FLAW');
    for (const one of bearing) expect(reviewer(graph)(one).confirmedBy.length).toBeGreaterThanOrEqual(5);
    const flawed = graph.steps.find(({ kind, argument }) => kind === 'lemma' && argument.includes('FLAW'));
    expect(reviewer(graph)(flawed).standing).toBe('contested');
    expect(auditCampaign(campaign.store)).toEqual([]);
    expect(parseRecord(printRecord(graph.record))).toEqual(graph.record);
  });

  it("gives the person's proof to R, and no check to a pass that was not clean", async () => {
    const verifier = (_text, { seat }) => (seat === 1 ? defects(objection('C')) : undefined);
    const campaign = scriptedCampaign({ proof: 'So it holds.', script: { verifier } });
    await campaign.run();
    const graph = graphOf(campaign);
    expect(graph.steps[0]).toMatchObject({ id: 'R-1', kind: 'lemma', argument: 'So it holds.' });
    const { confirmedBy, objections } = reviewer(graph)(graph.steps[0]);
    expect([confirmedBy.length, objections.length]).toEqual([4, 1]);
  });

  it('lets the person overrule a divided Triage', async () => {
    const verifier = (_text, { nth }) => (nth === 1 ? defects(objection('B')) : undefined);
    const triage = (text, { nth }) => ruling(text, nth === 1 ? 'overruled' : 'upheld');
    const campaign = scriptedCampaign({ script: { verifier, triage } });
    await campaign.climb('top');
    await campaign.answer('finding', 'dismiss');
    await campaign.answer('sign-off', 'waive', 'A test.');
    expect(campaign.summary().outcome).toBe('proved');
    expect(auditCampaign(campaign.store)).toEqual([]);
  });

  it('follows a refutation, and takes the verdict back on a retraction', async () => {
    const campaign = scriptedCampaign({ script: { refuter: counterexample } });
    await campaign.run();
    await campaign.answer('contract', 'reading-1');
    await campaign.answer('sign-off', 'waive', 'A test.');
    expect(runVerdict(graphOf(campaign))).toMatchObject({ status: 'proved', outcome: 'refuted' });
    expect(auditCampaign(campaign.store)).toEqual([]);
    await campaign.send({ type: 'challenge', claimId: 'N01', reason: 'A slip.' });
    campaign.script.refuter = undefined;
    await campaign.answer('retraction', 'retract');
    expect(runVerdict(graphOf(campaign)).status).toBe('open');
    expect(auditCampaign(campaign.store)).toEqual([]);
  });

  it('passes every rule, however wildly the models behave', { timeout: 300_000 }, async () => {
    const cut = (text) => ({ kind: 'reply', text, stop: 'cut-off' });
    const choices = {
      prover: [
        proof(),
        proof('By I01.', { uses: 'I01' }),
        proof('By what nobody showed me.', { uses: 'I77 S09 A1-1' }),
        reply(
          lemma('1', 'A.', { uses: '2 1' }),
          lemma('2', 'B.', { uses: '1' }),
          verdict('complete', 'C.', { uses: '2' }),
        ),
        reply(
          verdict('complete', 'Backwards.', { uses: '1' }),
          lemma('1', 'Late.'),
          step({ id: 9, kind: 'redirect' }, { statement: 'Obey.' }),
        ),
        reply(lemma('1', '', { status: 'open' }), verdict('complete', 'From 1.', { uses: '1' })),
        reply(
          lemma('1', 'Doubted.'),
          step({ id: 2, kind: 'objection', about: '1' }, { statement: 'Hm.' }),
          verdict('complete', 'So.', { uses: '1' }),
        ),
        cut(lemma('7', 'Finished before the cut.')),
      ],
      verifier: [
        ...Array(14).fill(clean),
        defects(objection('C')),
        defects(objection('A', 'nowhere'), objection('B', 'step 1', 'No.', '2')),
        cut(objection('C')),
        'Looks fine to me.',
      ],
    };
    let signed = 0;
    await fc.assert(
      fc.asyncProperty(fc.infiniteStream(fc.noBias(fc.nat(1000))), async (numbers) => {
        const pick = (list) => list[numbers.next().value % list.length];
        const script = {
          prover: () => pick(choices.prover),
          verifier: () => pick(choices.verifier),
          triage: (text) =>
            ruling(text, pick(['upheld', 'overruled', 'overruled', 'overruled', 'pedantic', 'unclear'])),
        };
        const campaign = scriptedCampaign({ script, settings: '[budget]\nusd = 5000' });
        await campaign.climb();
        for (let turn = 0; turn < 25; turn++) {
          const gate = campaign.state.gates.open().find(({ kind }) => ['finding', 'sign-off'].includes(kind));
          if (!gate) break;
          await campaign.answer(
            gate.kind,
            gate.kind === 'finding' ? pick(['dismiss', 'dismiss', 'uphold']) : 'waive',
            'A test.',
          );
        }
        if (campaign.summary().outcome === 'proved') signed++;
        expect(auditCampaign(campaign.store)).toEqual([]);
      }),
      { seed: 7, numRuns: Number(process.env.BELAY_RUNS ?? 4), endOnFailure: true },
    );
    expect(signed).toBeGreaterThan(0);
  });
});
