import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const sharedData = fileURLToPath(new URL('../../../shared/data', import.meta.url));

/** For `describe.skipIf`: the data folder is not part of the project. */
export const lacksSharedData = !existsSync(sharedData);

/** For `describe.skipIf`. In CI a missing program fails the run instead. */
export function lacks(...programs: string[]) {
  const missing = programs.filter((name) => spawnSync('sh', ['-c', 'command -v "$0"', name]).status !== 0);
  if (missing.length > 0 && process.env.CI) throw new Error(`CI needs ${missing.join(', ')} on PATH`);
  return missing.length > 0;
}
