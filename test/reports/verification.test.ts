import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { verificationOf, verificationText } from '../../src/reports/verification.ts';
import { workspace } from '../support/belay.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { counterexample, defects, objection, reply, ruling, verdict } from '../support/replies.ts';
import { sql } from './campaigns.ts';

const PROOF = 'Let $n$ be given.\n\nBy a FLAW, $\\beta > 0$.\nSo it holds.';
const script = {
  verifier: (text, { seat } = {}) =>
    text.includes('FLAW') && (seat ?? 1) === 1 ? defects(objection('B', 'By a FLAW')) : undefined,
  triage: (text) => ruling(text, text.includes('By a FLAW, ') ? 'upheld' : 'overruled', { local: 'yes' }),
  reviser: reply(verdict('complete', PROOF.replace('a FLAW', 'convexity'))),
};

async function after(options) {
  const campaign = scriptedCampaign(options);
  await campaign.run();
  return { ...campaign, result: verificationOf(campaign.store), text: verificationText(campaign.store) };
}

describe("the referees' report", () => {
  it('is pending until the passes are in, and then frozen', async () => {
    const campaign = scriptedCampaign({ proof: PROOF });
    expect(verificationOf(campaign.store)).toMatchObject({ status: 'pending', cleanPasses: 0 });
    await campaign.run();
    expect(verificationOf(campaign.store)).toMatchObject({
      status: 'frozen',
      cleanPasses: 5,
      findings: [],
      repaired: false,
    });
    expect(verificationOf(campaign.store).costUsd).toBe(campaign.summary().spentUsd);
    await campaign.send({ type: 'challenge', claimId: 'I01', reason: 'It fails at 3.' });
    expect(verificationOf(campaign.store).status).toBe('pending');
  });

  it('does not say frozen of a campaign that fails a check of its own record', async () => {
    const campaign = await after({ proof: PROOF });
    sql(campaign.dir, `UPDATE events SET body = body || ' ' WHERE seq = 2`);
    await campaign.run();
    expect([campaign.result.status, verificationOf(campaign.store).status]).toEqual(['frozen', 'pending']);
  });

  it("quotes a finding at its place, with Triage's ruling", async () => {
    const { result, text, dir } = await after({ proof: PROOF, script });
    expect(result).toMatchObject({ status: 'rejected', cleanPasses: 4 });
    expect(result.findings).toMatchObject([{ class: 'B', quote: 'By a FLAW', line: 3, ruling: 'upheld', revision: 0 }]);
    expect(text).toContain('### line 3: major, class B');
    expect(text).toContain('Triage, upheld');
    expect(readFileSync(join(dir, 'REPORT.md'), 'utf8')).toBe(text);
    expect(existsSync(join(dir, 'repaired-proof.md'))).toBe(false);
  });

  it('makes plain that a repaired text was certified, and not the original', async () => {
    const { result, text, dir } = await after({ proof: PROOF, script, repair: true });
    expect(result).toMatchObject({ status: 'frozen', cleanPasses: 5, repaired: true });
    expect(text).toContain('Your text as written was NOT certified');
    expect(text).toContain('\n-By a FLAW, $\\beta > 0$.\n+By convexity, $\\beta > 0$.\n');
    expect(readFileSync(join(dir, 'repaired-proof.md'), 'utf8')).toContain(PROOF.replace('a FLAW', 'convexity'));
  });

  it('calls a finding that the revision mended repaired, and not overruled', async () => {
    const { result, text } = await after({ proof: PROOF, script, repair: true });
    expect(result.findings.map(({ revision, repaired }) => [revision, repaired])).toEqual([
      [0, false],
      [1, true],
    ]);
    expect(text).toContain('### line 3: repaired, class B');
    expect(text).not.toMatch(/(: |Triage, )overruled/);
  });

  const fatal = { verifier: defects(objection('B', 'By a FLAW')), triage: (text) => ruling(text, 'upheld') };
  it.each([
    [fatal, 'No repair was tried: two referees found the same critical error (line 3)'],
    [{ ...script, reviser: reply(verdict('no-progress')) }, 'The Reviser could not repair it'],
  ])('says why a repair that was asked for came to nothing', async (script, words) => {
    expect((await after({ proof: PROOF, script, repair: true })).text).toContain(words);
    expect((await after({ proof: PROOF, script })).text).not.toMatch(/repair was tried|repair ended/);
  });

  it.each([
    ['rejected', { proof: 'It holds. [GAP]' }, 'Step 1 has a [GAP]'],
    ['conditional', { proof: 'It holds by [MEMORY: Roth].' }, 'Conditional on: Roth'],
    [
      'refuted',
      { mode: 'prove', script: { refuter: counterexample, prover: reply(verdict('no-progress')) } },
      '$n = 5$',
    ],
  ])('says why a statement is %s', async (status, options, words) => {
    const { result, text } = await after(options);
    expect(result.status).toBe(status);
    expect(text).toContain(words);
  });

  it("numbers lines as the person's editor does", { timeout: 60_000 }, async () => {
    const { belay, write } = await workspace({ script: { ...script, verifier: defects(objection('B', 'By a FLAW')) } });
    write('proof.tex', `\\documentclass{article}\n% mine\n\\begin{document}\n\n${PROOF}\n\\end{document}\n`);
    const { json } = await belay('verify', 'statement.md', 'proof.tex', '--json');
    expect(json.findings[0].line).toBe(7);
  });
});
