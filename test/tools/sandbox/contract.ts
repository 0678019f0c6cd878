import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, it, onTestFinished, vi } from 'vitest';
import { packageRoot } from '../../../src/paths.ts';
import type { Runner, SandboxJob } from '../../../src/tools/sandbox/index.ts';
import { scratch } from '../../support/scratch.ts';

export const patience = { timeout: 30_000, interval: 50 };

export function shell(script: string, more: Partial<SandboxJob> = {}, limits: Partial<SandboxJob['limits']> = {}) {
  return { argv: ['sh', '-c', script], limits: { wallSeconds: 60, outputBytes: 10_000, ...limits }, ...more };
}

const python = (script: string, limits = {}) => shell('', { argv: ['/usr/bin/python3', '-c', script] }, limits);

/** A `sleep` that no other process on the machine shares, to tell whether it is still alive. */
export function sleeper() {
  const command = `sleep 100.${String(Math.random()).slice(2, 12)}`;
  return { command, alive: () => spawnSync('pgrep', ['-f', command]).status === 0 };
}

/** Runs the job, under the key `A1`, in another Belay, and kills that outright at the job's first output. */
export async function startAndCrash(job: SandboxJob, backend: string, jobsDir: string) {
  const outfile = join(scratch(), 'belay.mjs');
  const contents = `import { computeSettings, runnerFor } from './src/tools/sandbox/settings.ts';
    const [job, backend, jobsDir] = JSON.parse(process.env.JOB);
    runnerFor(computeSettings.parse({ backend }), jobsDir)(job, { key: 'A1', onOutput: console.log });`;
  const banner = { js: `const require = (await import('node:module')).createRequire(import.meta.url);` };
  buildSync({
    stdin: { contents, resolveDir: packageRoot },
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner,
    outfile,
  });
  const belay = spawn(process.execPath, [outfile], {
    env: { ...process.env, JOB: JSON.stringify([job, backend, jobsDir]) },
  });
  await once(belay.stdout, 'data');
  belay.kill('SIGKILL');
  await once(belay, 'exit');
}

