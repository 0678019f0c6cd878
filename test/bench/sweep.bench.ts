import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '../../src/paths.ts';
import { startModelServer } from '../fakes/model-server.ts';
import { SOUND } from '../support/replies.ts';

const CALL_MS = 6000;
const SIZES = (process.env.BELAY_BENCH_PROBLEMS ?? '1,50,500').split(',').map(Number);
const TICKS_PER_SECOND = 100;

/** What Linux says of a running process. */
function usageOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return {
    cpuSeconds: (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND,
    peakMb: Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024,
    files: readdirSync(`/proc/${pid}/fd`).length,
  };
}

async function sweep(size) {
  const server = await startModelServer({ latencyMs: CALL_MS, respond: ({ role, text }) => SOUND[role](text) });
  const cwd = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  const lines = Array.from({ length: size }, (_, id) => JSON.stringify({ id, problem: `The claim holds for ${id}.` }));
  writeFileSync(join(cwd, 'problems.jsonl'), lines.join('\n'));
  writeFileSync(
    join(cwd, 'belay.toml'),
    `[budget]\nusd = 10000\n[providers.main]\nkind = "anthropic"\nbase_url = "${server.url}"\napi_key_env = "KEY"\nmax_concurrent = 1000`,
  );
  const start = performance.now();
  const child = spawn(
    process.execPath,
    [join(packageRoot, 'bin', 'belay'), 'sweep', 'problems.jsonl', '--config', 'belay.toml', '--json'],
    {
      cwd,
      stdio: ['ignore', 'pipe', 'ignore'],
      env: { ...process.env, KEY: 'benchmark-key' },
    },
  );
  let output = '';
  child.stdout.on('data', (data) => (output += data));
  const most = { cpuSeconds: 0, peakMb: 0, files: 0 };
  const sampler = setInterval(() => {
    try {
      for (const [name, value] of Object.entries(usageOf(child.pid))) most[name] = Math.max(most[name], value);
    } catch {
      // It has just ended, or this is not Linux.
    }
  }, 100);
  await once(child, 'close');
  const seconds = (performance.now() - start) / 1000;
  clearInterval(sampler);
  await server.close();
  rmSync(cwd, { recursive: true });
  const frozen = JSON.parse(output).problems.filter(({ status }) => status === 'frozen').length;
  if (frozen !== size) throw new Error(`Only ${frozen} of ${size} problems were frozen`);
  return { seconds, ...most };
}

export default async function () {
  await once(spawn(process.execPath, [join(packageRoot, 'bin', 'belay'), '--help'], { stdio: 'ignore' }), 'close');
  const rows = [];
  for (const size of SIZES) {
    const { seconds, cpuSeconds, peakMb, files } = await sweep(size);
    rows.push({
      problems: size,
      'time, s': +seconds.toFixed(1),
      'times the first': +(seconds / (rows[0]?.['time, s'] ?? seconds)).toFixed(2),
      'CPU a problem, ms': Math.round((1000 * cpuSeconds) / size),
      'memory, MB': Math.round(peakMb),
      'open files': files,
    });
  }
  console.table(rows);
  console.log('Goal: 50 problems take at most 3 times as long as one.');
}
