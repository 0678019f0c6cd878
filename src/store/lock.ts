import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from '../errors.ts';
import { writeAtomically } from '../system/files.ts';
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
  /** After a crash the heartbeat stays, so that the screen can say so. */
  release(after?: 'crashed'): void;
}

function readHeartbeat(dir: string): Heartbeat | undefined {
  try {
    return JSON.parse(readFileSync(runPath(dir, 'heartbeat.json'), 'utf8'));
  } catch {
    return undefined;
  }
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

/** Some NFS mounts keep locks to each machine, so another machine's heartbeat counts as a lock too. */
function isAliveElsewhere(dir: string, beat: Heartbeat | undefined): boolean {
  return beat !== undefined && beat.host !== hostname() && Date.now() - beat.at < SILENCE_MS && isOnNetwork(dir);
}

export function takeLock(dir: string, holder: Heartbeat['holder'], waitMs = 0): Lock | undefined {
  const file = takeFileLock(dir, waitMs);
  if (!file || isAliveElsewhere(dir, readHeartbeat(dir))) return void file?.close();
  const path = runPath(dir, 'heartbeat.json');
  const beat = (): void =>
    writeAtomically(path, JSON.stringify({ host: hostname(), pid: process.pid, at: Date.now(), holder }));
  beat();
  return {
    beat,
    release(after) {
      if (!after) rmSync(path, { force: true });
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
  const free = takeFileLock(dir, 0);
  free?.close();
  if (free) return { state: readHeartbeat(dir) ? 'dead' : 'stopped', heartbeat };
  return { state: Date.now() - heartbeat.at < SILENCE_MS ? 'running' : 'silent', heartbeat };
}

export function isRunning(dir: string): boolean {
  return ['running', 'silent'].includes(livenessOf(dir).state);
}
