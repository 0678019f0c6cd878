import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A file of the very version that is running. A build is laid out as a checkout is, and never changes. */
export function ownFile(path: string): string {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

/** Where Belay is installed, with SQLite and the demos. A reinstall replaces it at any time. */
export const packageRoot: string = process.env.BELAY_PACKAGE ?? ownFile('');

/** What belongs to this user and never travels with a campaign. */
export function userStateDir(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'belay');
}

export function userCacheDir(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'belay');
}
