import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { belay, settingsFor, workspace } from '../support/belay.ts';
import { counterexample, defects, objection, proof, reply, ruling, step, verdict } from '../support/replies.ts';

const finds = (text, { text: request }) =>
  text.includes('FLAW') && request.includes('number 3') ? defects(objection('B', 'FLAW', 'OLD FINDING')) : undefined;
const repairs = {
  verifier: finds,
  triage: (text) => ruling(text, text.split('# FINDINGS')[0].includes('FLAW') ? 'upheld' : 'overruled'),
  reviser: reply(
    step({ id: 1, kind: 'lemma' }, { statement: 'Mended.', argument: 'Now it is $\\beta$-right.' }),
    verdict('complete', 'By step 1.'),
  ),
};

describe('prove, through the real SDK', () => {
  test('makes exactly seven calls for a sound proof, with the efforts of the method and different models for author and referees', async () => {
    const { belay: run, dir, server, asked } = await workspace();
    const { exitCode, json } = await run('prove', 'statement.md', '--dir', dir, '--json');
    expect([exitCode, json.status, json.cleanPasses, json.findings]).toEqual([0, 'frozen', 5, []]);
    expect(server.requests.map(({ role }) => role).sort()).toEqual(['prover', 'refuter', ...Array(5).fill('verifier')]);
    expect(['prover', 'verifier'].map((role) => asked(role)[0].body.output_config.effort)).toEqual(['xhigh', 'high']);
    expect(asked('prover')[0].body.model).not.toBe(asked('verifier')[0].body.model);
    expect(asked('verifier').map(({ usage }) => usage.cacheReadTokens > 0)).toEqual([false, true, true, true, true]);
    expect((await run('status', dir, '--json')).json.budget.spentUsd).toBeCloseTo(server.billUsd(), 8);
    expect((await run('audit', dir, '--json')).json).toMatchObject({ ok: true, violations: [] });
  });

  test('repairs a flawed one, and no referee sees a remark or an earlier finding', async () => {
    const {
      belay: run,
      dir,
      asked,
    } = await workspace({ script: { ...repairs, prover: `REMARK: I am unsure.\n${proof('A FLAW.')}` } });
    const { exitCode, json } = await run('prove', 'statement.md', '--dir', dir, '--json');
    expect([exitCode, json.status, asked('verifier').length]).toEqual([0, 'frozen', 10]);
    expect(asked('verifier').filter(({ text }) => /REMARK|OLD FINDING/.test(text))).toEqual([]);
    expect(asked('verifier').at(-1).text).toContain('$\\beta$-right');
    const reviserFile = readdirSync(join(dir, 'proofs')).find((name) => name.includes('reviser'));
    expect(readFileSync(join(dir, 'proofs', reviserFile), 'utf8')).toContain(repairs.reviser);
  });

  test('exits 1 for a statement that is refuted', async () => {
    const { belay: run } = await workspace({
      script: { refuter: counterexample, prover: reply(verdict('no-progress')) },
    });
    expect(await run('prove', 'statement.md', '--json')).toMatchObject({ exitCode: 1, json: { status: 'refuted' } });
  });
});

