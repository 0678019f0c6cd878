import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { holds, onPath } from './find-python.ts';

/** By command, how a model is told of it. */
export const PROGRAMS = {
  'g++': 'the C++ compiler `g++`',
  gp: 'PARI/GP (`gp -q`)',
  gap: 'GAP (`gap -q`)',
  sage: 'Sage (`sage -c`)',
};

export interface Program {
  name: keyof typeof PROGRAMS;
  folder: string;
  mounts: string[];
}

// Not all of a conda environment, whose settings may hold tokens.
const CONDA_PARTS = /^(bin|lib|libexec|include|share|\w+-conda-linux-gnu)$/;

/** Nothing for any other folder, such as ~/.local/bin, since the user's own files lie around it. */
function mountsFor(folder: string): string[] | undefined {
  if (holds('/usr', folder)) return [];
  const prefix = dirname(folder);
  if (!existsSync(join(prefix, 'conda-meta'))) return undefined;
  return readdirSync(prefix).flatMap((part) => (CONDA_PARTS.test(part) ? [join(prefix, part)] : []));
}

/** Each of `PROGRAMS` that the system, or a conda environment on PATH, provides. */
export function findPrograms(): Program[] {
  return (Object.keys(PROGRAMS) as Program['name'][]).flatMap((name) =>
    onPath(name)
      .map(dirname)
      .flatMap((folder) => {
        const mounts = mountsFor(folder);
        return mounts ? [{ name, folder, mounts }] : [];
      })
      .slice(0, 1),
  );
}
