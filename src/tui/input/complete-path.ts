import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { withHome } from '../../system/files.ts';

function namesIn(folder: string, start: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => name.startsWith(start) && (start !== '' || !name.startsWith('.')))
      .map((name) => (statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory() ? `${name}/` : name))
      .sort();
  } catch {
    // As in a shell, a folder that cannot be read has nothing to offer.
    return [];
  }
}

/** A path, taken as far as the names that fit it agree, and those names. */
export function completePath(typed: string): { path: string; names: string[] } {
  const folder = typed.slice(0, typed.lastIndexOf('/') + 1);
  const names = namesIn(withHome(folder) || '.', typed.slice(folder.length));
  if (names.length === 0) return { path: typed, names };
  const [first, last] = [[...(names[0] ?? '')], [...(names.at(-1) ?? '')]];
  const differs = first.findIndex((letter, index) => letter !== last[index]);
  return { path: folder + (differs < 0 ? first : first.slice(0, differs)).join(''), names };
}
