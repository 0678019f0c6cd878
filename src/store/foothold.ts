import { closeSync, openSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { inodeOf } from '../system/files.ts';
import { DATABASE_FILE, runPath } from './layout.ts';
import type { Lock } from './lock.ts';
import { FORMAT_VERSION } from './store.ts';
import type { Writer } from './writer.ts';

export interface Loss {
  /** For the person: what happened, and how to go on. */
  reason: string;
  /** Whether what is written now still reaches the campaign's log. */
  canRecord: boolean;
  /** Where the folder now is, if the log and the lock went with it. */
  movedTo?: string;
}

/** Tells a writer whether the campaign is still where, and what, it was when the lock was taken. */
export class Foothold {
  /** The folder, and never a file of SQLite's: closing one of those would drop this process's locks on it. */
  private readonly folder: number;
  private readonly lockInode: string | undefined;
  private readonly logInodes: string;

  constructor(
    private readonly writer: Writer,
    private readonly lock: Lock,
  ) {
    this.folder = openSync(writer.dir, 'r');
    this.lockInode = inodeOf(runPath(writer.dir, 'lock'));
    this.logInodes = this.logInodesIn(writer.dir);
  }

  loss(): Loss | undefined {
    const { dir, db } = this.writer;
    if (this.logInodesIn(dir) !== this.logInodes) return this.lossOfLog();
    if (this.writer.hasOtherTables() || (db.pragma('user_version', { simple: true }) as number) > FORMAT_VERSION)
      return { reason: `another version of Belay has changed ${dir}; start it again with that one`, canRecord: false };
    if (this.lock.isInPlace()) return undefined;
    return { reason: `${runPath(dir)} was deleted, and the lock with it; go on with \`belay start\``, canRecord: true };
  }

  close(): void {
    closeSync(this.folder);
  }

  private get hasWal(): boolean {
    return this.writer.db.pragma('journal_mode', { simple: true }) === 'wal';
  }

  private logInodesIn(dir: string): string {
    return (this.hasWal ? ['', '-wal'] : ['']).map((ending) => inodeOf(join(dir, DATABASE_FILE + ending))).join();
  }

  private lossOfLog(): Loss {
    const { dir } = this.writer;
    // WAL is used only on Linux, and writes through open files. A rollback journal would be made at the old path.
    const place = this.hasWal && inodeOf('/proc/self') ? readlinkSync(`/proc/self/fd/${this.folder}`) : undefined;
    if (!place || this.logInodesIn(place) !== this.logInodes)
      return { reason: `the log in ${dir} was moved, deleted or replaced`, canRecord: false };
    const movedTo = inodeOf(runPath(place, 'lock')) === this.lockInode ? place : undefined;
    return { reason: `its folder was moved; go on with \`belay start ${place}\``, canRecord: true, movedTo };
  }
}
