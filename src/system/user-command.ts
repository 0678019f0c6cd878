import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CommandLine } from '../providers/settings.ts';

const KEPT_STDERR = 65_536;
/** How long output may still drain after the exit, should a process outside the group hold the pipes open. */
const DRAIN_MS = 2000;

interface CommandRun {
  input: string;
  /** The whole environment; see `childEnvironment`. */
  environment: Record<string, string>;
  timeoutMs: number;
  signal?: AbortSignal;
  onSpawn?(): void;
  /** Returns false to end the program. */
  onOutput?(text: string): boolean;
}

type CommandOutcome =
  { ending: 'succeeded' | 'timed-out' | 'stopped' } | { ending: 'failed'; how: string; stderr: string };

const liveGroups = new Set<number>();
process.on('exit', () => liveGroups.forEach(killGroup));

function killGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, 'SIGKILL');
  } catch {
    // The group has already gone.
  }
}

/** Runs a command from the user's settings in an empty folder, and leaves neither that nor any of its processes. */
export async function runUserCommand(command: CommandLine, run: CommandRun): Promise<CommandOutcome> {
  const folder = await mkdtemp(join(tmpdir(), 'belay-command-'));
  try {
    return await runIn(folder, typeof command === 'string' ? ['/bin/sh', '-c', command] : command, run);
  } finally {
    // A folder that cannot be removed is no reason to lose the program's answer.
    await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}

async function runIn(
  folder: string,
  [program, ...args]: [string, ...string[]],
  run: CommandRun,
): Promise<CommandOutcome> {
  const { execa } = await import('execa');
  if (run.signal?.aborted) return { ending: 'stopped' };
  const child = execa(program, args, {
    cwd: folder,
    env: { ...run.environment, PWD: folder, OLDPWD: undefined, INIT_CWD: undefined },
    extendEnv: false,
    input: run.input,
    detached: true,
    buffer: false,
    reject: false,
  });

  let cutShort: 'timed-out' | 'stopped' | undefined;
  const cut = (why: 'timed-out' | 'stopped'): void => {
    cutShort ??= why;
    killGroup(child.pid);
  };
  const stop = (): void => cut('stopped');
  let timer = setTimeout(() => cut('timed-out'), run.timeoutMs);
  run.signal?.addEventListener('abort', stop);
  if (child.pid) liveGroups.add(child.pid);

  let stderr = '';
  child.on('spawn', () => run.onSpawn?.());
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (!cutShort && run.onOutput?.(text) === false) stop();
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-KEPT_STDERR);
  });
  child.on('exit', () => {
    killGroup(child.pid);
    clearTimeout(timer);
    timer = setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, DRAIN_MS);
  });

  const { exitCode, signal, code, originalMessage } = await child;
  clearTimeout(timer);
  run.signal?.removeEventListener('abort', stop);
  if (child.pid) liveGroups.delete(child.pid);
  if (cutShort) return { ending: cutShort };
  if (exitCode === 0) return { ending: 'succeeded' };
  if (exitCode !== undefined) return { ending: 'failed', how: `exited with status ${exitCode}`, stderr };
  if (signal) return { ending: 'failed', how: `was ended by ${signal}`, stderr };
  const how = `could not start (${code ?? originalMessage}); name a program on PATH, or give its full path`;
  return { ending: 'failed', how, stderr };
}
