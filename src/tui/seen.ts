import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { userStateDir } from '../paths.ts';
import { writeAtomically } from '../system/files.ts';
import { shortHash } from '../text/hash.ts';

/** Where the campaign stood when this user last pressed a key in it. */
export interface Seen {
  seq: number;
  spentUsd: number;
  at: number;
}

function seenPath(uuid: string): string {
  return join(userStateDir(), 'seen', `${shortHash(uuid)}.json`);
}

export function readSeen(uuid: string): Seen | undefined {
  try {
    return JSON.parse(readFileSync(seenPath(uuid), 'utf8'));
  } catch {
    return undefined;
  }
}

export function saveSeen(uuid: string, seen: Seen): void {
  try {
    writeAtomically(seenPath(uuid), JSON.stringify(seen));
  } catch {
    // A full or read-only home costs only the marks on what is new.
  }
}