/** What every runner promises. */
export function behavesAsASandbox(run: Runner) {
  it('passes input, arguments and variables as they are, and returns both streams and the status', async () => {
    const odd = `it's "$(id)" \`id\` \\ %j\n#SBATCH --hold`;
    const argv = ['sh', '-c', 'cat; printf %s "$0"; printf %s "$ODD" >&2; exit 124', odd];
    const result = await run(shell('', { argv, stdin: '∀ε ', env: { ODD: odd } }));
    expect(result).toMatchObject({ ending: 'exited', exitCode: 124, stdout: `∀ε ${odd}`, stderr: odd });
  });

  it('inherits no variable', async () => {
    vi.stubEnv('BELAY_MADE_UP', 'private');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { stdout } = await run(shell('env | cut -d= -f1 | sort; cat /proc/1/environ'));
    expect(
      stdout
        .trim()
        .split('\n')
        .filter((name) => !['PWD', 'SHLVL', '_'].includes(name)),
    ).toEqual(['HOME', 'LANG', 'PATH', 'TMPDIR']);
  });

  it('sees only the folders given, and writes only to its own', async () => {
    const [hidden, workDir] = [scratch(), join(scratch(), "it's 100%")];
    const shown = join(workDir, 'pinned');
    mkdirSync(shown, { recursive: true });
    writeFileSync(join(hidden, 'a'), 'hidden');
    writeFileSync(join(shown, 'a'), 'shown');
    const script = `cat ${hidden}/a pinned/a; for d in pinned / /dev; do touch $d/b && echo wrote $d; done; echo ok >c`;
    const result = await run(shell(script, { workDir, readOnly: [shown] }));
    expect(result.stdout).toBe('shown');
    expect(readFileSync(join(workDir, 'c'), 'utf8')).toBe('ok\n');
  });

  it('cannot reach a server on this machine', async () => {
    const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const job = python(
      `import socket; socket.create_connection(('127.0.0.1', ${(server.address() as AddressInfo).port}))`,
    );
    expect(spawnSync('/usr/bin/python3', job.argv.slice(1)).status).toBe(0);
    expect((await run(job)).stderr).toContain('ConnectionRefusedError');
  });

  it('stops at the time limit, keeps the output and leaves no process', async () => {
    const { command, alive } = sleeper();
    const result = await run(shell(`trap '' TERM; echo begun; setsid ${command} & wait`, {}, { wallSeconds: 2 }));
    expect(result).toMatchObject({ ending: 'timeout', exitCode: null, stdout: 'begun\n' });
    await vi.waitUntil(() => !alive(), patience);
  });

  it('allows output up to the limit and no further', async () => {
    expect(await run(shell('printf 12345', {}, { outputBytes: 5 }))).toMatchObject({ exitCode: 0, stdout: '12345' });
    const flood = await run(shell('yes ∀', {}, { outputBytes: 9 }));
    expect(flood).toMatchObject({ ending: 'output-limit', exitCode: null, stdout: '∀\n∀\n' });
  });

  it('limits the memory of all processes together', async () => {
    const script = 'import os, time\nos.fork(); os.fork()\nx = b"x" * 60_000_000\ntime.sleep(50)';
    const result = await run(python(script, { memoryMb: 150 }));
    expect(result).toMatchObject({ exitCode: 137, stderr: expect.stringContaining('150 MB of memory') });
  });

  it('does not count memory that is reserved and never used', async () => {
    const script = 'import mmap, time\nx = mmap.mmap(-1, 2**30, mmap.MAP_PRIVATE)\ntime.sleep(0.7)';
    expect((await run(python(script, { memoryMb: 150 }))).exitCode).toBe(0);
  });

  it('limits threads and processes', async () => {
    const script = `import threading, time
threading.stack_size(65536)
for _ in range(1100): threading.Thread(target=time.sleep, args=(50,), daemon=True).start()
time.sleep(50)`;
    expect((await run(python(script))).stderr).toMatch(/limit of 1024 processes|can't start new thread/);
  });

  it('limits one file, the work folder and the temporary folder', async () => {
    const workDir = scratch();
    const script =
      'head -c 200000 /dev/zero >big; for i in $(seq 200); do head -c 50000 /dev/zero >f$i; sleep 0.1; done';
    expect((await run(shell(script, { workDir }, { fileBytes: 100_000 }))).stderr).toContain('kB to disk');
    expect(statSync(join(workDir, 'big')).size).toBe(100_000);
    expect((await run(shell('head -c 70000000 /dev/zero >big'))).stderr).toContain('No space left');
  });

  it('streams output while the job runs, and an abort ends it', async () => {
    const { command, alive } = sleeper();
    const abort = new AbortController();
    const onOutput = (chunk: string) => chunk.includes('begun') && abort.abort();
    const result = await run(shell(`echo begun; ${command}`), { key: command, signal: abort.signal, onOutput });
    expect(result).toMatchObject({ ending: 'cancelled', exitCode: null, stdout: 'begun\n' });
    await vi.waitUntil(() => !alive(), patience);
  });

  it('runs nothing when the sandbox cannot be set up or the job is malformed', async () => {
    const workDir = scratch();
    for (const [job, reason] of [
      [shell('touch ran', { workDir, readOnly: [join(workDir, 'missing')] }), 'did not start'],
      [shell('touch ran', { workDir, readOnly: ['relative'] }), 'absolute'],
      [shell('touch ran\0', { workDir }), 'NUL'],
      [shell('touch ran', { workDir }, { wallSeconds: 0 }), 'time limit'],
      [shell('touch ran', { workDir }, { memoryMb: Number.NaN }), 'whole numbers'],
    ] as const)
      expect(await run(job)).toMatchObject({ ending: 'unavailable', stderr: expect.stringContaining(reason) });
    expect(existsSync(join(workDir, 'ran'))).toBe(false);
  });
}
