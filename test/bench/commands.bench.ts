import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageRoot } from '../../src/paths.ts';
import { livenessOf } from '../../src/store/lock.ts';
import { openStore } from '../../src/store/store.ts';
import { belayOf, climbed, SIZES, scriptedSettings, soundReplies } from './campaigns.ts';
import { median } from './timing.ts';

/** A built checkout of the released version, a folder that keeps the campaigns between runs, and the parts to run. */
const { BELAY_BENCH_RELEASED: RELEASED, BELAY_BENCH_KEEP: KEEP, BELAY_BENCH_ONLY: ONLY = '' } = process.env;
const LARGEST = '100,000 steps';
const PROBLEMS = 500;

/** A quick job is repeated, and a slow one is run once. */
function timeMs(work: (run: number) => unknown, mostRuns = 5): number {
  const times: number[] = [];
  for (const end = performance.now() + 1200; times.length < mostRuns && performance.now() < end; ) {
    const start = performance.now();
    work(times.length);
    times.push(performance.now() - start);
  }
  return Math.round(median(times));
}

/** A copy of the kept campaign, so that no run of the benchmark changes what the next one measures. */
async function copyOf(root: string, kept: string, name: string, folder: string): Promise<string> {
  const side = root === packageRoot ? 'today' : 'released';
  const label = `${side}-${name.replace(',', '').replace(' ', '-')}`;
  const dir = await climbed(root, join(kept, label), SIZES[name]);
  // Tables that an earlier version made are rebuilt here, and not in a timed command.
  belayOf(root)('trust', dir);
  belayOf(root)('status', dir);
  const copy = join(folder, label);
  cpSync(dir, copy, { recursive: true });
  // A copy calls no model until it is told what it may spend.
  const gate = JSON.parse(belayOf(root)('run', copy, '--json')).gates.find(({ kind }) => kind === 'budget');
  if (gate) belayOf(root)('answer', copy, gate.id, 'allow', '--note', '50');
  return copy;
}

const exporting = (dir: string, format: string): string[] => [
  'export',
  dir,
  '--format',
  format,
  '--out',
  `${dir}.${format}`,
];

/** The commands that have a goal against the released version. A `tex` export finds TeX, if it is installed. */
function timeGoals(root: string, dir: string) {
  const belay = belayOf(root);
  return {
    audit: timeMs(() => belay('audit', dir)),
    checkpoint: timeMs(() => belay('checkpoint', dir)),
    'export html': timeMs(() => belay(...exporting(dir, 'html'))),
    'export tex': timeMs(() => belayOf(root, undefined, process.env)(...exporting(dir, 'tex'))),
    'export tex, with no TeX': timeMs(() => belay(...exporting(dir, 'tex'))),
  };
}

function timeCampaign(dir: string) {
  const belay = belayOf(packageRoot);
  const time = (...args: string[]): number => timeMs(() => belay(...args));
  const once = (...args: string[]): number => timeMs(() => belay(...args), 1);
  const driver = JSON.stringify(join(packageRoot, 'node_modules/better-sqlite3'));
  const bare = `new (require(${driver}))('campaign.db').pragma('user_version')`;
  let archive = '';
  return {
    'node opens the database': timeMs(() => spawnSync(process.execPath, ['-e', bare], { cwd: dir }), 15),
    'status --json': timeMs(() => belay('status', dir, '--json'), 15),
    status: time('status', dir),
    'run (resume)': time('run', dir),
    show: time('show', dir, 'I01'),
    ...timeGoals(packageRoot, dir),
    'checkpoint --emergency': timeMs(() => {
      archive = JSON.parse(belay('checkpoint', dir, '--emergency', '--json')).path;
    }),
    restore: once('restore', archive, '--dir', `${dir}-restored`),
    'export --statement': time(...exporting(dir, 'tex'), '--statement', 'I01'),
    ...Object.fromEntries(
      ['record', 'prov', 'dot'].map((format) => [`export ${format}`, once(...exporting(dir, format))]),
    ),
    import: once('import', `${dir}.record`, '--dir', `${dir}-imported`),
    doctor: timeMs(() => belayOf(packageRoot, undefined, process.env, [0, 1])('doctor', dir), 1),
    hint: time('hint', dir, 'A hint'),
    'ask, and its checkpoint': timeMs(() => belayOf(packageRoot, undefined, undefined, [0])('ask', dir, 'Why?'), 1),
    'amend --draft': time('amend', dir, 'I01', '--draft'),
    'amend --edited': timeAmendment(dir),
  };
}

