import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { userCacheDir } from '../../paths.ts';
import { writeAtomically } from '../../system/files.ts';
import { sha256 } from '../../text/hash.ts';

const HASH_LENGTH = 64;

function pathOf(key: string[]): string {
  return join(userCacheDir(), 'lean', sha256(JSON.stringify(key)));
}

/** An entry starts with the hash of its content, so a damaged one counts as absent. */
export function readCached(key: string[]): Buffer | undefined {
  try {
    const entry = readFileSync(pathOf(key));
    const content = entry.subarray(HASH_LENGTH);
    return entry.toString('latin1', 0, HASH_LENGTH) === sha256(content) ? content : undefined;
  } catch {
    return undefined;
  }
}

export function writeCached(key: string[], content: Buffer): void {
  try {
    writeAtomically(pathOf(key), Buffer.concat([Buffer.from(sha256(content)), content]));
  } catch {
    // A full or read-only cache costs only time.
  }
}
