import { execa } from 'execa';
import { bubblewrapArguments, reportedExitCode } from './bubblewrap.ts';
import { Capture } from './capture.ts';
import { notRun, type Runner, type SandboxResult } from './job.ts';

export const runLocally: Runner = async (job, options = {}) => {
  if (options.signal?.aborted) return notRun('cancelled');
  const capture = new Capture(job.limits.outputBytes, options.onOutput);
  const child = execa('bwrap', bubblewrapArguments(job), {
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    input: job.stdin ?? '',
    env: { PATH: process.env.PATH },
    extendEnv: false,
    buffer: { stdout: false, stderr: false, fd3: true },
    reject: false,
    timeout: job.limits.wallSeconds * 1000,
    killSignal: 'SIGKILL',
    ...(options.signal && { cancelSignal: options.signal }),
  });
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].on('data', (bytes: Buffer) => {
      capture.add(stream, bytes);
      if (capture.overflowed) child.kill();
    });
  const done = await child;
  const ended = (ending: SandboxResult['ending'], exitCode: number | null = null): SandboxResult => ({
    ending,
    exitCode,
    ...capture.text,
    elapsedMs: Math.round(done.durationMs),
  });
  if (done.isCanceled) return ended('cancelled');
  if (capture.overflowed) return ended('output-limit');
  if (done.timedOut) return ended('timeout');
  const exitCode = reportedExitCode(String(done.stdio[3]));
  if (exitCode === undefined) return notRun('unavailable', capture.text.stderr || 'Install bubblewrap 0.8 or later.');
  return ended('exited', exitCode);
};

/** Why no sandbox works here, and the fix. */
export async function sandboxProblem(): Promise<string | undefined> {
  const result = await runLocally({ argv: ['true'], limits: { wallSeconds: 30, outputBytes: 4096 } });
  return result.exitCode === 0 ? undefined : `The sandbox does not work: ${result.stderr.trim()}`;
}
