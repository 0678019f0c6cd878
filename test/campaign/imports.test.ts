import { cpSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { auditCampaign } from '../../src/audit/index.ts';
import { conditionsOf } from '../../src/campaign/certification/dependencies.ts';
import { giveNew } from '../../src/cli/belongings.ts';
import { importFrom } from '../../src/orchestrator/imports.ts';
import { ownProof } from '../../src/orchestrator/own-proof.ts';
import { openWriter } from '../../src/store/writer.ts';
import { paperWorkspace } from '../review/support.ts';
import { belayHere } from '../support/belay-here.ts';
import { SCRIPTED_SETTINGS, scriptedCampaign } from '../support/campaign.ts';
import { clean, defects, objection, proof, reply, verdict } from '../support/replies.ts';
import { scratch } from '../support/scratch.ts';

async function earlier(text = 'SECRET METHOD: it holds.') {
  const campaign = scriptedCampaign({
    name: 'Earlier',
    posed: 'Every zorp is even.',
    context: 'A zorp is twice an integer.',
    proof: text,
    rulesOnly: true,
  });
  await campaign.run();
  return campaign;
}

function someoneElses(dir) {
  const copy = join(scratch(), 'theirs');
  cpSync(dir, copy, { recursive: true });
  return copy;
}

/** A `prove` campaign whose Prover cites the first imported result. */
async function later(dir, more = {}) {
  const { command } = await importFrom([dir]);
  const prepare = (writer) => giveNew(writer, { imports: command, material: [] });
  const script = { prover: proof('By S01.', { uses: 'S01' }) };
  const campaign = scriptedCampaign({ mode: 'prove', script, prepare, rulesOnly: true, ...more });
  await campaign.run();
  return campaign;
}

const conditions = ({ state }) => conditionsOf(state, state.claims.get('I01'));

test('an earlier result is cited with its own core, and falls when it is retracted there', async () => {
  const first = await earlier();
  const second = await later(first.dir);
  const third = await later(second.dir);
  expect([second.statusOf('I01'), third.statusOf('I01')]).toEqual(['frozen', 'frozen']);
  for (const { text } of [...second.asked('prover'), ...second.asked('verifier')]) {
    expect(text).toMatch(/### S01\n[\s\S]*Every zorp is even[\s\S]*twice an integer/);
    expect(text).not.toMatch(/SECRET METHOD|clean passes/);
  }
  expect((await belayHere('show', second.dir, 'S01')).stdout).toMatch(
    /I01 of your campaign "Earlier" in .*\nBacking there: refereed: 5/,
  );

  await first.send({ type: 'challenge', claimId: 'I01', reason: 'Three is a zorp.' });
  expect((await belayHere('status', second.dir, '--json')).json.gates[0].evidence[1].text).toContain('Three is a zorp');
  await first.answer('retraction', 'retract');
  for (const campaign of [third, second]) {
    expect((await belayHere('status', campaign.dir, '--json')).json.chain[0].status).toBe('suspended');
    expect(auditCampaign(campaign.store)).toEqual([]);
  }
  await expect(importFrom([first.dir])).rejects.toThrow(/no frozen or conditional result/);
});

test('an orchestrator notices a retraction, and says when it cannot look', async () => {
  const first = await earlier();
  const second = await later(first.dir, { rulesOnly: false });
  const moved = `${first.dir}-moved`;
  renameSync(first.dir, moved);
  await second.run();
  expect(second.state.news.all().filter(({ text }) => text.includes('would not be noticed'))).toHaveLength(1);
  expect((await belayHere('build-on', second.dir, moved)).exitCode).toBe(0);
  expect(second.state.cards.all()).toMatchObject([{ imported: { from: { dir: moved, isOwn: true } } }]);
  await belayHere('challenge', moved, 'I01', 'Wrong.');
  await belayHere('answer', moved, 'G1', 'retract');
  await second.run();
  expect(second.statusOf('I01')).toBe('suspended');
});

test('its assumptions come with it, and no vouching lifts them', async () => {
  const second = await later(someoneElses((await earlier('By [MEMORY: the zorp theorem], it holds.')).dir));
  await second.send({ type: 'vouch', cardId: 'all' });
  expect([second.statusOf('I01'), conditions(second)]).toEqual(['conditional', ['the zorp theorem (through S01)']]);
});

test("someone else's result is conditional until the person vouches, and the audit holds them to that", async () => {
  const theirs = someoneElses((await earlier()).dir);
  const [second, forged] = [await later(theirs), await later(theirs)];
  expect([second.statusOf('I01'), conditions(second)[0]]).toEqual([
    'conditional',
    expect.stringContaining("someone else's"),
  ]);
  await belayHere('vouch', second.dir, 's01');
  expect([second.statusOf('I01'), auditCampaign(second.store)]).toEqual(['frozen', []]);

  expect((await belayHere('show', second.dir, 'I01')).stdout).toMatch(
    /builds on S01, .*someone else's .*on the person's word/,
  );

  const writer = openWriter(forged.dir);
  expect(() => writer.append({ type: 'claim_freed', id: 'I01' })).toThrow(/Refused/);
  expect(() => writer.append({ type: 'import_confirmed', id: 'S01' })).toThrow(/Refused/);
  writer.append({ type: 'import_vouched', id: 'S01' });
  writer.close();
  expect(auditCampaign(forged.store)).toMatchObject([{ rule: 'gates', ids: ['S01'] }]);
});

test('refereed here, it is no longer on their word, and shares the fate of that claim', async () => {
  const second = await later(someoneElses((await earlier()).dir));
  await second.send({ type: 'recheck', claimId: 'S01' });
  expect(second.asked('verifier').at(-1).text).toMatch(/Every zorp is even[\s\S]*SECRET METHOD/);
  expect(second.asked('verifier').at(-1).text).not.toContain('the claim holds');
  expect([second.statusOf('I02'), second.statusOf('I01')]).toEqual(['frozen', 'frozen']);
  await second.send({ type: 'challenge', claimId: 'I02', reason: 'No.' });
  await second.answer('retraction', 'retract');
  expect([second.statusOf('I01'), auditCampaign(second.store)]).toEqual(['suspended', []]);
});

test('rejected here, it is challenged', async () => {
  const second = await later(someoneElses((await earlier()).dir));
  Object.assign(second.script, { verifier: defects(objection('B')), reviser: reply(verdict('no-progress')) });
  await second.send({ type: 'recheck', claimId: 'S01' });
  expect([second.statusOf('I01'), second.gate('retraction').question]).toEqual([
    'conditional',
    'S01 is challenged. Retract it?',
  ]);
});

test('a proof of your own cites the results that it names, or else all', async () => {
  const { command } = await importFrom([(await earlier()).dir, (await earlier('It holds too.')).dir]);
  const cites = (text) => {
    const prepare = (writer) => [giveNew(writer, { imports: command, material: [] }), ownProof(text)(writer)];
    return scriptedCampaign({ mode: 'verify', prepare }).state.proofs.get('P1').cites;
  };
  expect([cites('By S02.'), cites('By the lemmas.')]).toEqual([['S02'], ['S01', 'S02']]);
});

test('a log that fails its audit makes no campaign', async () => {
  const first = await earlier();
  const [file, config, dir] = ['c.md', 'belay.toml', 'new'].map((name) => join(scratch(), name));
  writeFileSync(file, 'Every zorp squared is even.');
  writeFileSync(config, SCRIPTED_SETTINGS);
  const run = (into) => belayHere('new', file, '--config', config, '--dir', into, '--from', first.dir);
  expect(await run(`${dir}-1`)).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('May be cited as S01') });
  const writer = openWriter(first.dir);
  writer.db.exec("UPDATE events SET body = replace(body, 'is even', 'is odd')");
  writer.close();
  expect(await run(dir)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('fails its audit') });
  expect((await belayHere('status', dir)).exitCode).toBe(2);
});

