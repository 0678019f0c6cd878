import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { messageOf } from '../../errors.ts';
import { bubblewrapCommand, reported } from './bubblewrap.ts';
import { Capture } from './capture.ts';
import { guardScript } from './guard.ts';
import {
  jobProblem,
  notRun,
  type Runner,
  type RunOptions,
  type SandboxJob,
  type SandboxResult,
  setupFailure,
  stoppedByGuard,
} from './job.ts';
import { seatbeltCommand } from './seatbelt.ts';

export const runLocally: Runner = async (job, options = {}) => {
  if (options.signal?.aborted) return notRun('cancelled');
  const problem = jobProblem(job);
  if (problem) return notRun('unavailable', problem);
  if (process.platform === 'linux') return supervise(bubblewrapCommand(job), job, options, 'linux');
  if (process.platform === 'darwin') return runOnMac(job, options);
  return notRun('unavailable', 'Belay has a sandbox only for Linux and macOS. On Windows, use WSL 2.');
};

/** Why no sandbox works here, and the fix. */
export async function sandboxProblem(): Promise<string | undefined> {
  const result = await runLocally({ argv: ['true'], limits: { wallSeconds: 30, outputBytes: 4096 } });
  if (result.exitCode === 0) return undefined;
  return result.ending === 'unavailable' ? result.stderr : setupFailure(result.stderr || result.ending);
}

async function runOnMac(job: SandboxJob, options: RunOptions): Promise<SandboxResult> {
  const workDir = job.workDir ?? mkdtempSync(join(tmpdir(), 'belay-job-'));
  try {
    return await supervise(seatbeltCommand({ ...job, workDir }), { ...job, workDir }, options, 'darwin');
  } catch (error) {
    return notRun('unavailable', setupFailure(messageOf(error)));
  } finally {
    if (!job.workDir) rmSync(workDir, { recursive: true, force: true, maxRetries: 3 });
  }
}

function kill(pid: number | undefined): void {
  try {
    if (pid) process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

async function supervise(
  [program = '', ...args]: string[],
  job: SandboxJob,
  { signal, onOutput }: RunOptions,
  platform: 'linux' | 'darwin',
): Promise<SandboxResult> {
  const spawning = { env: { PATH: process.env.PATH }, extendEnv: false, reject: false, detached: true } as const;
  const child = execa(program, args, {
    ...spawning,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    input: job.stdin ?? '',
    buffer: false,
  });
  if (child.pid === undefined) return notRun('unavailable', setupFailure((await child).code ?? 'no process'));
  const group = -child.pid;

  let report = '';
  let stopped: SandboxResult['ending'] | undefined;
  let ended = false;
  const stop = (why: SandboxResult['ending']): void => {
    if (ended) return;
    stopped ??= why;
    kill(group);
    // Killed during its set-up, bubblewrap would leave its child running.
    if (reported(report, 'exit-code') === undefined) kill(reported(report, 'child-pid'));
  };
  child.stdio[3].on('data', (bytes: Buffer) => {
    report += bytes;
    if (stopped) stop(stopped);
  });
  const capture = new Capture(job.limits.outputBytes, onOutput);
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].on('data', (bytes: Buffer) => {
      capture.add(stream, bytes);
      if (capture.overflowed) stop('output-limit');
    });
  const timer = setTimeout(stop, job.limits.wallSeconds * 1000, 'timeout');
  const cancel = (): void => stop('cancelled');
  signal?.addEventListener('abort', cancel);
  const guard = execa('/bin/sh', ['-c', guardScript(job, platform), 'guard', String(child.pid)], spawning);
  let excess = '';
  guard.stdout.on('data', (bytes: Buffer) => {
    excess += bytes;
    stop('exited');
  });
  // macOS has no process namespace to end what the job left running.
  if (platform === 'darwin') child.once('exit', () => kill(group));

  const done = await child;
  ended = true;
  clearTimeout(timer);
  signal?.removeEventListener('abort', cancel);
  if (guard.pid && guard.exitCode === null) kill(-guard.pid);
  await guard;

  const result = { ...capture.text, exitCode: null, elapsedMs: Math.round(done.durationMs) };
  if (stopped === 'exited') return stoppedByGuard({ ...result, ending: stopped }, excess);
  if (stopped) return { ...result, ending: stopped };
  const ownCode = done.signal ? 128 + constants.signals[done.signal] : done.exitCode;
  const exitCode = report.startsWith('started') ? ownCode : reported(report, 'exit-code');
  if (exitCode !== undefined) return { ...result, ending: 'exited', exitCode };
  return notRun('unavailable', setupFailure(done.signal ? `killed by ${done.signal}` : result.stderr));
}
