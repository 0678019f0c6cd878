import { accessSync, constants, statfsSync } from 'node:fs';
import { BadInput, codeOf, Waiting } from '../errors.ts';

/** Room for the replies in flight and for saying why we stopped. */
const SPARE_BYTES = 4_000_000;

export const DISK_FULL = 'The disk is full, so nothing more is being bought. Free some space, and Belay goes on.';

export function hasRoom(dir: string): boolean {
  const { bavail, bsize, blocks } = statfsSync(dir);
  // Some file systems report no size at all.
  return blocks === 0 || bavail * bsize >= Math.min(SPARE_BYTES, (blocks * bsize) / 10);
}

/** SQLite reports a spent quota as a failed write. */
export function isDiskFull(error: unknown): boolean {
  return /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_(WRITE|FSYNC|SHMSIZE))$/.test(codeOf(error) ?? '');
}

export function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function requireWritable(dir: string): void {
  if (!isWritable(dir))
    throw new BadInput(
      `${dir} is read-only. It can be looked at, audited and exported; to change it, copy it elsewhere.`,
    );
}

/** The same error, but for a full disk, which is put in the person's terms. */
export function explained(error: unknown): unknown {
  if (!isDiskFull(error)) return error;
  return new Waiting(
    `The disk is full, so this was not done. Free some space and try again; \`belay stop\` needs none.`,
  );
}
