import { existsSync, readFileSync, realpathSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { BadInput } from '../errors.ts';
import { userStateDir } from '../paths.ts';
import { sha256, shortHash } from '../text/hash.ts';
import { writeAtomically, writeIfPossible } from './files.ts';

/** Belay knows what it wrote by its hash, which is kept with the user, so that no file can claim it for itself. */
function markOf(content: string | Uint8Array): string {
  return join(userStateDir(), 'written', sha256(content));
}

/** Whether writing the content with this mark there would lose something that a person made. */
function holdsOthersWork(path: string, mark: string): boolean {
  if (!existsSync(path) || statSync(path).size === 0) return false;
  const found = markOf(readFileSync(path));
  return found !== mark && !existsSync(found);
}

/** For a file among the user's own. It replaces only what Belay wrote, and nobody has edited since. */
export function writeOutput(path: string, content: string | Uint8Array): void {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  const mark = markOf(bytes);
  if (holdsOthersWork(path, mark))
    throw new BadInput(`${path} exists, and is not as Belay wrote it; remove it, or write to another place.`);
  writeIfPossible(mark, '');
  writeAtomically(existsSync(path) ? realpathSync(path) : path, bytes);
}

/** For a name that the user did not choose, at the end of work that must not fail for it. Their file is kept beside it. */
export function writeResult(path: string, content: string): void {
  if (holdsOthersWork(path, markOf(content)))
    renameSync(path, path.replace(/(\.\w+)?$/, `.yours-${shortHash(readFileSync(path, 'latin1')).slice(0, 6)}$1`));
  writeOutput(path, content);
}
