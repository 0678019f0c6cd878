import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { DATABASE_FILE, SETTINGS_FILE } from '../store/layout.ts';

export const CHECKPOINTS_FOLDER = 'checkpoints';
export const MANIFEST = 'MANIFEST.json';
export const ARCHIVE_FORMAT = 1;
export const ARCHIVE_LIMITS = { entries: 200_000, bytes: 50e9 };

export interface Manifest {
  format: number;
  campaign: string;
  madeAt: string;
  emergency: boolean;
  lastEvent: number;
  /** SHA-256, by path. */
  files: Record<string, string>;
}

/** The folders of an archive, and where each lies in a campaign. */
export const FOLDERS = { lean: 'lean', material: 'material', relay: 'relay', queue: '.run/queue', spool: '.run/spool' };

/** For a reader. A restored campaign makes its own from the log. */
export const NOTES = ['LEDGER.md', 'SESSION-ENTRY.md', 'RESUME.md', 'UNRECORDED.md', 'AUDIT.json'] as const;

/** Whether a checkpoint may hold a file of this name. No part is hidden, empty or a way out of its folder. */
export function belongsInArchive(path: string): boolean {
  const [first = '', ...rest] = path.split('/');
  if (rest.length === 0) return [MANIFEST, DATABASE_FILE, SETTINGS_FILE, ...NOTES].includes(first);
  if (first === 'queue' && !path.endsWith('.json')) return false;
  return Object.hasOwn(FOLDERS, first) && rest.every((part) => /^[^.\\\p{Cc}][^\\\p{Cc}]*$/u.test(part));
}

export async function hashOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex');
}
