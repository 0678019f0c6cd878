import { basename } from 'node:path';
import type { Runner } from './job.ts';

/** Not every sandbox can mount a folder elsewhere, so the job reaches it by a link in its current folder. */
const LINK_AND_RUN = 'ln -s "$0" . && exec "$@"';

/**
 * In place of the `-` by which Python reads its script. `PYTHONPATH` would put the folder before the standard library,
 * and a file such as numbers.py would then break every script.
 */
const importingFrom = (name: string): string[] => [
  '-c',
  `import os, sys; sys.path.append(os.path.abspath('${name}')); exec(compile(sys.stdin.read(), '<stdin>', 'exec'))`,
];

/** A runner whose Python jobs can read a folder under its bare name, and import from it. Its place is kept out of their output. */
export function withMaterial(runner: Runner, folder: string | undefined): Runner {
  if (!folder) return runner;
  const name = basename(folder);
  return async (job, options) => {
    const result = await runner(
      {
        ...job,
        argv: [
          '/bin/sh',
          '-c',
          LINK_AND_RUN,
          folder,
          ...job.argv.flatMap((word) => (word === '-' ? importingFrom(name) : word)),
        ],
        readOnly: [...(job.readOnly ?? []), folder],
      },
      options,
    );
    return {
      ...result,
      stdout: result.stdout.replaceAll(folder, name),
      stderr: result.stderr.replaceAll(folder, name),
    };
  };
}
