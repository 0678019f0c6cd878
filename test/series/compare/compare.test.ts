import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { XMLValidator } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import { runComparison } from '../../../src/series/compare/index.ts';
import { busySeconds } from '../../../src/series/compare/measure.ts';
import { csvCell } from '../../../src/series/compare/tables.ts';
import { briefing, checker, concluding, root, shownIn, TEAM, turn, turnIn } from '../../campaign/teams/players.ts';
import { belay } from '../../support/belay.ts';
import { SCRIPTED_SETTINGS, scriptedProvider } from '../../support/campaign.ts';
import { reply, verdict } from '../../support/replies.ts';
import { scratch } from '../../support/scratch.ts';

const problem = (name) => ({ name, posed: `Problem ${name}.`, context: '', macros: '', sourceName: `${name}.md` });
const judge = (text) => reply(verdict(text.split('## The step to judge')[1].includes('PLANTED') ? 'wrong' : 'correct'));

/** A chain of four lemmas, with errors planted in the numbered ones, and a fifth, wrong lemma that nothing uses. */
const chain = (text, planted) =>
  turn(
    text,
    ...[1, 2, 3, 4].map((n) => [
      { kind: 'lemma', uses: n > 1 ? `#${n - 1}` : '' },
      `Link ${n}.`,
      planted.includes(n) ? 'PLANTED' : 'Sound.',
    ]),
    [{ kind: 'lemma' }, 'Aside.', 'PLANTED'],
    [{ kind: 'verdict', outcome: 'complete', uses: '#4' }],
  );

function experiment(script, { architectures = ['vanilla'], sizes = [2], problems = ['a'] } = {}) {
  const dir = scratch();
  const requests = [];
  const world = { connect: async () => scriptedProvider({ ...TEAM, judge, ...script }, requests) };
  const run = (usd = 50) => {
    const limits = '[roles.solver]\nmax_tokens = 32000\n[roles.judge]\nmax_tokens = 12000';
    const settings = {
      text: `[budget]\nusd = ${usd}\n${limits}\n${SCRIPTED_SETTINGS}`,
      path: 'belay.toml',
      isOwn: true,
    };
    return runComparison({ dir, problems: problems.map(problem), architectures, sizes, settings }, { world });
  };
  return { run, requests, asked: (role) => requests.filter((request) => request.role === role) };
}

const restsOn = (uses) => (text) => (turnIn(text) === 'R-1' ? briefing(text) : concluding(text, uses));

test('planted errors are counted exactly, and only in the support', async () => {
  const errors = { a: [], b: [2], c: [1, 3, 4] };
  const solver = (text) => chain(text, errors[/Problem (\w)/.exec(text)[1]]);
  const { run, asked } = experiment({ solver, root: restsOn('S1-1.4') }, { problems: ['a', 'b', 'c', 'a'] });
  const { runs, arms, csv, plot, waiting, spentUsd } = await run();
  expect(runs.map(({ mistakes, judged, solved }) => [mistakes, judged, solved])).toEqual([
    [0, 4, true],
    [1, 4, false],
    [3, 4, false],
  ]);
  expect(arms).toMatchObject([{ runs: 3, claimed: 3, solved: 1, epsilon: 4 / 12, mistakesPerRun: 4 / 3 }]);
  expect([waiting, asked('judge').length]).toEqual([[], 15]);
  // Every scripted call has the same usage: four in a run, and five to judge it.
  expect(runs[0].costUsd).toBeCloseTo((spentUsd * 4) / 27, 9);
  expect(runs[0].judgingUsd).toBeCloseTo((spentUsd * 5) / 27, 9);
  expect(readFileSync(csv, 'utf8').split('\r\n')[2]).toMatch(
    /^"b.md","vanilla",2,false,true,"proved",false,false,4,0,1,1,0.25,4,/,
  );
  expect(XMLValidator.validate(readFileSync(plot, 'utf8'))).toBe(true);
  expect(readFileSync(plot, 'utf8')).toContain('>33.3%<');
});

test('checkers that catch the planted errors bring the count down, and the judge never hears of them', async () => {
  const script = {
    solver: (text) => chain(text, turnIn(text).endsWith('-1') ? [2] : []),
    checker: (text) => checker(text, (id) => id.endsWith('-1.2')),
    root(text) {
      const round = Number(turnIn(text).slice(2)) - 1;
      const failed = shownIn(text).some(({ id, checked }) => id.startsWith(`S1-${round}`) && checked === 'fails');
      return round === 0 || failed ? briefing(text) : concluding(text, `S1-${round}.4`);
    },
  };
  const { run, asked } = experiment(script, { architectures: ['vanilla', 'check'] });
  expect((await run()).runs).toMatchObject([
    { architecture: 'vanilla', mistakes: 1, solved: false, calls: 4 },
    { architecture: 'check', mistakes: 0, solved: true, calls: 7 },
  ]);
  for (const { text } of asked('judge')) expect(text).not.toMatch(/RULING|checked=|TARGET/);
});

