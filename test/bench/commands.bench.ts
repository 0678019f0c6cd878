import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sendCommand } from '../../src/orchestrator/client.ts';
import { createCampaign } from '../../src/orchestrator/create.ts';
import { orchestrate } from '../../src/orchestrator/orchestrate.ts';
import { packageRoot } from '../../src/paths.ts';
import { livenessOf } from '../../src/store/lock.ts';
import { ladderOf, lemma, reply, SOUND, verdict } from '../support/replies.ts';
import { bytesOf, openTerminal } from '../support/terminal.ts';
import { median } from './timing.ts';

const BELAY = join(packageRoot, 'bin', 'belay');
const SETTINGS =
  '[strategy]\ndirect = false\n[providers.main]\nkind = "command"\ncommand = ["false"]\nmax_calls = 1000000';

/** Whole campaigns, climbed by the real orchestrator. A step here is a lemma of a frozen proof. */
const SIZES = [
  { name: '100 steps', rungs: 5, lemmas: 20 },
  { name: '10,000 steps', rungs: 50, lemmas: 200 },
  { name: '100,000 steps', rungs: 50, lemmas: 2000 - 1 },
  { name: '200 rungs', rungs: 200, lemmas: 5 },
];

async function climbed(dir, { rungs, lemmas }) {
  const steps = Array.from({ length: lemmas }, (_, index) =>
    lemma(index + 1, `Since $\\frac{1}{n} > ${index}$, it holds.`, index > 0 ? { uses: index } : {}),
  );
  const script = {
    ...SOUND,
    planner: () => ladderOf(rungs),
    prover: () => reply(...steps, verdict('complete', 'By the last step.', { uses: lemmas })),
  };
  const send = async ({ prompt }, { onStart }) => {
    onStart();
    return {
      kind: 'reply',
      stop: 'finished',
      text: script[/^ROLE: (\S+)/.exec(prompt.instructions)[1]](prompt.material),
    };
  };
  const origin = { name: 'Bench', posed: 'It holds.', context: '', macros: '', sourceName: 'bench.md', mode: 'ladder' };
  createCampaign({ ...origin, dir, settings: { text: SETTINGS, path: 'belay.toml', isOwn: true } });
  const run = () => orchestrate(dir, { world: { connect: async () => ({ send }) } });
  for (const [gateId, choice] of [
    ['G1', 'reading-1'],
    ['G2', 'approve'],
  ]) {
    await run();
    await sendCommand(dir, { type: 'answer', gateId, choice });
  }
  await run();
}

