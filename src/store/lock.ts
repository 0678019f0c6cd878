import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { BadInput, codeOf } from '../errors.ts';
import { inodeOf, readNote, writeAtomically } from '../system/files.ts';
import { isOnNetwork, runPath } from './layout.ts';
import { type Database, openDatabase } from './sqlite.ts';

export const HEARTBEAT_MS = 10_000;
/** Long enough for a busy machine and for NFS's cached attributes. */
const SILENCE_MS = 120_000;

/** Who holds the lock. It is left behind by a crash, which is how a dead orchestrator is told from a stopped one. */
interface Heartbeat {
  host: string;
  pid: number;
  at: number;
  /** A command holds the lock for a moment when no orchestrator runs. */
  holder: 'orchestrator' | 'command';
}

export interface Lock {
  beat(): void;
  /** False once its file has been moved or deleted, after which it keeps nobody out of this folder. */
  isInPlace(): boolean;
  /** After a crash the heartbeat stays, so that the screen can say so. */
  release(after?: 'crashed'): void;
}

function readHeartbeat(dir: string): Heartbeat | undefined {
  return readNote(runPath(dir, 'heartbeat.json'));
}

/** The kernel's lock on a file of its own, through SQLite. It goes when its process does, also on a reboot. */
function takeFileLock(dir: string, timeout: number): Database | undefined {
  mkdirSync(runPath(dir), { recursive: true });
  const db = openDatabase(runPath(dir, 'lock'), { timeout });
  try {
    db.pragma('journal_mode = MEMORY');
    return db.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    db.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

/** Only by reading, so that it works on a disk that is read-only or full, and two who look never see each other. */
function isFileLocked(dir: string): boolean {
  if (!existsSync(runPath(dir, 'lock'))) return false;
  const db = openDatabase(runPath(dir, 'lock'), { timeout: 0, readonly: true });
  try {
    db.pragma('schema_version');
    return false;
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') return true;
    throw error;
  } finally {
    db.close();
  }
}

/** Some NFS mounts keep locks to each machine, so another machine's heartbeat counts as a lock too. */
function isAliveElsewhere(dir: string, beat: Heartbeat | undefined): boolean {
  return beat !== undefined && beat.host !== hostname() && Date.now() - beat.at < SILENCE_MS && isOnNetwork(dir);
}

export function takeLock(dir: string, holder: Heartbeat['holder'], waitMs = 0): Lock | undefined {
  const file = takeFileLock(dir, waitMs);
  if (!file || isAliveElsewhere(dir, readHeartbeat(dir))) return void file?.close();
  const path = runPath(dir, 'heartbeat.json');
  const inode = inodeOf(runPath(dir, 'lock'));
  const isInPlace = (): boolean => inodeOf(runPath(dir, 'lock')) === inode;
  const beat = (): void => {
    if (isInPlace())
      writeAtomically(path, JSON.stringify({ host: hostname(), pid: process.pid, at: Date.now(), holder }));
  };
  try {
    beat();
  } catch (error) {
    file.close();
    throw error;
  }
  return {
    beat,
    isInPlace,
    release(after) {
      if (!after && isInPlace()) rmSync(path, { force: true });
      file.close();
    },
  };
}

export interface Liveness {
  /** `dead`: it ended without saying so. `silent`: it holds the lock but has not beaten for a while. */
  state: 'running' | 'silent' | 'stopped' | 'dead';
  heartbeat?: Heartbeat;
}

export function livenessOf(dir: string): Liveness {
  const heartbeat = readHeartbeat(dir);
  if (heartbeat?.holder !== 'orchestrator') return { state: 'stopped' };
  if (isAliveElsewhere(dir, heartbeat)) return { state: 'running', heartbeat };
  if (!isFileLocked(dir)) return { state: readHeartbeat(dir) ? 'dead' : 'stopped', heartbeat };
  return { state: Date.now() - heartbeat.at < SILENCE_MS ? 'running' : 'silent', heartbeat };
}

export function alreadyRunning(dir: string): BadInput {
  return new BadInput(`An orchestrator already runs ${dir}; attach to it, or end it with \`belay stop\`.`);
}

export function isRunning(dir: string): boolean {
  return ['running', 'silent'].includes(livenessOf(dir).state);
}