test('a reviewed paper lends what is certified in its present text, and can be asked about', async () => {
  const colleague = (text) => (text.includes('a convention') ? 'Read.' : '<tool name="lookup">l:0</tool>');
  const { review, edit, dir, server, violations } = await paperWorkspace({ script: { verifier: clean, colleague } });
  await review('--certify', 'l:square');
  expect((await belayHere('ask', dir, 'Well?', '--json')).json.answer).toBe('Read.');
  expect([server.requests.at(-1).text.includes('That is a convention'), await violations()]).toEqual([true, []]);
  const second = await later(dir, { script: { prover: proof('By S02.', { uses: 'S02' }) } });
  expect(second.statusOf('I01')).toBe('frozen');
  expect(second.asked('verifier')[0].text).toMatch(/Four is tame[\s\S]*if it is a square/);

  edit('parts/lemmas.tex', 'Four is tame.', 'Nine is tame.');
  await review();
  expect((await importFrom([dir])).command.offers.map(({ title }) => title)).toEqual(['l:0']);
  expect((await belayHere('status', second.dir, '--json')).json.gates).toMatchObject([
    { question: 'S02 is challenged. Retract it?' },
  ]);
});

test('a result that was thrown out here does not come back unasked', async () => {
  const first = await earlier();
  const second = await later(first.dir);
  await second.send({ type: 'challenge', claimId: 'S01', reason: 'Three is a zorp.' });
  await second.answer('retraction', 'retract');
  await second.send((await importFrom([first.dir], true)).command);
  expect(second.state.cards.all()).toHaveLength(1);
  await second.send((await importFrom([first.dir])).command);
  expect(second.gate('retraction').evidence.map(({ text }) => text)).toContain('It was withdrawn here before, as S01.');
  expect(auditCampaign(second.store)).toEqual([]);
});