test.each([
  [
    'a wrong step that the verdict only mentions',
    { uses: 'S1-1.4', about: 'S1-1.5' },
    'Sound.',
    { mistakes: 1, loadBearingMistakes: 0 },
  ],
  ['a verdict that does not follow', { uses: 'S1-1.1' }, 'PLANTED', { mistakes: 0, verdictWrong: true }],
])('%s is no solution', async (_name, cites, argument, expected) => {
  const ending = (text) => turn(text, [{ kind: 'verdict', outcome: 'proved', ...cites }, 'So.', argument]);
  const script = {
    solver: (text) => chain(text, []),
    root: (text) => (turnIn(text) === 'R-1' ? root(text) : ending(text)),
  };
  expect((await experiment(script).run()).runs).toMatchObject([{ ...expected, claimed: true, solved: false }]);
});

test('a proof that rests on an open lemma is no solution', async () => {
  const solver = (text) => chain(text, []).replace('kind="lemma"', 'kind="lemma" status="open"');
  const { runs } = await experiment({ solver, root: restsOn('S1-1.4') }).run();
  expect(runs).toMatchObject([{ judged: 3, mistakes: 0, solved: false }]);
});

test('half of the agents verify, and an arm that cannot be staffed is left out', async () => {
  const { runs, leftOut } = await experiment({}, { architectures: ['paired', 'memory'], sizes: [3, 4, 10] }).run();
  expect(runs.map(({ architecture, agents, verifying, calls }) => [architecture, agents, verifying, calls])).toEqual([
    ['paired', 4, true, 10],
    ['memory', 3, false, 5],
    ['memory', 4, false, 6],
    ['memory', 4, true, 6],
  ]);
  expect(leftOut).toHaveLength(5);
});

test('one cap covers every run and its judging, and a raised cap resumes with nothing bought twice', async () => {
  const usage = { inputTokens: 500, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens: 10_000 };
  const dear = (play) => (text) => ({ kind: 'reply', text: play(text), stop: 'finished', usage });
  const script = Object.fromEntries(Object.entries({ ...TEAM, judge }).map(([role, play]) => [role, dear(play)]));
  const { run, requests } = experiment(script, { problems: ['a', 'b', 'c'] });
  const short = await run(2.2);
  expect(short.spentUsd).toBeLessThanOrEqual(2.2);
  expect(short.runs.map(({ finished }) => finished)).toEqual([true, false, false]);
  expect(short.arms[0].runs).toBe(1);
  expect(short.waiting[0].nextAction).toContain('raise usd');
  expect((await run(2.2)).spentUsd).toBeLessThanOrEqual(2.2);
  expect((await run(50)).waiting).toEqual([]);
  expect(new Set(requests.map(({ identity }) => identity)).size).toBe(21);
  expect(requests).toHaveLength(21);
});

test('time counts each moment once, and no moment at which nothing ran', () => {
  const spans = fc.array(fc.tuple(fc.nat(50), fc.nat(10)), { maxLength: 8 });
  const at = (second) => new Date(second * 1000).toISOString();
  fc.assert(
    fc.property(spans, (list) => {
      const covered = new Set(list.flatMap(([start, length]) => Array.from({ length }, (_, step) => start + step)));
      const calls = list.map(([start, length]) => ({ startedAt: at(start), endedAt: at(start + length) }));
      expect(busySeconds(calls)).toBe(covered.size);
    }),
    { seed: 7 },
  );
});

test.each([
  ['=1+1', `"'=1+1"`],
  ['\t @SUM(A1)', `"'@SUM(A1)"`],
  ['-x', `"'-x"`],
  ['a,"b"\n=c', '"a,""b"" =c"'],
])('the text %j stays text in a spreadsheet', (text, cell) => expect(csvCell(text)).toBe(cell));

describe('belay compare', () => {
  const folder = () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'p.md'), 'For every $n$, it holds.\n');
    writeFileSync(join(cwd, 'belay.toml'), '[providers.main]\nkind = "relay"\n');
    return cwd;
  };

  test('exits 3 while a relay waits, and 0 once all is answered', { timeout: 120_000 }, async () => {
    const cwd = folder();
    const args = ['compare', 'p.md', '--architectures', 'vanilla', '--agents', '1', '--dir', 'out', '--json'];
    const players = { ...TEAM, judge };
    const exits = [];
    for (const calls of [['A1'], ['A2'], ['A3'], ['A4', 'A5', 'A6']]) {
      const { exitCode, json } = await belay(args, { cwd });
      exits.push(exitCode);
      for (const call of calls) {
        const path = (part) => join(cwd, json.waiting[0].dir, 'relay', `${call}.${part}.md`);
        const prompt = readFileSync(path('prompt'), 'utf8');
        writeFileSync(path('reply'), players[/^ROLE: (\S+)/m.exec(prompt)[1]](prompt));
      }
    }
    const last = await belay(args.slice(0, -1), { cwd });
    expect([...exits, last.exitCode]).toEqual([3, 3, 3, 3, 0]);
    expect(last.stdout).toMatch(/vanilla, 1 agent +1 +1 +1 +0 of 2/);
  });

  test.each([
    [['--agents', '2,x'], '--agents cannot take "x"'],
    [['--architectures', 'ladder'], '--architectures cannot take "ladder"'],
    [['--architectures', 'paired', '--agents', '3'], 'cannot be halved'],
    [['missing.md'], 'missing.md'],
  ])('refuses %j', async (args, cause) => {
    const { exitCode, stderr } = await belay(['compare', 'p.md', ...args], { cwd: folder() });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
  });
});
