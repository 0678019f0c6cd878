import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { cancelJobsExcept, type SandboxJob } from '../../../src/tools/sandbox/index.ts';
import { pythonProblem, runPython } from '../../../src/tools/sandbox/python.ts';
import { computeSettings, runnerFor } from '../../../src/tools/sandbox/settings.ts';
import { scratch } from '../../support/scratch.ts';
import { lacksSlurm, startSlurm } from '../../support/slurm.ts';
import { behavesAsASandbox, patience, shell, sleeper, startAndCrash } from './contract.ts';

describe.skipIf(lacksSlurm())('Slurm', () => {
  let cluster: Awaited<ReturnType<typeof startSlurm>>;
  beforeAll(async () => {
    cluster = await startSlurm();
  });
  afterAll(() => cluster?.stop());

  const settings = (...slurm_args: string[]) => computeSettings.parse({ backend: 'slurm', slurm_args });
  const submitted = () => cluster.run('squeue', '--noheader', '--states=all', '--format=%i').split('\n').length;
  const jobFolder = (jobsDir: string) => [0, 1].reduce((dir) => join(dir, readdirSync(dir)[0]), jobsDir);

  /** Starts a job and shuts down as soon as there is news of it. */
  async function leave(job: SandboxJob, jobsDir: string, key: string, ...args: string[]) {
    const abort = new AbortController();
    const onOutput = vi.fn(() => abort.abort('shutdown'));
    const result = await runnerFor(settings(...args), jobsDir)(job, { key, signal: abort.signal, onOutput });
    expect(result.ending).toBe('cancelled');
    return onOutput;
  }

  it('is tested on loopback only', () => {
    const listening = ['tcp', 'tcp6']
      .filter((table) => existsSync(`/proc/net/${table}`))
      .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
      .map((line) => line.trim().split(/\s+/))
      .filter((row) => row[3] === '0A' && cluster.ports.includes(Number.parseInt(row[1].split(':')[1], 16)));
    expect(listening.map((row) => row[1].split(':')[0])).toEqual(['0100007F', '0100007F']);
  });

  behavesAsASandbox((job, options) => runnerFor(settings(), join(scratch(), "jobs 100%j'"))(job, options));

  it('asks for the CPUs that a job will use', async () => {
    const job = shell('true');
    await runnerFor(settings(), scratch())({ ...job, limits: { ...job.limits, cpus: 3 } });
    expect(cluster.run('squeue', '--noheader', '--states=all', '--format=%c').split(/\s+/)).toContain('3');
  });

  it('finds a job again after a crash and a shutdown, and keeps its result', async () => {
    const [jobsDir, workDir] = [scratch(), scratch()];
    const job = shell('echo one; until [ -e go ]; do sleep 0.1; done; echo two', { workDir });
    await startAndCrash(job, 'slurm', jobsDir);
    const before = submitted();
    await leave(job, jobsDir, 'A1');
    writeFileSync(join(workDir, 'go'), '');
    await vi.waitUntil(() => existsSync(join(jobFolder(jobsDir), 'done')), patience);
    const result = await runnerFor(settings(), jobsDir)(job, { key: 'A1' });
    expect(result).toMatchObject({ ending: 'exited', exitCode: 0, stdout: 'one\ntwo\n' });
    await cancelJobsExcept(jobsDir, []);
    expect(await runnerFor(settings(), jobsDir)(job, { key: 'A1' })).toEqual(result);
    expect(submitted()).toBe(before);
  });

  it('submits once for two callers, and afresh for another job under the same key', async () => {
    const run = runnerFor(settings(), scratch());
    const before = submitted();
    const results = await Promise.all(['a', 'a', 'b'].map((word) => run(shell(`echo ${word}`), { key: 'A1' })));
    expect(results.map((result) => result.stdout)).toEqual(['a\n', 'a\n', 'b\n']);
    expect(submitted()).toBe(before + 2);
  });

  it('says why a job waits, finds it while queued, and notices when someone else cancels it', async () => {
    const jobsDir = scratch();
    expect(await leave(shell('true'), jobsDir, 'A1', '--hold')).toHaveBeenCalledWith(
      expect.stringContaining('JobHeld'),
    );
    const before = submitted();
    // As after a crash between Slurm's acceptance and Belay's note of it.
    rmSync(join(jobFolder(jobsDir), 'submitted'));
    cluster.run('scancel', `--name=${readFileSync(join(jobFolder(jobsDir), 'name'), 'utf8')}`);
    expect((await runnerFor(settings(), jobsDir)(shell('true'), { key: 'A1' })).ending).toBe('cancelled');
    expect(submitted()).toBe(before);
    expect((await runnerFor(settings(), jobsDir)(shell('true'), { key: 'A1' })).exitCode).toBe(0);
  });

  it('cancels the jobs of rungs that ended meanwhile, and only those', async () => {
    const jobsDir = scratch();
    const [kept, ended] = [sleeper(), sleeper()];
    await Promise.all([kept, ended].map(({ command }) => leave(shell(`echo up; ${command}`), jobsDir, command)));
    await cancelJobsExcept(jobsDir, [kept.command]);
    await vi.waitUntil(() => !ended.alive(), patience);
    expect(kept.alive()).toBe(true);
    await cancelJobsExcept(jobsDir, []);
    await vi.waitUntil(() => !kept.alive(), patience);
    expect(readdirSync(jobsDir)).toEqual([]);
  });

  it('has a job stop itself when its folder is gone', async () => {
    const jobsDir = scratch();
    const { command, alive } = sleeper();
    await leave(shell(`echo up; ${command}`), jobsDir, 'A1');
    expect(alive()).toBe(true);
    rmSync(jobFolder(jobsDir), { recursive: true });
    await vi.waitUntil(() => !alive(), patience);
  });

  it('reports a refused submission', async () => {
    const result = await runnerFor(settings('--partition=absent'), scratch())(shell('true'), { key: 'A1' });
    expect(result).toMatchObject({ ending: 'unavailable', stderr: expect.stringContaining('invalid partition') });
  });

  it('runs sympy', async () => {
    expect(await pythonProblem(settings())).toBeUndefined();
    const run = await runPython('import sympy; print(sympy.prime(100))', settings(), runnerFor(settings(), scratch()));
    expect(run).toEqual({ ending: 'finished', output: expect.stringContaining('541') });
  });
});
