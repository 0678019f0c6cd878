import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { create, extract, Header } from 'tar';
import { describe, expect, it } from 'vitest';
import { coherenceProblems } from '../../src/audit/coherence.ts';
import { auditCampaign } from '../../src/audit/index.ts';
import { campaignOf } from '../../src/campaign/state.ts';
import { makeCheckpoint } from '../../src/checkpoint/make.ts';
import { restoreCheckpoint } from '../../src/checkpoint/restore.ts';
import { BadInput } from '../../src/errors.ts';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { userStateDir } from '../../src/paths.ts';
import { enqueue } from '../../src/store/queue.ts';
import { writeAtomically } from '../../src/system/files.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { clean, defects, lemma, objection, proof, reply, ruling, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';
import { eventfulCampaign, forge, opened, sql, withWriter } from './campaigns.ts';

const checkpoints = ({ dir }) => (existsSync(join(dir, 'checkpoints')) ? readdirSync(join(dir, 'checkpoints')) : []);

function unpacked(path) {
  const dir = scratch();
  extract({ file: path, cwd: dir, sync: true });
  return { dir, read: (name) => readFileSync(join(dir, name), 'utf8') };
}

describe('a checkpoint', { timeout: 60_000 }, () => {
  it('is all that is needed to go on, and buys nothing until the person confirms', async () => {
    const campaign = await eventfulCampaign();
    writeAtomically(join(campaign.dir, 'lean/I01/Proof.lean'), 'theorem main');
    writeAtomically(join(campaign.dir, 'lean/.lake/big'), 'built');
    symlinkSync(join(campaign.dir, 'belay.toml'), join(campaign.dir, 'lean/link'));
    enqueue(campaign.dir, { type: 'set-cap', capUsd: 80 });
    const path = await makeCheckpoint(campaign.dir);
    const { read } = unpacked(path);
    expect(read('LEDGER.md')).toContain('I02 FROZEN');
    expect(read('SESSION-ENTRY.md')).toMatch(/SURPRISED ME: A finding against the proof of I01/);
    expect(read('RESUME.md')).toContain('NEXT ACTION: Answer G');
    expect(JSON.parse(read('AUDIT.json')).ok).toBe(true);

    const dir = await restoreCheckpoint(path, join(scratch(), 'deep', 'again'));
    const store = opened(dir);
    expect(campaignOf(store.state)).toMatchObject({
      unconfirmed: true,
      capUsd: 80,
      spentUsd: campaign.summary().spentUsd,
    });
    expect(store.state.gates.open().map(({ kind }) => kind)).toContain('budget');
    expect(readdirSync(join(dir, 'lean'), { recursive: true }).sort()).toEqual(['I01', 'I01/Proof.lean']);
    expect(readdirSync(join(dir, 'proofs'))).toEqual(readdirSync(join(campaign.dir, 'proofs')));
    expect(auditCampaign(store)).toEqual([]);
    await expect(restoreCheckpoint(path, dir)).rejects.toThrow('overwrites nothing');
  });

  it('saves a reply that is still streaming, in an emergency', async () => {
    let path: string;
    const prover = async (_text, { listener }) => {
      listener.onText(`${lemma('1', 'Half done.')}\n<step id="2"`);
      path = await makeCheckpoint(campaign.dir, { emergency: true });
    };
    const campaign = scriptedCampaign({ mode: 'prove', script: { prover } });
    await campaign.run();
    expect(unpacked(path).read('UNRECORDED.md')).toMatch(/UNRECORDED and NOT refereed.*Lemma 1 holds/s);
    const dir = await restoreCheckpoint(path, scratch());
    const spooled = readdirSync(join(dir, '.run/spool')).map((name) =>
      readFileSync(join(dir, '.run/spool', name), 'utf8'),
    );
    expect(spooled.join()).toContain('Half done.');
  });

  it('holds the findings of its audit also when that is made beside the packing', async () => {
    const { dir } = scriptedCampaign({ proof: 'So it is.' });
    withWriter(dir, (writer) => writer.setMeta('ballast', 'So it is. '.repeat(2_100_000)));
    const audit = async () => JSON.parse(unpacked(await makeCheckpoint(dir)).read('AUDIT.json'));
    expect(await audit()).toEqual({ ok: true, violations: [] });
    sql(dir, `UPDATE events SET body = body || ' ' WHERE seq = 2`);
    expect((await audit()).violations).toEqual([expect.objectContaining({ rule: 'history', ids: ['event 2'] })]);
    await restoreCheckpoint(join(dir, 'checkpoints', checkpoints({ dir })[0]), scratch());
  });

  it('is refused when damaged or foreign, and leaves nothing behind', async () => {
    const path = await makeCheckpoint(scriptedCampaign().dir);
    const bytes = readFileSync(path);
    const repacked = (change) => {
      const { dir } = unpacked(path);
      change(dir);
      const file = join(scratch(), 'repacked.tar.gz');
      create({ file, cwd: dir, sync: true, gzip: true }, readdirSync(dir));
      return readFileSync(file);
    };
    const lone = (fields) => {
      const block = Buffer.alloc(2048);
      new Header({ size: 0, mode: 0o644, type: 'File', ...fields }).encode(block);
      return gzipSync(block);
    };
    const cases = [
      ['', /./],
      ['not an archive', /./],
      [bytes.subarray(0, bytes.length / 2), /./],
      [repacked((dir) => writeFileSync(join(dir, 'belay.toml'), '[budget]')), /belay.toml does not match/],
      [repacked((dir) => rmSync(join(dir, 'belay.toml'))), /belay.toml does not match/],
      [repacked((dir) => writeFileSync(join(dir, 'UNRECORDED.md'), 'Added')), /does not match/],
      [lone({ path: 'lean/../../out' }), /no checkpoint does/],
      [lone({ path: '/lean/out' }), /no checkpoint does/],
      [lone({ path: 'lean/out', type: 'SymbolicLink', linkpath: '..' }), /no checkpoint does/],
    ];
    for (const [content, cause] of cases) {
      const [file, parent] = [join(scratch(), 'bad.tar.gz'), scratch()];
      writeFileSync(file, content);
      const error = await restoreCheckpoint(file, join(parent, 'a', 'b')).catch((thrown) => thrown);
      expect(error).toBeInstanceOf(BadInput);
      expect(error.message).toMatch(cause);
      expect(readdirSync(parent)).toEqual([]);
    }
  });
});

