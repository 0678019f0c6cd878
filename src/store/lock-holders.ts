import { readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { runPath } from './layout.ts';
import { livenessOf } from './lock.ts';

/** A process may end at any moment, or be another user's, and only Linux has /proc. */
function ifVisible<Value>(look: () => Value[]): Value[] {
  try {
    return look();
  } catch {
    return [];
  }
}

function openFilesOf(pid: string): string[] {
  const folder = `/proc/${pid}/fd`;
  return ifVisible(() => readdirSync(folder)).flatMap((fd) => ifVisible(() => [readlinkSync(`${folder}/${fd}`)]));
}

/**
 * The processes of this machine, of any version, that run the campaign in `dir`, also if its lock has been deleted.
 * A process id alone is never believed, since it may have passed to another program.
 */
export function orchestratorsOf(dir: string): number[] {
  return ifVisible(() => {
    const lock = runPath(realpathSync(dir), 'lock');
    const beating = String(livenessOf(dir).heartbeat?.pid);
    const holds = (pid: string): boolean =>
      openFilesOf(pid).some((path) => path === `${lock} (deleted)` || (path === lock && pid === beating));
    return readdirSync('/proc')
      .filter((pid) => /^\d+$/.test(pid) && Number(pid) !== process.pid && holds(pid))
      .map(Number);
  });
}
