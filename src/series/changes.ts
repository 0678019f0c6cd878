import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../errors.ts';
import { VERDICT_FILE } from '../orchestrator/mailbox.ts';
import { DATABASE_FILE, relayPath, runPath } from '../store/layout.ts';

// A series has too many members to watch, so it looks at their files from time to time, without opening a log.

/** What cannot be read has a stamp too, so that the member is opened, and says what is wrong with it. */
function faultStamp(path: string, error: unknown): string {
  return `${path} ${codeOf(error)}`;
}

/** Empty for a file that is missing or empty. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.size ? `${path} ${stats.size} ${stats.mtimeMs}` : '';
  } catch (error) {
    return faultStamp(path, error);
  }
}

function stampsIn(folder: string, wanted: RegExp): string[] {
  try {
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return names.filter((name) => wanted.test(name)).map((name) => stampOf(join(folder, name)));
  } catch (error) {
    return [faultStamp(folder, error)];
  }
}

/** Changes whenever the campaign's log does. */
export function logStamp(dir: string): string {
  return ['', '-wal'].map((suffix) => stampOf(join(dir, DATABASE_FILE + suffix))).join();
}

/** A stamp for each file that the person has left for the campaign's orchestrator. */
export function mailStamps(dir: string, relayCalls: string[]): string[] {
  return [
    ...relayCalls.map((id) => stampOf(relayPath(dir, id, 'reply'))),
    ...stampsIn(join(dir, 'inbox'), /^[^.]/),
    ...stampsIn(join(dir, 'intermediates'), VERDICT_FILE),
    ...stampsIn(runPath(dir, 'queue'), /\.json$/),
  ].filter(Boolean);
}