describe('verify', () => {
  test('rejects without revising; with --repair it shows a diff and leaves the file alone', async () => {
    const { belay: run, write, dir, cwd, asked } = await workspace({ script: repairs });
    write('proof.md', 'First this.\n\nThen a FLAW.\n');
    const rejected = await run('verify', 'statement.md', 'proof.md', '--dir', dir);
    expect([rejected.exitCode, asked('reviser')]).toEqual([1, []]);
    expect(rejected.stdout).toMatch(/FLAW[\s\S]*OLD FINDING[\s\S]*upheld/i);
    const repaired = await run('verify', 'statement.md', 'proof.md', '--dir', dir, '--repair');
    expect([repaired.exitCode, asked('verifier').length]).toEqual([0, 10]);
    expect(repaired.stdout).toContain('-Then a FLAW.');
    expect((await run('verify', 'statement.md', 'proof.md', '--dir', dir)).exitCode).toBe(1);
    expect(readFileSync(join(cwd, 'proof.md'), 'utf8')).toBe('First this.\n\nThen a FLAW.\n');
  });

  test('resumes without buying anything, whatever the line ends, and refuses another proof', async () => {
    const { belay: run, write, dir, server } = await workspace();
    await run('verify', 'statement.md', 'proof.md', '--dir', dir);
    write('proof.md', '\uFEFFSince $\\frac{1}{n} > 0$, it holds.\r\n');
    expect((await run('verify', 'statement.md', 'proof.md', '--dir', dir)).exitCode).toBe(0);
    write('proof.md', 'Another proof.');
    expect(await run('verify', 'statement.md', 'proof.md', '--dir', dir)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('another statement or proof'),
    });
    expect(server.requests).toHaveLength(5);
  });

  test.each([
    ['', 'rejected', 0],
    ['By [GAP] it holds.', 'rejected', 0],
    ['By [MEMORY: Weil] it holds.', 'conditional', 5],
  ])('%j is %s', async (text, status, calls) => {
    const { belay: run, write, server } = await workspace();
    write('proof.md', text);
    expect(await run('verify', 'statement.md', 'proof.md', '--json')).toMatchObject({ exitCode: 1, json: { status } });
    expect(server.requests).toHaveLength(calls);
  });

  test.each([
    ['claim.md', '# THE CLAIM holds\n\nHere $n$ is positive.'],
    ['claim.tex', '\\begin{theorem}It holds.\\end{theorem} Moreover, THE CLAIM.'],
    ['claim.tex', '\\begin{theorem}THE CLAIM.\\end{theorem}\\begin{question}And beyond?\\end{question}'],
  ])('pins all of a short %s', async (name, text) => {
    const { belay: run, write, asked } = await workspace();
    write(name, text);
    await run('verify', name, 'proof.md');
    expect(asked('verifier')[0].text.split('## WHAT COUNTS')[0]).toContain('THE CLAIM');
  });

  test('a lemma that the proof takes from the paper is an assumption, and its proof is not shown', async () => {
    const { belay: run, write, asked, server } = await workspace();
    write(
      'paper.tex',
      '\\begin{lemma}\\label{l}LEMMA\\end{lemma}\\begin{proof}UNREAD\\end{proof}\n\\begin{theorem}\\label{t}T\\end{theorem}',
    );
    write('proof.tex', 'By Lemma~\\ref{l}.');
    expect([(await run('verify', 'paper.tex', 'proof.tex')).exitCode, server.requests]).toEqual([2, []]);
    const { exitCode, json } = await run('verify', 'paper.tex', 'proof.tex', '--statement', 't', '--json');
    expect([exitCode, json.status]).toEqual([1, 'conditional']);
    expect(asked('verifier')[0].text).not.toContain('UNREAD');
  });

  test('shows the referees the sources, and seats a panel from several providers', async () => {
    const { belay: run, write, server, asked, dir } = await workspace();
    const panel = `[roles.verifier]\npanel = [{ provider = "main" }, { provider = "other", model = "gpt-x" }]\n[prices.gpt-x]\ninput = 1\noutput = 2`;
    write(
      'belay.toml',
      settingsFor(server.url, `[providers.other]\nkind = "openai"\nbase_url = "${server.url}"\n${panel}`),
    );
    write('card.md', 'THE CITED THEOREM');
    await run('verify', 'statement.md', 'proof.md', '--source', 'card.md', '--dir', dir);
    expect(
      asked('verifier')
        .map(({ vendor, text }) => text.includes('THE CITED THEOREM') && vendor)
        .sort(),
    ).toEqual(['anthropic', 'anthropic', 'anthropic', 'openai', 'openai']);
    expect((await run('status', dir, '--json')).json.chain[0].backing.families).toEqual(['claude', 'gpt']);
  });

  test('by relay it waits with exit 3, and goes on when the replies are saved', async () => {
    const { belay: run, write, dir } = await workspace();
    write('belay.toml', '[providers.main]\nkind = "relay"');
    expect(await run('verify', 'statement.md', 'proof.md', '--dir', dir, '--json')).toMatchObject({
      exitCode: 3,
      json: { status: 'pending' },
    });
    const prompts = readdirSync(join(dir, 'relay'));
    expect(prompts.map((name) => readFileSync(join(dir, 'relay', name), 'utf8').split('\n')[0])).toEqual(
      Array(5).fill('ROLE: verifier'),
    );
    for (const name of prompts)
      write(
        `campaign/relay/${name.replace('prompt', 'reply')}`,
        `\uFEFF${reply(verdict('clean', `I read ${name}.`)).replaceAll('\n', '\r\n')}`,
      );
    expect((await run('verify', 'statement.md', 'proof.md', '--dir', dir)).exitCode).toBe(0);
  });
});

