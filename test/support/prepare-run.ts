import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const MEMORY = '/dev/shm';
const ROOM_BYTES = 2e9;

/** In a container it is often tiny, and runs no programs. */
function memoryServes() {
  if (!existsSync(MEMORY)) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  if (bavail * bsize < ROOM_BYTES) return false;
  const probe = join(MEMORY, `belay-probe-${process.pid}`);
  try {
    writeFileSync(probe, '#!/bin/sh\n', { mode: 0o700, flag: 'wx' });
    return spawnSync(probe).status === 0;
  } catch {
    return false;
  } finally {
    rmSync(probe, { force: true });
  }
}

/** Runs once, before any worker starts. */
export default function prepareRun() {
  // A campaign waits for the disk at every event, so scratch folders lie in memory where they can.
  const folder = mkdtempSync(join(memoryServes() ? MEMORY : tmpdir(), 'belay-'));
  process.env.TMPDIR = folder;
  // Builds the bundle, which each worker would otherwise do at its first command.
  execFileSync(process.execPath, [fileURLToPath(new URL('../../bin/belay', import.meta.url)), '--help']);
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
