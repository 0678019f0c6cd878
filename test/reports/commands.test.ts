import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { campaignOf } from '../../src/campaign/state.ts';
import { belay } from '../support/belay.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { scratch } from '../support/scratch.ts';
import { eventfulCampaign, opened, sql } from './campaigns.ts';

describe('the commands about the record', { timeout: 120_000 }, () => {
  it('export every format, and a record comes back as it went in', async () => {
    const { dir } = await eventfulCampaign();
    const cwd = scratch();
    const run = (...words) => belay(words, { cwd });
    const exported = async (from, format) => {
      expect((await run('export', from, '--format', format, '--out', format)).exitCode).toBe(0);
      return readFileSync(join(cwd, format), 'utf8');
    };
    expect(await exported(dir, 'html')).toContain('Too brief');
    expect(await exported(dir, 'tex')).toContain('\\end{document}');
    expect(await exported(dir, 'dot')).toContain('digraph');
    expect(JSON.parse(await exported(dir, 'prov'))).toHaveProperty('wasDerivedFrom');
    const record = await exported(dir, 'record');
    expect((await run('import', 'record', '--dir', 'copy')).exitCode).toBe(0);
    expect(await exported('copy', 'record')).toBe(record);
    expect(await exported('copy', 'html')).toContain('Too brief');
    for (const path of [dir, 'record', 'copy'])
      expect(await run('audit', path, '--json')).toMatchObject({ exitCode: 0, json: { ok: true, violations: [] } });
  });

  it('save and restore, and open a gate when the audit fails', async () => {
    const campaign = scriptedCampaign();
    const again = join(scratch(), 'again');
    const { json } = await belay(['checkpoint', campaign.dir, '--emergency', '--json']);
    expect((await belay(['restore', json.path, '--dir', again])).exitCode).toBe(0);
    expect(existsSync(join(again, 'LEDGER.md'))).toBe(true);
    sql(campaign.dir, `UPDATE events SET body = body || ' ' WHERE seq = 1`);
    expect(await belay(['audit', campaign.dir, '--json'])).toMatchObject({ exitCode: 1, json: { ok: false } });
    expect((await belay(['checkpoint', campaign.dir])).exitCode).toBe(0);
    expect(campaign.openGates()).toContain('discrepancy');
  });

  it('never take a cap from the settings in an archive for leave to spend', async () => {
    const campaign = scriptedCampaign({ settings: '[budget]\nusd = 10' });
    const [again, settings] = [join(scratch(), 'again'), join(campaign.dir, 'belay.toml')];
    writeFileSync(settings, readFileSync(settings, 'utf8').replace('usd = 10', 'usd = 90'));
    const { json } = await belay(['checkpoint', campaign.dir, '--json']);
    await belay(['restore', json.path, '--dir', again]);
    expect(campaignOf(opened(again).state)).toMatchObject({ unconfirmed: true, policy: { capUsd: 90 } });
  });

  it('refuse bad input in one line, and make nothing', async () => {
    const [cwd, { dir }] = [scratch(), scriptedCampaign()];
    writeFileSync(join(cwd, 'bad.jsonl'), '\n{"type":"step"}\n');
    for (const [words, cause] of [
      [['import', 'bad.jsonl', '--dir', 'made'], /line 2/],
      [['audit', 'nothing'], /No such file/],
      [['audit', '.'], /not a campaign/],
      [['export', dir, '--format', 'word', '--out', 'made'], /record, html/],
      [['export', dir, '--format', 'dot', '--out', join(dir, 'campaign.db')], /belongs to the campaign/],
      [['restore', 'bad.jsonl', '--dir', 'made'], /Cannot restore/],
    ]) {
      const { exitCode, stderr } = await belay(words, { cwd });
      expect([exitCode, stderr.split('\n').length]).toEqual([2, 1]);
      expect(stderr).toMatch(cause);
    }
    expect(existsSync(join(cwd, 'made'))).toBe(false);
  });
});
