import { basename, delimiter } from 'node:path';
import type { Runner } from './job.ts';

/** Not every sandbox can mount a folder elsewhere, so the job reaches it by a link in its current folder. */
const LINK_AND_RUN = 'ln -s "$0" . && exec "$@"';

/** A runner whose jobs can read a folder under its bare name, and import Python from it. Its place is kept out of their output. */
export function withMaterial(runner: Runner, folder: string | undefined): Runner {
  if (!folder) return runner;
  const name = basename(folder);
  return async (job, options) => {
    const result = await runner(
      {
        ...job,
        argv: ['/bin/sh', '-c', LINK_AND_RUN, folder, ...job.argv],
        env: { ...job.env, PYTHONPATH: [job.env?.PYTHONPATH, name].filter(Boolean).join(delimiter) },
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