describe('automatic checkpoints', { timeout: 60_000 }, () => {
  it('come once for a verified proof, and never for an idle resume', async () => {
    const campaign = scriptedCampaign({ proof: 'So it is.' });
    await campaign.run();
    await campaign.run();
    expect(checkpoints(campaign)).toHaveLength(1);
  });

  it("are bounded in number, and the person's own are kept", async () => {
    const campaign = scriptedCampaign();
    const own = await makeCheckpoint(campaign.dir);
    for (let count = 0; count < 8; count++) await makeCheckpoint(campaign.dir, { automatic: true });
    expect(checkpoints(campaign)).toHaveLength(7);
    expect(existsSync(own)).toBe(true);
  });

  it.each([
    ['RED', false],
    ['RESERVE', true],
  ])('come as soon as the budget is %s', async (floor, isEmergency) => {
    let during: string[];
    const prover = async () => {
      await sendCommand(campaign.dir, { type: 'set-floor', floor });
      await expect
        .poll(() => checkpoints(campaign).filter((name) => name.endsWith('.gz')), { timeout: 20_000 })
        .not.toEqual([]);
      during = checkpoints(campaign);
      return proof();
    };
    const campaign = scriptedCampaign({ mode: 'prove', script: { prover } });
    await campaign.run();
    expect(during.some((name) => name.includes('emergency'))).toBe(isEmergency);
  });

  it.each([
    ['GREEN', 1],
    ['AMBER', 2],
  ])('come at each boundary only from AMBER on: at %s, %i', async (floor, count) => {
    const verifier = (text) => (text.includes('FLAW') ? defects(objection('C', 'FLAW')) : undefined);
    const triage = (text) => ruling(text, text.includes('By a FLAW') ? 'upheld' : 'overruled');
    const script = { verifier, triage, reviser: reply(verdict('complete', 'By convexity.')) };
    const campaign = scriptedCampaign({ proof: 'By a FLAW.', repair: true, script });
    await campaign.send({ type: 'set-floor', floor });
    expect(campaign.statusOf('I01')).toBe('frozen');
    expect(Math.min(checkpoints(campaign).length, 2)).toBe(count);
  });

  it('come when money runs out, though the orchestrator stays up', async () => {
    const campaign = scriptedCampaign({
      proof: 'So it is.',
      settings: '[budget]\nusd = 1\n[roles.verifier]\nmax_tokens = 24000',
    });
    const usage = { inputTokens: 1, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens: 15_000 };
    campaign.script.verifier = { kind: 'reply', text: clean, stop: 'finished', usage };
    const stop = new AbortController();
    const running = campaign.run({ stay: true, signal: stop.signal });
    await expect.poll(() => checkpoints(campaign).join(), { timeout: 20_000 }).toContain('-auto.tar.gz');
    stop.abort();
    await running;
    expect([campaign.openGates(), checkpoints(campaign).length]).toEqual([['budget'], 1]);
  });

  it('are made by another process for a large campaign', async () => {
    const campaign = scriptedCampaign({ proof: 'So it is.' });
    withWriter(campaign.dir, (writer) => writer.setMeta('ballast', 'So it is. '.repeat(400_000)));
    await campaign.run();
    expect(checkpoints(campaign)).toEqual([expect.stringContaining('-auto.tar.gz')]);
  });

  it('hold up no call and no command, in the run or at its end', async () => {
    let release: () => void;
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const campaign = scriptedCampaign();
    await campaign.run();
    await campaign.answer('contract', 'reading-1');
    await sendCommand(campaign.dir, { type: 'answer', gateId: campaign.gate('ladder').id, choice: 'approve' });
    const frozenAtStart = [];
    const stop = new AbortController();
    const running = campaign.run({
      stay: true,
      signal: stop.signal,
      makeCheckpoint() {
        frozenAtStart.push(campaign.state.claims.all().filter(({ status }) => status === 'frozen').length);
        return released;
      },
    });
    await expect.poll(campaign.openGates, { timeout: 30_000 }).toEqual(['sign-off']);
    expect(await sendCommand(campaign.dir, { type: 'set-cap', capUsd: 80 })).toBe('done');
    stop.abort();
    const hasEnded = () => campaign.store.eventAt(campaign.store.head().seq, 'session_ended');
    await expect.poll(hasEnded, { timeout: 30_000 }).toBeDefined();
    expect(await sendCommand(campaign.dir, { type: 'set-cap', capUsd: 90 })).toBe('done');
    expect(frozenAtStart).toEqual([1]);
    release();
    await running;
    expect(frozenAtStart).toEqual([1, 3]);
  });

  it('open a gate on a broken process rule, once', async () => {
    const campaign = scriptedCampaign();
    await campaign.run();
    forge(campaign.dir, (events) => {
      events.find(({ type }) => type === 'call_finished').costUsd = 0;
    });
    // Or the rewritten log would be stopped sooner, as one that has gone back in time.
    rmSync(join(userStateDir(), 'spending'), { recursive: true });
    await campaign.answer('contract', 'reading-1');
    expect(campaign.gate('discrepancy').evidence[0].text).toMatch(/^spend: A1 was charged/);
    await campaign.answer('discrepancy', 'accept', 'A test.');
    await campaign.answer('ladder', 'approve');
    expect(campaign.openGates()).toEqual(['sign-off']);
  });
});

