import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BadInput } from '../errors.ts';
import { packageRoot } from '../paths.ts';
import { isSeries, runPath } from '../store/layout.ts';
import { isRunning } from '../store/lock.ts';
import { withStore } from '../store/open.ts';
import { openChecked } from '../store/store.ts';
import { writeAtomically } from '../system/files.ts';

const STOP_PATIENCE_MS = 60_000;

/** Starts the orchestrator in a session of its own, so that it outlives the terminal. Returns once it holds the campaign. */
export async function startDetached(
  dir: string,
  checkSettings: () => Promise<unknown> = async () => withStore(dir, (await import('./session.ts')).usableSettings),
): Promise<'started' | 'already running'> {
  // Checked here, where the person can still be told what is wrong.
  await checkSettings();
  if (isRunning(dir)) return 'already running';
  mkdirSync(runPath(dir), { recursive: true });
  const logPath = runPath(dir, 'orchestrator.log');
  const log = openSync(logPath, 'a');
  const command = [join(packageRoot, 'bin', 'belay'), 'run', resolve(dir), '--stay'];
  const child = spawn(process.execPath, command, { detached: true, stdio: ['ignore', log, log, 'ipc'] });
  closeSync(log);
  const isReady = await new Promise<boolean>((settle) => {
    child
      .once('message', () => settle(true))
      .once('exit', () => settle(false))
      .once('error', () => settle(false));
  });
  if (child.connected) child.disconnect();
  child.unref();
  if (isReady) return 'started';
  if (isRunning(dir)) return 'already running';
  throw new BadInput(`The orchestrator ended as it started; ${logPath} says why.`);
}

/** Asks by a file, which also reaches an orchestrator on another login node. */
export async function stopOrchestrator(dir: string): Promise<'stopped' | 'not running' | 'still running'> {
  if (!isSeries(dir)) openChecked(dir).close();
  if (!isRunning(dir)) return 'not running';
  writeAtomically(stopPath(dir), '');
  for (const deadline = Date.now() + STOP_PATIENCE_MS; Date.now() < deadline; await sleep(25)) {
    if (!isRunning(dir)) return 'stopped';
  }
  return 'still running';
}

export function stopPath(dir: string): string {
  return runPath(dir, 'queue', 'stop');
}
