import { createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../../errors.ts';
import { reported } from './bubblewrap.ts';
import { Capture } from './capture.ts';
import { notRun, type RunOptions, type SandboxJob, type SandboxResult, setupFailure, stoppedByGuard } from './job.ts';
import { lookUp } from './slurm-commands.ts';

const FILE_POLL_MS = 200;
const MAX_QUEUE_POLL_MS = 30_000;
/** A network file system can hide a new file for a minute. */
const FILE_LAG_MS = 90_000;
const OUTAGE_MS = 30 * 60_000;
const TIMEOUT_STATUS = 124;

/** One of a job's files, or '' while it does not exist. */
export function read(dir: string, file: string): string {
  try {
    return readFileSync(join(dir, file), 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return '';
    throw error;
  }
}

/** Streams a submitted job's output from its start, until it ends or the caller aborts. */
export async function follow(job: SandboxJob, dir: string, name: string, options: RunOptions): Promise<SandboxResult> {
  const capture = new Capture(job.limits.outputBytes, options.onOutput);
  const offsets = { stdout: 0, stderr: 0 };
  const watchQueue = queueWatcher(name, options.onOutput);
  const began = Date.now();
  const ended = (ending: SandboxResult['ending']): SandboxResult => ({
    ending,
    exitCode: null,
    ...capture.text,
    elapsedMs: Date.now() - began,
  });
  let lost: string | undefined;
  for (;;) {
    // Read before the output, so that nothing written just before the end is missed.
    const done = read(dir, 'done');
    for (const stream of ['stdout', 'stderr'] as const) {
      try {
        for await (const bytes of createReadStream(join(dir, stream), { start: offsets[stream] })) {
          offsets[stream] += bytes.length;
          capture.add(stream, bytes);
        }
      } catch (error) {
        if (codeOf(error) !== 'ENOENT') throw error;
      }
    }
    if (capture.overflowed) return ended('output-limit');
    if (options.signal?.aborted || read(dir, 'name') !== name) return ended('cancelled');
    if (done) return outcome(dir, done, ended('exited'));
    if (lost === 'CANCELLED') return ended('cancelled');
    if (lost === 'TIMEOUT') return ended('timeout');
    if (lost === 'OUT_OF_MEMORY') return stoppedByGuard(ended('exited'), 'Slurm found the job out of memory.');
    if (lost)
      return notRun('unavailable', `The Slurm job left no result (${lost}). Check that the nodes can write to ${dir}.`);
    await sleep(FILE_POLL_MS);
    lost = watchQueue();
  }
}

function outcome(dir: string, done: string, captured: SandboxResult): SandboxResult {
  const [status, elapsedMs = 0] = done.split(' ').map(Number);
  const result = { ...captured, elapsedMs };
  const excess = read(dir, 'excess');
  if (excess) return stoppedByGuard(result, excess);
  const exitCode = reported(read(dir, 'report'), 'exit-code');
  if (status === exitCode) return { ...result, exitCode: exitCode ?? null };
  if (status === TIMEOUT_STATUS) return { ...result, ending: 'timeout' };
  if (status !== undefined && status > 128) return { ...result, ending: 'cancelled' };
  return notRun('unavailable', setupFailure(result.stderr));
}

/**
 * Each call says how the job ended, once Slurm is known to be done with it. The controller is shared, so it is
 * asked ever more rarely, and in the background, so that a slow answer delays neither output nor an abort.
 */
function queueWatcher(name: string, onOutput: RunOptions['onOutput']): () => string | undefined {
  let pause = 1000;
  let due = Date.now() + pause;
  let answeredAt = Date.now();
  let aliveAt = Date.now();
  let ending: string | undefined;
  let notice = '';
  let announced = '';
  const ask = async (): Promise<void> => {
    try {
      const entry = await lookUp(name);
      answeredAt = Date.now();
      notice = entry?.state === 'PENDING' && entry.reason !== 'None' ? `waiting in the queue: ${entry.reason}` : '';
      if (entry && !entry.over) aliveAt = Date.now();
      else if (entry && entry.state !== 'COMPLETED') ending = entry.state;
      else if (Date.now() - aliveAt > FILE_LAG_MS) ending = 'gone from the queue';
    } catch (error) {
      notice = messageOf(error);
      if (Date.now() - answeredAt > OUTAGE_MS) ending = notice;
    }
    pause = Math.min(pause * 1.5, MAX_QUEUE_POLL_MS);
    due = Date.now() + pause;
  };
  return () => {
    if (notice && notice !== announced) onOutput?.(`[Slurm] ${notice}\n`);
    announced = notice;
    if (!ending && Date.now() >= due) {
      due = Number.POSITIVE_INFINITY;
      void ask();
    }
    return ending;
  };
}