describe('eval', () => {
  test('counts false accepts and false rejects, shows no model a grade, and resumes', async () => {
    const { belay: run, write, server } = await workspace({ script: repairs });
    const graded = [
      ['Sound.', true],
      ['A FLAW that a judge forgave.', true],
      ['A FLAW.', false],
      ['Subtly wrong.', false],
    ];
    write(
      'graded.jsonl',
      graded
        .map(([text, correct]) => JSON.stringify({ problem: 'Show it.', proof: text, correct, grade: 'GRADE' }))
        .join('\n'),
    );
    const { exitCode, json } = await run('eval', 'graded.jsonl', '--repair', '--json');
    expect([exitCode, json.trials.map(({ ending }) => ending)]).toEqual([
      0,
      ['frozen', 'repaired', 'not-frozen', 'frozen'],
    ]);
    expect(
      [json.round.falseAccepts, json.round.falseRejects, json.onePass.falseAccepts, json.falseRejectsAfterRepair].map(
        ({ count }) => count,
      ),
    ).toEqual([1, 1, 2, 0]);
    expect(json.round.falseAccepts.interval.map((end) => end.toFixed(3))).toEqual(['0.095', '0.905']);
    expect(json.costUsd).toBeCloseTo(server.billUsd(), 8);
    expect(server.requests.filter(({ text }) => text.includes('GRADE'))).toEqual([]);
    const bought = server.requests.length;
    await run('eval', 'graded.jsonl', '--repair');
    expect(server.requests).toHaveLength(bought);
  });

  test.each(['--repair', '--stop-early'])('refuses to resume with %s changed', async (flag) => {
    const { belay: run, write } = await workspace();
    write('graded.jsonl', JSON.stringify({ problem: 'Show it.', proof: 'Sound.', correct: true }));
    for (const [made, first, second] of [
      ['without', [], [flag]],
      ['with', [flag], []],
    ]) {
      await run('eval', 'graded.jsonl', '--dir', made, ...first);
      expect(await run('eval', 'graded.jsonl', '--dir', made, ...second)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining(`was begun ${made} ${flag}`),
      });
    }
  });

  test('keeps all the proofs together under the cap', async () => {
    const {
      belay: run,
      write,
      server,
    } = await workspace({
      settings: '[budget]\nusd = 4\n[roles.verifier]\nmax_tokens = 24000',
      script: { verifier: { text: reply(verdict('clean')), fullOutput: true } },
    });
    write(
      'graded.jsonl',
      [1, 2, 3]
        .map((number) => JSON.stringify({ problem: 'Show it.', proof: `Proof ${number}.`, correct: true }))
        .join('\n'),
    );
    const { exitCode, json } = await run('eval', 'graded.jsonl', '--json');
    expect(exitCode).toBe(3);
    for (const { dir } of json.trials) await run('run', dir);
    expect(server.billUsd()).toBeGreaterThan(3);
    expect(server.billUsd()).toBeLessThanOrEqual(4);
  });
});

describe('bad input gets exit 2 and one line, and nothing is made', () => {
  test.each([
    ['no such file', ['new', 'missing.md'], undefined, /No such file: missing.md/],
    ['not a campaign', ['status', '.', '--json'], undefined, /not a campaign/],
    ['bad TOML', ['new', 'statement.md'], '[budget\nusd = 5', /belay.toml, line 1/],
    ['an unknown key', ['new', 'statement.md'], '[budget]\neuros = 5', /unknown key budget.euros/],
    ['an unknown role', ['new', 'statement.md'], '[roles.referee]\nmodel = "x"', /unknown role referee/],
    ['an unknown provider', ['new', 'statement.md'], '[roles.prover]\nprovider = "x"', /unknown provider "x"/],
    [
      'an unknown model',
      ['prove', 'statement.md'],
      '[roles.default]\nmodel = "claude-nonesuch"',
      /Unknown model "claude-nonesuch"/,
    ],
    [
      'a missing key variable',
      ['prove', 'statement.md'],
      '[providers.main]\nkind = "anthropic"\napi_key_env = "NOT_SET"',
      /NOT_SET, which is not set/,
    ],
    ['an unknown option', ['new', 'statement.md', '--fast'], undefined, /unknown option '--fast'/],
    ['an unknown command', ['stauts'], undefined, /unknown command 'stauts'.*status/],
    ['an unknown demo', ['demo', 'fermat', '--headless'], undefined, /no recording "fermat"/],
  ])('%s', async (_, args, settings, message) => {
    const { cwd, write } = await workspace();
    if (settings) write('belay.toml', settings);
    const { exitCode, stderr, stdout } = await belay(args, { cwd });
    expect([exitCode, stdout, stderr.split('\n').length, existsSync(join(cwd, 'campaigns'))]).toEqual([
      2,
      '',
      1,
      false,
    ]);
    expect(stderr).toMatch(message);
  });

  test('an unknown gate or choice, or a second answer', async () => {
    const { belay: run, dir } = await workspace();
    await run('new', 'statement.md', '--dir', dir);
    expect((await run('run', dir)).exitCode).toBe(3);
    expect(await run('answer', dir, 'G9', 'yes')).toMatchObject({
      exitCode: 2,
      stderr: 'belay: There is no gate G9; open now: G1.',
    });
    expect((await run('answer', dir, 'G1', 'yes')).stderr).toContain('reading-1, redraft');
    const answers = await Promise.all([run('answer', dir, 'G1', 'reading-1'), run('answer', dir, 'G1', 'reading-1')]);
    expect(answers.map(({ exitCode }) => exitCode).sort()).toEqual([0, 2]);
  });
});
