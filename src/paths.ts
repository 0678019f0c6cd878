import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that holds `bin/`, `src/` and `prompts/`. The bundler fills in the variable, since a bundle lives elsewhere. */
export const packageRoot: string = process.env.BELAY_ROOT ?? fileURLToPath(new URL('..', import.meta.url));

/** What belongs to this user and never travels with a campaign. */
export function userStateDir(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'belay');
}

export function userCacheDir(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'belay');
}
