import { spawn } from 'node:child_process';
import { closeSync, lstatSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BadInput, codeOf } from '../errors.ts';
import { ownFile } from '../paths.ts';
import { isCampaign, isSeries, runPath } from '../store/layout.ts';
import { isRunning } from '../store/lock.ts';
import { orchestratorsOf } from '../store/lock-holders.ts';
import { withStore } from '../store/open.ts';
import { notACampaign } from '../store/store.ts';
import { writeIfPossible } from '../system/files.ts';

const FILE_PATIENCE_MS = 3000;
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
  // A campaign from someone else may have a link in that place.
  if (lstatSync(logPath, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(logPath);
  const log = openSync(logPath, 'a');
  const command = [ownFile('bin/belay'), 'run', resolve(dir), '--stay'];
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

/**
 * Asks by a file, which also reaches another login node, and then by a signal, which reaches an orchestrator that
 * looks for the file elsewhere. It never opens the log, so it works whatever version wrote that.
 */
export async function stopOrchestrator(dir: string): Promise<'stopped' | 'not running' | 'still running'> {
  const pids = orchestratorsOf(dir);
  const isGoing = (): boolean => isRunning(dir) || (pids.length > 0 && orchestratorsOf(dir).length > 0);
  if (!isGoing()) {
    if (!isCampaign(dir) && !isSeries(dir)) throw notACampaign(dir);
    return 'not running';
  }
  const endsWithin = async (ms: number): Promise<boolean> => {
    for (const deadline = Date.now() + ms; isGoing(); await sleep(25)) if (Date.now() > deadline) return false;
    return true;
  };
  const isAsked = isRunning(dir) && writeIfPossible(stopPath(dir), '');
  if (isAsked && (await endsWithin(FILE_PATIENCE_MS))) return 'stopped';
  for (const pid of orchestratorsOf(dir)) terminate(pid);
  return (await endsWithin(STOP_PATIENCE_MS)) ? 'stopped' : 'still running';
}

function terminate(pid: number): void {
  try {
    process.kill(pid, 'SIGTERM');
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error;
  }
}

export function stopPath(dir: string): string {
  return runPath(dir, 'queue', 'stop');
}