function medianMs(runs, argsFor, cwd) {
  const times = Array.from({ length: runs }, (_, run) => {
    const start = performance.now();
    const { status, stderr } = spawnSync(process.execPath, argsFor(run), { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
    if (status !== 0 && status !== 3) throw new Error(`${argsFor(run).join(' ')}: ${stderr}`);
    return performance.now() - start;
  });
  return Math.round(median(times));
}

const belay = (...args) => spawnSync(process.execPath, [BELAY, ...args], { encoding: 'utf8' }).stdout;

async function idleCost(dir) {
  belay('start', dir);
  const { pid } = livenessOf(dir).heartbeat;
  const ticks = () =>
    readFileSync(`/proc/${pid}/stat`, 'utf8')
      .split(' ')
      .slice(13, 15)
      .reduce((sum, field) => sum + Number(field), 0);
  await sleep(10_000);
  const before = ticks();
  await sleep(20_000);
  const cost = {
    'idle, % of a core': (ticks() - before) / 20,
    'idle, peak MB': Math.round(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024),
  };
  belay('stop', dir);
  return cost;
}

/** The keys that lead from the overview to each view, and a text by which it is known. The last key is timed. */
const VIEWS = {
  statement: [['Shift-Tab', 'Shift-Tab', 'Enter'], /› (root|I\d+)/],
  calls: [['c'], 'Calls, newest first'],
  spending: [['$'], '› Spending'],
  lanes: [['L'], 'Lanes at'],
  support: [['S'], 'Support of'],
  search: [['f', 'no such words', 'Enter'], 'in statements, proofs'],
};

async function timeViews(dir) {
  const times = {};
  for (const [name, [keys, text]] of Object.entries(VIEWS)) {
    const opened = performance.now();
    const terminal = openTerminal(process.execPath, [BELAY, 'attach', dir]);
    await terminal.sees('q detach');
    times['view: overview'] ??= Math.round(performance.now() - opened);
    await terminal.press(...keys.slice(0, -1));
    const start = performance.now();
    terminal.pty.write(bytesOf(keys.at(-1)));
    await terminal.sees(text);
    times[`view: ${name}`] = Math.round(performance.now() - start);
    await terminal.close();
  }
  return times;
}

async function timeCampaign(dir, size) {
  const start = performance.now();
  await climbed(dir, size);
  const climbMs = Math.round((performance.now() - start) / size.rungs);
  const time = (runs, ...args) => medianMs(runs, () => [BELAY, ...args], dir);
  const bare = `new (require(${JSON.stringify(join(packageRoot, 'node_modules/better-sqlite3'))}))('campaign.db').pragma('user_version')`;
  return {
    'climbing, for each rung': climbMs,
    'node opens the database': medianMs(21, () => ['-e', bare], dir),
    'status --json': time(21, 'status', dir, '--json'),
    status: time(5, 'status', dir),
    'run (resume)': time(7, 'run', dir),
    show: time(3, 'show', dir, 'I01'),
    hint: time(3, 'hint', dir, 'A hint'),
    audit: time(1, 'audit', dir),
    checkpoint: time(1, 'checkpoint', dir),
    'checkpoint --emergency': time(1, 'checkpoint', dir, '--emergency'),
    ...Object.fromEntries(
      ['record', 'prov', 'dot', 'html', 'tex'].map((format) => [
        `export ${format}`,
        time(1, 'export', dir, '--format', format, '--out', `${dir}.${format}`),
      ]),
    ),
    import: time(1, 'import', `${dir}.record`, '--dir', `${dir}-imported`),
    ...(await timeViews(dir)),
    ...(process.platform === 'linux' && size.name.endsWith('000 steps') && (await idleCost(dir))),
  };
}

function timeInputs(folder, kilobytes) {
  const filler = (bytes) =>
    Array.from(
      { length: bytes / 60 },
      (_, index) => `We have $\\sum_{k \\le ${index}} k^2 \\ge 0$, as one checks at once.\n\n`,
    ).join('');
  writeFileSync(join(folder, 'relay.toml'), '[providers.main]\nkind = "relay"');
  writeFileSync(
    join(folder, 'paper.tex'),
    `\\documentclass{article}\\begin{document}\n${filler(kilobytes * 1500)}\\begin{conjecture}It holds.\\end{conjecture}\\end{document}`,
  );
  writeFileSync(join(folder, 'statement.md'), 'It holds.');
  writeFileSync(join(folder, 'proof.md'), filler(kilobytes * 1000));
  const time = (name, ...args) =>
    medianMs(
      3,
      (run) => [BELAY, name, ...args, '--config', 'relay.toml', '--dir', `${name}-${kilobytes}-${run}`],
      folder,
    );
  return {
    'new, on a paper half as long again': time('new', 'paper.tex'),
    'verify, to its five prompts': time('verify', 'statement.md', 'proof.md'),
  };
}

export default async function () {
  const folder = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  belay('--help');
  const rows = {};
  const add = (column, times) => {
    for (const [name, value] of Object.entries(times)) rows[name] = { ...rows[name], [column]: value };
  };
  for (const [index, size] of SIZES.entries())
    add(size.name, await timeCampaign(join(folder, `campaign-${index}`), size));
  console.log('Milliseconds from process start to exit, unless a row says otherwise.');
  console.table(rows);
  console.table(
    Object.fromEntries([2, 200, 2000].map((kilobytes) => [`${kilobytes} kB`, timeInputs(folder, kilobytes)])),
  );
  rmSync(folder, { recursive: true });
}
