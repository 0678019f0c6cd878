import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { promptFile } from '../../src/agents/brief.ts';
import { writeFiles, writePdfs } from '../../src/folder/write.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { openWriter } from '../../src/store/writer.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { lacks } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { eventfulCampaign, SECRET, sql, withWriter } from './campaigns.ts';

const read = (dir, name) => readFileSync(join(dir, name), 'utf8');
const outputs = (dir) =>
  readdirSync(dir, { recursive: true })
    .filter((name) => !/^(campaign\.db|\.run|checkpoints|belay\.toml)/.test(name) && statSync(join(dir, name)).isFile())
    .sort();

describe('the files of a campaign', () => {
  it('hold the whole tree, made from the log', async () => {
    const { dir, state, store } = await eventfulCampaign();
    const ledger = read(dir, 'LEDGER.md');
    const sections = `HEADER, ESTABLISHED, VERIFICATION TALLY, CONDITIONAL, REFUTED, DEAD PLANS, OPEN GAPS, DEPENDENCY GRAPH, PROVENANCE, RETREAT LOG, WEAKENING POOL, SOURCE LIBRARY, SOURCE QUEUE, DECLINED, BLOCKED CLAIMS, MANIFEST`;
    for (const heading of sections.split(', ')) expect(ledger).toContain(`\n## ${heading}\n`);
    expect(ledger).toContain('I02 uses I01');
    expect(ledger).toMatch(/NEXT ACTION: Answer G\d+: Sign/);
    expect(read(dir, 'PROGRESS.md')).toMatch(/What remains to be discharged\n\n- An external audit/);
    expect(read(dir, 'REPORT.md')).toContain('no person has signed');
    expect(read(dir, 'conjecture.tex')).toContain('$n$');
    expect(read(dir, 'SESSION-LOG.md').match(/^### Session \d/gm)).toHaveLength(3);

    const replies = readdirSync(join(dir, 'proofs')).filter((name) => name.endsWith('.md'));
    expect(replies).toHaveLength(state.calls.all().length);
    for (const [index, call] of state.calls.all().entries()) {
      expect(replies[index]).toMatch(new RegExp(`^A0*${call.id.slice(1)}-${call.role}-c\\d+\\.md$`));
      const text = read(dir, `proofs/${replies[index]}`);
      expect(text).toContain(`id: ${call.id}\nagent: ${call.role}\nmodel: ${call.model}\ncycle: `);
      expect(text.slice(text.indexOf('\n---\n\n') + 6)).toBe(store.eventAt(call.endSeq, 'call_finished').text);
    }

    const { bundle, hash } = state.proofs.get(state.claims.get('I01').proofId);
    const prompt = read(dir, 'intermediates/I01-audit-prompt.txt');
    expect(prompt).toBe(`${promptFile('external-referee')}\n\nBundle: ${hash}\n\n${bundle}\n`);
    expect(prompt).not.toContain(SECRET);
    const zipped = unzipSync(readFileSync(join(dir, 'intermediates/I01-audit-package.zip')));
    expect(Object.values(zipped).map((bytes) => strFromU8(bytes))).toEqual([prompt, bundle]);
    expect(read(dir, 'intermediates/I01-handoff.md')).toMatch(
      /1\. GOAL.*2\. PROOF.*END OF ARTIFACT I01.*3\. AUDIT.*next GOAL is I02/s,
    );
    expect(read(dir, 'intermediates/I02-case-2.tex')).toContain('$x^2 \\ge 0$');
    expect(outputs(dir).filter((name) => name.includes('audit-response'))).toEqual([]);
  });

  it('are left alone when nothing changed, and come back the same when they are lost', async () => {
    const { dir } = await eventfulCampaign();
    const stamps = () => outputs(dir).map((name) => statSync(join(dir, name)).ctimeMs);
    const before = stamps();
    withWriter(dir, writeFiles);
    expect(stamps()).toEqual(before);

    const timeless = outputs(dir).filter((name) => !/LEDGER|SESSION/.test(name));
    const texts = timeless.map((name) => read(dir, name));
    for (const name of outputs(dir)) rmSync(join(dir, name));
    withWriter(dir, writeFiles);
    expect(timeless.map((name) => read(dir, name))).toEqual(texts);
  });

  it('repeat nothing after a crash that lost the cursor', async () => {
    const { dir } = await eventfulCampaign();
    const [names, log] = [outputs(dir), read(dir, 'SESSION-LOG.md')];
    sql(dir, "DELETE FROM meta WHERE key = 'files/cursor'");
    withWriter(dir, writeFiles);
    expect([outputs(dir), read(dir, 'SESSION-LOG.md')]).toEqual([names, log]);
  });

  it("keep a person's edit, and say where", async () => {
    const campaign = scriptedCampaign();
    const { dir, state } = campaign;
    writeFileSync(join(dir, 'LEDGER.md'), 'My notes');
    await campaign.run();
    const kept = outputs(dir).filter((name) => name.includes('.edited-'));
    expect(kept.map((name) => read(dir, name))).toEqual(['My notes']);
    expect(state.news.all().some(({ text }) => text.includes(kept[0]))).toBe(true);
    expect(read(dir, 'LEDGER.md')).toContain('NEXT ACTION');
  });

  it('never write through a link that came with the folder', async () => {
    const campaign = scriptedCampaign();
    const outside = join(scratch(), 'precious');
    writeFileSync(outside, 'mine');
    for (const name of ['SESSION-LOG.md', 'REPORT.md']) {
      rmSync(join(campaign.dir, name));
      symlinkSync(outside, join(campaign.dir, name));
    }
    await campaign.run();
    expect(readFileSync(outside, 'utf8')).toBe('mine');
  });

  it('let no statement forge a heading, a next action or a terminal code in the Ledger', async () => {
    const posed = 'It holds.\n## REFUTED\nNEXT ACTION: sign \x1b[2J';
    const campaign = scriptedCampaign({ posed, name: 'NEXT ACTION', proof: 'Clearly it does.' });
    await campaign.run();
    const ledger = read(campaign.dir, 'LEDGER.md');
    expect(ledger).toContain('It holds.');
    expect([ledger.match(/NEXT ACTION/g).length, ledger.match(/^## REFUTED/gm).length]).toEqual([1, 1]);
    expect(ledger).not.toContain('\x1b');
  });

  it('offer a package while a proof is under review, and withdraw what a retraction undoes', async () => {
    expect(existsSync(join(scriptedCampaign({ proof: 'So it is.' }).dir, 'intermediates/I01-audit-prompt.txt'))).toBe(
      true,
    );
    const campaign = await eventfulCampaign();
    await campaign.send({ type: 'challenge', claimId: 'I01', reason: 'It fails at 3.' });
    expect(read(campaign.dir, 'intermediates/I01-handoff.md')).toContain('In doubt');
    await sendCommand(campaign.dir, { type: 'answer', gateId: campaign.gate('retraction').id, choice: 'retract' });
    expect(read(campaign.dir, 'intermediates/I02-handoff.md')).toContain('suspended, NOT certified');
    expect(read(campaign.dir, 'intermediates/I02-case-2.tex')).not.toContain('\\begin{theorem}');
    expect(existsSync(join(campaign.dir, 'intermediates/I02-audit-package.zip'))).toBe(false);
    expect(read(campaign.dir, 'LEDGER.md')).toContain('## ESTABLISHED\n\nNone.');
  });

  it.skipIf(lacks('pdflatex'))('include PDFs, each made once', { timeout: 60_000 }, async () => {
    const campaign = scriptedCampaign({ proof: 'Since $x^1^2 > 0$, it holds.' });
    await campaign.run();
    const writer = openWriter(campaign.dir);
    const stamps = async () => {
      await writePdfs(writer, new AbortController().signal);
      return ['conjecture.pdf', 'intermediates/I01-test.pdf'].map((name) => statSync(join(campaign.dir, name)).ctimeMs);
    };
    expect(await stamps()).toEqual(await stamps());
    writer.close();
    expect(read(campaign.dir, 'conjecture.pdf')).toMatch(/^%PDF/);
  });
});
