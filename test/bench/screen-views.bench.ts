import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageRoot } from '../../src/paths.ts';
import { printRecord } from '../../src/record/jsonl.ts';
import { chainRecord } from '../support/records.ts';
import { busyCampaign } from '../tui/busy-campaign.ts';
import { launch } from './screen-launch.ts';
import { median } from './timing.ts';

const BELAY = join(packageRoot, 'bin', 'belay');
const RUNS = 5;
/** Long enough for the screen to have drawn its answer to a key, and to be idle again. */
const SETTLE_MS = 250;

/** The keys that lead from the overview to each view, and a text by which it is known. The last key is timed. */
const VIEWS = {
  Lanes: [['L'], /Lanes at/],
  'Search, no hit': [['f', 'no such words', '\r'], /in statements, proofs/],
  'Search, many hits': [['f', 'lemma', '\r'], /in statements, proofs/],
  Support: [['S'], /rests on|no other step/],
  Calls: [['c'], /Calls, newest first/],
  Spending: [['$'], /is reserved for/],
  Commands: [[':'], /Commands/],
  Chain: [[':', 'chain', '\r'], /whole chain /],
  Changes: [[':', 'news', '\r'], /Changes/],
  Library: [[':', 'library', '\r'], /Sources, lemmas/],
  Notebook: [[':', 'notebook', '\r'], /Experiments, newest/],
  Conversation: [[':', 'conversation', '\r'], /Your questions, newest/],
};
/** From the relay calls that wait, back to the table of statements. */
const TO_TABLE = ['\x1b[Z', '\x1b[Z'];
const REVIEW_VIEWS = {
  'A statement': [[...TO_TABLE, '\r'], /l:0 · pending/],
  Tree: [[...TO_TABLE, 't'], /What uses what/],
};
const SWEEP_VIEWS = { 'Last row': [['>'], /(\d+) of \1 /] };

function belay(...args) {
  const { status, stderr } = spawnSync(process.execPath, [BELAY, ...args], { encoding: 'utf8', maxBuffer: 1e9 });
  if (status !== 0 && status !== 3) throw new Error(`${args.join(' ')}: ${stderr}`);
}

/** Each view is opened in a screen of its own, so that none is warmed by another. */
async function timeViews(dir, views) {
  const times = { Overview: [] };
  for (const [name, [keys, pattern]] of Object.entries(views)) {
    times[name] = [];
    for (let round = 0; round < (/Lanes|Search/.test(name) ? RUNS : 1); round++) {
      const run = launch([BELAY, 'attach', dir]);
      times.Overview.push(await run.until(/detach/, run.began));
      await sleep(SETTLE_MS);
      for (const key of keys.slice(0, -1)) {
        run.press(key);
        await sleep(SETTLE_MS);
      }
      const shown = run.until(pattern);
      run.press(keys.at(-1));
      times[name].push(await shown);
      await run.close();
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, Math.round(median(values))]));
}

function makers(folder) {
  const written = (name, text) => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const config = ['--config', written('relay.toml', '[providers.main]\nkind = "relay"')];
  const lemma = (_, index) =>
    `\\begin{lemma}\\label{l:${index}}$n^2 \\ge ${index}$.\\end{lemma}\n\\begin{proof}${index > 0 ? `By \\ref{l:${index - 1}}.` : 'Clear.'}\\end{proof}`;
  const paper = (length) =>
    `\\documentclass{article}\\newtheorem{lemma}{Lemma}\\begin{document}\n${Array.from({ length }, lemma).join('\n')}\\end{document}`;
  const problems = (length) =>
    Array.from({ length }, (_, id) => JSON.stringify({ id: `p${id}`, problem: `Show that $n^2 \\ge -${id}$.` }));
  return {
    steps: (dir, size) => busyCampaign(dir, size, 0).lock.release(),
    'imported steps': (dir, size) =>
      belay('import', written('record.jsonl', printRecord(chainRecord(size))), '--dir', dir),
    'statements in review': (dir, size) => belay('review', written('paper.tex', paper(size)), '--dir', dir, ...config),
    'problems in a sweep': (dir, size) =>
      belay('sweep', written('problems.jsonl', problems(size).join('\n')), '--dir', dir, ...config),
  };
}

const { Lanes, Support } = VIEWS;
const CASES = [
  ['steps', [100, 100_000], VIEWS],
  ['imported steps', [100, 100_000], { Lanes, Support }],
  ['statements in review', [20, 2000], REVIEW_VIEWS],
  ['problems in a sweep', [5, 500], SWEEP_VIEWS],
];

export default async function () {
  const folder = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  belay('--help');
  console.log('Milliseconds from the key, or for the overview from process start, to the frame that shows the view.');
  try {
    for (const [unit, sizes, views] of CASES) {
      const rows = {};
      for (const size of sizes) {
        const dir = join(folder, `${size} ${unit}`);
        makers(folder)[unit](dir, size);
        for (const [name, ms] of Object.entries(await timeViews(dir, views)))
          rows[name] = { ...rows[name], [`${size} ${unit}`]: ms };
      }
      console.table(rows);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
