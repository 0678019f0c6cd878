import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf } from '../../errors.ts';
import { writeAtomically } from '../../system/files.ts';
import { shortHash } from '../../text/hash.ts';
import { jobProblem, notRun, type Runner, type SandboxJob, type SandboxResult } from './job.ts';
import { cancel, lookUp, submit } from './slurm-commands.ts';
import { follow, read } from './slurm-follow.ts';
import { batchScript } from './slurm-script.ts';

const submissions = new Map<string, Promise<string>>();

/** `jobsDir`, and every folder that a job names, must be at the same path on the nodes. */
export function slurmRunner(slurmArgs: string[], jobsDir: string): Runner {
  return async (job, options = {}) => {
    const problem = jobProblem(job);
    if (problem) return notRun('unavailable', problem);
    const keyDir = resolve(jobsDir, shortHash(options.key ?? randomUUID()));
    // The job is part of the address, so that a reused key never returns another job's output.
    const dir = join(keyDir, shortHash(JSON.stringify(job)));
    const kept = read(dir, 'result.json');
    if (kept) {
      const result: SandboxResult = JSON.parse(kept);
      if (result.stdout || result.stderr) options.onOutput?.(result.stdout + result.stderr);
      return result;
    }

    let result = notRun('cancelled');
    if (!options.signal?.aborted) {
      const submission = submissions.get(dir) ?? submitOnce(job, dir, slurmArgs).finally(() => submissions.delete(dir));
      submissions.set(dir, submission);
      result = await submission.then(
        (name) => follow(job, dir, name, options),
        (error) => notRun('unavailable', messageOf(error)),
      );
    }

    // Nobody could find a job without a key again, so it never outlives its caller.
    if (options.key === undefined) await discardAll(keyDir, () => true);
    else if (result.ending === 'cancelled' && options.signal?.reason === 'shutdown') return result;
    else if (result.ending === 'cancelled' || result.ending === 'unavailable') await withdraw(dir, 'folder');
    else {
      writeAtomically(join(dir, 'result.json'), JSON.stringify(result), true);
      if (!existsSync(join(dir, 'done'))) await withdraw(dir, 'name');
    }
    return result;
  };
}

/** For start-up: ends every unfinished job that the campaign no longer wants. With none, it never calls Slurm. */
export async function cancelJobsExcept(jobsDir: string, wantedKeys: Iterable<string>): Promise<void> {
  const wanted = new Set([...wantedKeys].map(shortHash));
  for (const folder of foldersIn(jobsDir))
    if (!wanted.has(folder)) await discardAll(join(jobsDir, folder), isUnfinished);
}

function foldersIn(dir: string): string[] {
  return existsSync(dir) ? readdirSync(dir).filter((name) => /^[0-9a-f]{16}$/.test(name)) : [];
}

function isUnfinished(dir: string): boolean {
  return !existsSync(join(dir, 'result.json')) && !existsSync(join(dir, 'done'));
}

/** If Slurm cannot be reached, the job stops itself on finding its name gone. */
async function withdraw(dir: string, remove: 'name' | 'folder'): Promise<void> {
  const name = read(dir, 'name');
  const running = name && !existsSync(join(dir, 'done'));
  // Before any wait, so that a new run under the same key cannot lose its files.
  rmSync(join(dir, 'name'), { force: true });
  try {
    if (remove === 'folder') rmSync(dir, { recursive: true, force: true });
  } catch {
    // A network file system keeps files that the dying job holds open; the next submission clears them.
  }
  if (running) await cancel(name).catch(() => undefined);
}

async function discardAll(keyDir: string, unwanted: (dir: string) => boolean): Promise<void> {
  for (const folder of foldersIn(keyDir))
    if (unwanted(join(keyDir, folder))) await withdraw(join(keyDir, folder), 'folder');
  await rmdir(keyDir).catch(() => undefined);
}

/** The name is on disk before Slurm hears it, so a crash at any point leaves a job that can be found. */
async function submitOnce(job: SandboxJob, dir: string, slurmArgs: string[]): Promise<string> {
  const earlier = read(dir, 'name');
  const accepted = (): boolean => existsSync(join(dir, 'submitted')) || existsSync(join(dir, 'started'));
  if (earlier && (accepted() || (await lookUp(earlier)) || accepted())) return earlier;

  const name = `belay-${shortHash(randomUUID())}`;
  rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  writeAtomically(join(dir, 'stdin'), job.stdin ?? '', true);
  writeAtomically(join(dir, 'name'), name, true);
  const { wallSeconds, memoryMb, cpus = 1 } = job.limits;
  // Slurm's limits are a little wider than the job's own, which end it with a clearer message.
  const resources = [`--time=${Math.ceil(wallSeconds / 60) + 1}`, `--cpus-per-task=${cpus}`];
  if (memoryMb && !slurmArgs.some((argument) => /^--mem(=|-per-)/.test(argument)))
    resources.push(`--mem=${memoryMb + 256}M`);
  await submit(name, [...resources, ...slurmArgs], batchScript(job, dir, name));
  writeAtomically(join(dir, 'submitted'), '');
  return name;
}