describe('the check on resume', () => {
  it.each([
    [`UPDATE events SET body = body || ' ' WHERE seq = 2`, /Event 2 does not match/],
    ['DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)', /cut off/],
    [`UPDATE rows SET body = json_set(body, '$.statement', 'Other.') WHERE id = 'I01'`, /bundle of P1/],
    [`UPDATE rows SET body = json_set(body, '$.cites', json('["I01"]')) WHERE id = 'P1'`, /rests on itself/],
    [`UPDATE rows SET body = json_set(body, '$.spentUsd', 3) WHERE id = 'campaign'`, /money/],
    [`DELETE FROM rows WHERE id = 'I01'`, /has no I01/],
  ])('finds %s', (statement, problem) => {
    const { dir, store } = scriptedCampaign({ proof: 'So it is.' });
    expect(coherenceProblems(store)).toEqual([]);
    sql(dir, statement);
    expect(coherenceProblems(store).join('\n')).toMatch(problem);
  });

  it('stops the spending', async () => {
    const campaign = scriptedCampaign({ proof: 'So it is.' });
    sql(campaign.dir, `UPDATE events SET body = body || ' ' WHERE seq = 2`);
    await campaign.run();
    expect([campaign.openGates(), campaign.requests]).toEqual([['discrepancy'], []]);
  });
});
