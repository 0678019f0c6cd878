import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { VERDICT_FILE } from '../orchestrator/mailbox.ts';
import { DATABASE_FILE, relayPath, runPath } from '../store/layout.ts';

// A series has too many members to watch, so it looks at their files from time to time, without opening a log.

/** Empty for a file that is missing or empty. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.size ? `${path} ${stats.size} ${stats.mtimeMs}` : '';
}

/** Changes whenever the campaign's log does. */
export function logStamp(dir: string): string {
  return ['', '-wal'].map((suffix) => stampOf(join(dir, DATABASE_FILE + suffix))).join();
}

/** A stamp for each file that the person has left for the campaign's orchestrator. */
export function mailStamps(dir: string, relayCalls: string[]): string[] {
  const filesIn = (folder: string, wanted: RegExp): string[] =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => wanted.test(name))
      .map((name) => join(folder, name));
  const paths = [
    ...relayCalls.map((id) => relayPath(dir, id, 'reply')),
    ...filesIn(join(dir, 'inbox'), /^[^.]/),
    ...filesIn(join(dir, 'intermediates'), VERDICT_FILE),
    ...filesIn(runPath(dir, 'queue'), /\.json$/),
  ];
  return paths.map(stampOf).filter(Boolean);
}