function timeAmendment(dir: string): number {
  const belay = belayOf(packageRoot);
  writeFileSync(`${dir}.md`, belay('amend', dir, 'I01', '--draft').replace('It holds when', 'It holds whenever'));
  return timeMs(() => belay('amend', dir, 'I01', '--edited', `${dir}.md`), 1);
}

/** In the background: what it uses when idle, and how soon it takes a command and starts a call, with and without a checkpoint under way. */
async function timeOrchestrator(dir: string) {
  const belay = belayOf(packageRoot);
  belay('start', dir);
  try {
    const { pid } = livenessOf(dir).heartbeat;
    const ticks = (): number => {
      const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ');
      return Number(fields[13]) + Number(fields[14]);
    };
    await sleep(3000);
    const before = ticks();
    await sleep(10_000);
    const idle = {
      'idle, % of a core': (ticks() - before) / 10,
      'idle, peak MB': Math.round(Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024),
    };
    const store = openStore(dir);
    const until = async (isSo: () => unknown): Promise<void> => {
      for (const end = Date.now() + 60_000; !isSo(); await sleep(2))
        if (Date.now() > end) throw new Error(`It never came to ${isSo}`);
    };
    const response = async (when: string) => {
      const [start, lastCall] = [Date.now(), store.state.calls.last(1)[0].id];
      belay('explain', dir, 'I02', `Why, ${when}?`);
      const acknowledged = Date.now() - start;
      await until(() => store.state.calls.last(1)[0].id !== lastCall);
      const started = Date.parse(store.state.calls.last(1)[0].startedAt) - start;
      await until(() => store.state.jobs.open().length === 0);
      return { [`a command is acknowledged, ${when}`]: acknowledged, [`its call starts, ${when}`]: started };
    };
    const atRest = await response('at rest');
    const folder = join(dir, 'checkpoints');
    const isMaking = (): boolean =>
      existsSync(folder) && readdirSync(folder).some((name) => name.startsWith('.making'));
    // Entering RED starts a checkpoint.
    belay('budget', dir, 'RED');
    await until(isMaking);
    belay('budget', dir, 'GREEN');
    const during = await response('in a checkpoint');
    if (!isMaking()) console.log(`The checkpoint of ${dir} was over before the call was.`);
    store.close();
    return { ...idle, ...atRest, ...during };
  } finally {
    belay('stop', dir);
    while (livenessOf(dir).state !== 'stopped') await sleep(100);
  }
}

/** Today's version on what the released one stored. */
function timeUpgrade(dir: string) {
  const belay = belayOf(packageRoot);
  return {
    'first status, which rebuilds the tables': { today: timeMs(() => belay('status', dir), 1) },
    recheck: { today: timeMs(() => belay('recheck', dir, 'I01'), 1) },
  };
}

function timeInputs(folder: string, kilobytes: number) {
  const filler = (bytes: number): string =>
    Array.from(
      { length: bytes / 60 },
      (_, index) => `We have $\\sum_{k \\le ${index}} k^2 \\ge 0$, as one checks at once.\n\n`,
    ).join('');
  const lemmas = Array.from(
    { length: kilobytes },
    (_, n) =>
      `\\begin{lemma}\\label{l${n}}It holds for ${n}.\\end{lemma}\n\\begin{proof}By \\ref{l${n >> 1}}. ${filler(1400)}\\end{proof}\n`,
  );
  writeFileSync(join(folder, 'relay.toml'), '[providers.main]\nkind = "relay"');
  writeFileSync(
    join(folder, 'paper.tex'),
    `\\documentclass{article}\\begin{document}\n${lemmas.join('')}\\begin{conjecture}\\label{c}It holds.\\end{conjecture}\\end{document}`,
  );
  writeFileSync(join(folder, 'statement.md'), 'It holds.');
  writeFileSync(join(folder, 'proof.md'), filler(kilobytes * 1000));
  const belay = belayOf(packageRoot, folder);
  const time = (name: string, ...args: string[]): number =>
    timeMs((run) => belay(name, ...args, '--config', 'relay.toml', '--dir', `${name}-${kilobytes}-${run}`), 3);
  return {
    new: time('new', 'paper.tex', '--statement', 'c'),
    'review --plan': time('review', 'paper.tex', '--plan'),
    // It refuses a paper of over 500,000 characters.
    ...(kilobytes <= 200 && { 'prospect, to its prompt': time('prospect', 'paper.tex') }),
    'verify, two thirds as long, to its prompts': time('verify', 'statement.md', 'proof.md'),
  };
}

