import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { belay } from '../support/belay.ts';
import { scriptedCampaign } from '../support/campaign.ts';
import { lacks, lacksSharedData, sharedData } from '../support/needs.ts';
import { SOUND } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';

const RECORDINGS = fileURLToPath(new URL('../../campaigns/recordings', import.meta.url));

async function replayed(name, options) {
  const dir = join(scratch(), 'demo');
  const result = await belay(['demo', name, '--headless', '--dir', dir, '--json'], options);
  return { ...result, dir, audit: () => belay(['audit', dir, '--json']) };
}

describe('the Erdős–Straus demo', () => {
  test.skipIf(lacks('lean', 'bwrap', 'pdflatex'))(
    'freezes its rungs, checks one in Lean, leaves the conjecture open and passes the audit',
    async () => {
      const { exitCode, json, dir, audit } = await replayed('erdos-straus');
      expect([exitCode, json.outcome, json.replay, json.budget.estimatedUsd]).toEqual([
        0,
        'open',
        true,
        json.budget.spentUsd,
      ]);
      expect(json.chain.slice(0, 3).map(({ status }) => status)).toEqual(['frozen', 'frozen', 'frozen']);
      expect(json.chain[0].backing.lean).toMatch(/^Lean-checked/);
      expect((await audit()).json).toMatchObject({ ok: true });
      const roles = readdirSync(join(dir, 'proofs')).map((name) => name.split('-')[1]);
      expect(roles).toEqual(
        expect.arrayContaining([
          'scout',
          'planner',
          'refuter',
          'prover',
          'verifier',
          'strategist',
          'weakener',
          'lifter',
        ]),
      );
      expect(existsSync(join(dir, 'paper.pdf'))).toBe(true);
      const again = await belay(['demo', '--headless', '--dir', dir, '--json']);
      expect([again.exitCode, again.json.calls]).toEqual([0, json.calls]);
    },
    300_000,
  );

  test('replays with no Lean, Python, TeX or sandbox, and then shows no Lean mark', async () => {
    const { exitCode, json, stderr } = await replayed('erdos-straus', { node: true, env: { PATH: scratch() } });
    expect([exitCode, json.chain[0].status, json.chain[0].backing.lean]).toEqual([0, 'frozen', undefined]);
    expect(stderr).toMatch(/Lean check of I04 was not run/);
  });

  test.skipIf(lacksSharedData)('its source file gives a campaign with that statement', async () => {
    const { json } = await belay(['new', join(sharedData, 'conjectures', 'erdos-242.md'), '--json'], {
      cwd: scratch(),
    });
    expect(json.statement).toMatch(/^#.*\n+For every \$n>2\$ there exist distinct integers[\s\S]*\\frac 1 z\$\.$/);
  });
});

test.each([
  ['erdos-397', 'refuted'],
  ['paired', 'open'],
])('the %s demo ends %s and passes the audit', async (name, outcome) => {
  const { exitCode, json, audit } = await replayed(name);
  expect([exitCode, json.outcome, (await audit()).json.ok]).toEqual([0, outcome, true]);
});

test('the Apéry demo builds on its first wave, and freezes two partial results', async () => {
  const { exitCode, json, stderr, audit } = await replayed('apery');
  expect([exitCode, json.outcome, (await audit()).json.ok]).toEqual([0, 'open', true]);
  expect(stderr).toMatch(/Attempt 1 at I02 ended[\s\S]*Attempt 2 at I01 ended[\s\S]*I06 is frozen/);
  expect(json.chain.filter(({ status }) => status === 'frozen')).toHaveLength(2);
});

test('the repair demo upholds a finding, and certifies the revision', async () => {
  const { exitCode, json, stderr, audit } = await replayed('repair');
  expect([exitCode, json.outcome, (await audit()).json.ok]).toEqual([0, 'proved', true]);
  expect(stderr).toMatch(/finding against the proof of root was upheld[\s\S]*Revision 1[\s\S]*root is frozen/);
});

test('a reply that is missing from a recording is an error that names the job', async () => {
  const copy = join(scratch(), 'recording');
  cpSync(join(RECORDINGS, 'erdos-397'), copy, { recursive: true });
  rmSync(
    join(
      copy,
      'replies',
      readdirSync(join(copy, 'replies')).find((name) => name.includes('pass-3')),
    ),
  );
  const { exitCode, stderr } = await replayed(copy);
  expect([exitCode, stderr.split('\n').at(-1)]).toEqual([
    1,
    expect.stringMatching(/no reply for the job verifier\/\w+\/pass-3/),
  ]);
});

test.each(['call', 'script'])('a campaign replays though the person skipped a statement during a %s', async (work) => {
  const skipping = async (signal) => {
    await vi.waitUntil(() => campaign.summary().callsFinished > 0);
    void sendCommand(campaign.dir, { type: 'skip', claimId: 'I01' });
    await once(signal, 'abort');
  };
  const prover = async (_text, { listener }) => {
    if (work === 'script') return '<tool name="python">print(1)</tool>';
    await skipping(listener.signal);
    return { kind: 'reply', text: '', stop: 'interrupted' };
  };
  const campaign = scriptedCampaign({
    mode: 'prove',
    script: { prover },
    runTool: (_, { signal }) => skipping(signal),
  });
  await campaign.run();
  await belay(['record', campaign.dir, `${campaign.dir}-recording`]);
  const { exitCode, json } = await replayed(`${campaign.dir}-recording`);
  expect([exitCode, json.chain[0].status]).toEqual([0, 'set-aside']);
});

test('a campaign that is recorded while its prompts wait replays up to them', async () => {
  const { dir } = scriptedCampaign({ mode: 'prove', settings: '[providers.main]\nkind = "relay"' });
  await belay(['run', dir]);
  expect((await belay(['record', dir, `${dir}-recording`])).stderr).toContain('nothing to record');
  writeFileSync(join(dir, 'relay', 'A1.reply.md'), SOUND.refuter());
  await belay(['run', dir]);
  await belay(['record', dir, `${dir}-recording`]);
  const { exitCode, json } = await replayed(`${dir}-recording`);
  expect([exitCode, json.chain[0].status, json.gates]).toEqual([0, 'open', []]);
});

test('a replay of an earlier recording is left as it is, and a new one starts beside it', async () => {
  const cwd = scratch();
  const old = join(cwd, 'campaigns', 'demo-repair');
  cpSync(scriptedCampaign({ rules: 1, replay: { name: 'repair', answers: {} } }).dir, old, { recursive: true });
  const named = await belay(['demo', 'repair', '--headless', '--dir', old]);
  expect([named.exitCode, named.stderr]).toEqual([2, expect.stringContaining('an earlier recording')]);
  expect((await belay(['demo', 'repair', '--headless', '--json'], { cwd })).json.outcome).toBe('proved');
  expect(readdirSync(join(cwd, 'campaigns'))).toEqual(['demo-repair', 'demo-repair-2']);
});

test('recording a replay gives back the same replies', async () => {
  const { dir } = await replayed('paired');
  await belay(['record', dir, `${dir}-again`]);
  const contents = (folder) =>
    readdirSync(join(folder, 'replies')).map((name) => [name, readFileSync(join(folder, 'replies', name), 'utf8')]);
  expect(contents(`${dir}-again`)).toEqual(contents(join(RECORDINGS, 'paired')));
});
