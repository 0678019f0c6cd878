import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { memoryState } from '../../src/campaign/memory-state.ts';
import { planPaper } from '../../src/documents/plan.ts';
import { readPaper } from '../../src/documents/read.ts';
import { reviewEstimate } from '../../src/orchestrator/estimate.ts';
import { parseSettings } from '../../src/orchestrator/settings.ts';
import { packageRoot } from '../../src/paths.ts';
import { paperReport } from '../../src/reports/review/index.ts';
import { tokensIn } from '../fakes/model-dialects.ts';
import { startModelServer } from '../fakes/model-server.ts';
import { clean, defects, objection, ruling } from '../support/replies.ts';
import { elapsedMs, median } from './timing.ts';

const CALL_MS = 5000;
const PAPERS = [
  'projective-space/projective/main.tex',
  'matroid-sums/main.tex',
  'entropy-blueprint/print.tex',
  'clique-width/cwqo.lipics.tex',
];
const DATA = process.env.BELAY_BENCH_PAPERS ?? join(packageRoot, '../shared/data/papers');
/** Those of the referees' default model, as shares of its price of input. */
const CACHE = { write: 1.25, read: 0.05 };
const PLANTED = 'Hence one equals two.';

const belay = (cwd, ...args) =>
  execa(process.execPath, [join(packageRoot, 'bin', 'belay'), ...args], {
    cwd,
    reject: false,
    env: { KEY: 'benchmark-key' },
  });

async function planning(cwd) {
  const settings = parseSettings('', 'belay.toml');
  for (const size of [1000, 4000, 16_000]) {
    const lemmas = Array.from(
      { length: size },
      (_, n) =>
        `Let $x_{${n}}$ be given.\n\\begin{lemma}\\label{l${n}}It holds.\\end{lemma}\n\\begin{proof}By \\cref{l${Math.max(0, n - 1)}} and \\cite{w${n % 50}}.\\end{proof}`,
    );
    const path = join(cwd, 'chain.tex');
    writeFileSync(path, lemmas.join('\n'));
    const start = process.cpuUsage();
    const paper = await planPaper(path);
    paperReport(memoryState(), paper);
    reviewEstimate(memoryState(), paper, settings);
    console.log(`plan of a chain of ${size} lemmas: ${(process.cpuUsage(start).user / 1000).toFixed(0)} ms of CPU`);
  }
}

/** Writes a sentence at the end of the middle proof. */
async function plant(path, sentence) {
  const { items, body } = await planPaper(path);
  const proofs = items.flatMap((item) => item.proofs);
  const { start, end } = proofs[proofs.length >> 1];
  const last = body.text.slice(start, end).slice(-60);
  const file = join(dirname(path), body.map.findLast(({ at }) => at <= start).file);
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace(last, () => last.replace(/\\end\{\w+\}$/, `${sentence}\n$&`)),
  );
}

async function reviewing(cwd, name) {
  const path = join(cwd, name);
  const plans = [];
  for (let run = 0; run < 5; run++) plans.push(await elapsedMs(() => belay(cwd, 'review', path, '--plan', '--json')));
  console.log(`${name}: --plan takes ${median(plans).toFixed(0)} ms`);
  await plant(path, PLANTED);
  const plainTokens = tokensIn(await readPaper(path, { allowOutside: true }));
  const scenes = {
    'no finding': [() => false, 'upheld'],
    'one finding, upheld': [(text) => text.includes(PLANTED), 'upheld'],
    'a finding in each request, upheld': [() => true, 'upheld'],
    'a finding in each request, overruled twice': [() => true, 'overruled'],
  };
  for (const [scene, [objects, outcome]] of Object.entries(scenes)) {
    const server = await startModelServer({
      latencyMs: CALL_MS,
      respond({ role, text }) {
        return role === 'triage' ? ruling(text, outcome) : objects(text) ? defects(objection('B', PLANTED)) : clean;
      },
    });
    writeFileSync(
      join(cwd, 'settings.toml'),
      `[providers.main]\nkind = "anthropic"\nbase_url = "${server.url}"\napi_key_env = "KEY"`,
    );
    const dir = mkdtempSync(join(cwd, 'review-'));
    const run = () => belay(cwd, 'review', path, '--dir', dir, '--config', 'settings.toml', '--json');
    const ms = await elapsedMs(run);
    const calls = server.requests.length;
    const weighted = server.requests.reduce(
      (sum, { usage }) =>
        sum + usage.inputTokens + CACHE.write * usage.cacheWriteTokens + CACHE.read * usage.cacheReadTokens,
      0,
    );
    const isLast = outcome === 'overruled';
    if (isLast) await plant(path, 'This ends it.').then(run);
    const edit = isLast ? `; ${server.requests.length - calls} calls after a one-line edit` : '';
    console.log(
      `  ${scene}: ${calls} calls in ${(ms / CALL_MS).toFixed(2)} calls' time, at ${(weighted / plainTokens).toFixed(2)} times the input cost${edit}`,
    );
    await server.close();
  }
}

export default async function run() {
  const cwd = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  await planning(cwd);
  if (existsSync(DATA)) {
    cpSync(DATA, cwd, { recursive: true });
    await execa('chmod', ['-R', 'u+w', cwd]);
    for (const name of PAPERS) await reviewing(cwd, name);
  } else console.log(`The real papers are skipped: ${DATA} is missing.`);
  rmSync(cwd, { recursive: true });
}