function timeSeries(kept: string, folder: string) {
  const settings = scriptedSettings(join(kept, 'series-model'), soundReplies({ rungs: 1, lemmas: 3 }));
  const belay = belayOf(packageRoot, folder);
  const lines = (name: string, count: number, line: (id: number) => object): string => {
    writeFileSync(join(folder, name), Array.from({ length: count }, (_, id) => JSON.stringify(line(id))).join('\n'));
    return name;
  };
  const problem = (id: number) => ({ id, problem: `It holds for ${id}.` });
  const problems = lines('problems.jsonl', PROBLEMS, problem);
  const sweep = join(kept, 'sweep');
  if (!existsSync(sweep)) {
    belay('sweep', problems, '--config', settings, '--dir', `${sweep}-unfinished`);
    renameSync(`${sweep}-unfinished`, sweep);
  }
  belay('trust', sweep);
  belay('status', sweep);
  const graded = lines('graded.jsonl', 20, (id) => ({ ...problem(id), proof: `By ${id}.`, correct: true }));
  writeFileSync(join(folder, 'one.md'), 'It holds.');
  return {
    [`status of a sweep of ${PROBLEMS}`]: timeMs(() => belay('status', sweep, '--json')),
    'resuming it': timeMs(() => belay('sweep', problems, '--config', settings, '--dir', sweep), 1),
    'eval of 20 proofs, whole': timeMs(() => belay('eval', graded, '--config', settings, '--dir', 'eval'), 1),
    'compare on one problem, to its prompts': timeMs(() => {
      writeFileSync(join(folder, 'relay.toml'), '[providers.main]\nkind = "relay"');
      belay('compare', 'one.md', '--config', 'relay.toml', '--dir', 'compare');
    }, 1),
  };
}

export default async function () {
  const folder = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  const kept = KEEP ? resolve(KEEP) : join(folder, 'kept');
  const isWanted = (part: string): boolean => new RegExp(ONLY).test(part);
  mkdirSync(kept, { recursive: true });
  console.log('Milliseconds from process start to exit, unless a row says otherwise.');
  try {
    const rows = {};
    for (const name of Object.keys(SIZES).filter(isWanted)) {
      const dir = await copyOf(packageRoot, kept, name, folder);
      const live = process.platform === 'linux' && SIZES[name].isRun ? await timeOrchestrator(dir) : {};
      for (const [row, value] of Object.entries({ ...timeCampaign(dir), ...live }))
        rows[row] = { ...rows[row], [name]: value };
    }
    if (Object.keys(rows).length > 0) console.table(rows);
    if (RELEASED && isWanted('released')) {
      const dir = await copyOf(RELEASED, kept, LARGEST, folder);
      const now = rows.audit?.[LARGEST]
        ? undefined
        : timeGoals(packageRoot, await copyOf(packageRoot, kept, LARGEST, folder));
      const goals = Object.entries(timeGoals(RELEASED, dir)).map(([row, released]) => {
        const today = now?.[row] ?? rows[row][LARGEST];
        return [row, { today, released, 'times as fast': Number((released / today).toFixed(1)) }];
      });
      console.log(
        `At ${LARGEST}, each version on the campaign that it climbed. The last two rows are on the released one's.`,
      );
      console.table({ ...Object.fromEntries(goals), ...timeUpgrade(dir) });
    }
    if (isWanted('inputs')) {
      const papers = { '3 kB': 2, '300 kB': 200, '3 MB': 2000 };
      console.table(Object.fromEntries(Object.entries(papers).map(([name, size]) => [name, timeInputs(folder, size)])));
    }
    if (isWanted('series')) console.table(timeSeries(kept, folder));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
