import { realpathSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { DEFAULT_FILE_BYTES, environmentOf, type SandboxJob } from './job.ts';

// Not all of /System, which also leads to the user's files through /System/Volumes/Data.
const SYSTEM = [
  '/bin',
  '/usr/bin',
  '/usr/lib',
  '/usr/share',
  '/System/Library',
  '/System/Volumes/Preboot/Cryptexes',
  '/private/var/db/dyld',
  '/private/var/select',
  '/opt/homebrew/Cellar',
  '/usr/local/Cellar',
];

/** Folders arrive as parameters, so that no folder's name can be read as a rule. */
export function seatbeltProfile(readOnlyCount: number): string {
  const given = Array.from({ length: readOnlyCount }, (_, index) => `(subpath (param "READ${index}"))`);
  const visible = [...SYSTEM.map((path) => `(subpath "${path}")`), '(subpath (param "WORK"))', ...given];
  return [
    '(version 1)',
    '(deny default)',
    '(allow process-fork)',
    // Python's multiprocessing locks with these.
    '(allow ipc-posix-sem)',
    '(allow signal process-info* (target same-sandbox))',
    '(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os")' +
      ' (sysctl-name "kern.version" "kern.hostname" "kern.argmax" "kern.usrstack64" "kern.maxfilesperproc"))',
    '(allow file-read-metadata (vnode-type DIRECTORY) (vnode-type SYMLINK))',
    `(allow file-read* file-map-executable process-exec ${visible.join(' ')})`,
    '(allow file-read* (literal "/") (literal "/dev/null") (literal "/dev/random") (literal "/dev/urandom"))',
    '(allow file-write* (subpath (param "WORK")) (literal "/dev/null"))',
  ].join('\n');
}

/** Like bubblewrap, it writes to descriptor 3 to show that the sandbox was set up. */
export function seatbeltCommand(job: SandboxJob & { workDir: string }): string[] {
  const { wallSeconds, fileBytes = DEFAULT_FILE_BYTES } = job.limits;
  // The profile is matched against paths with their links resolved.
  const work = realpathSync(job.workDir);
  const readOnly = (job.readOnly ?? []).map((path) => realpathSync(path));
  // A folder inside the writable one stays read-only, since the last rule that matches wins.
  const locks = readOnly.flatMap((path, index) =>
    path.startsWith(`${work}/`) ? [`(deny file-write* (subpath (param "READ${index}")))`] : [],
  );
  // The processor limit ends a job that outlives a killed Belay.
  const cpuSeconds = Math.ceil(wallSeconds * availableParallelism());
  const limits = `ulimit -c 0 && ulimit -t ${cpuSeconds} && ulimit -f ${Math.ceil(fileBytes / 1024)}`;
  return [
    ['/usr/bin/sandbox-exec', '-p', [seatbeltProfile(readOnly.length), ...locks].join('\n'), '-D', `WORK=${work}`],
    readOnly.flatMap((path, index) => ['-D', `READ${index}=${path}`]),
    // With a socket for its input, bash would otherwise read ~/.bashrc.
    ['/bin/bash', '--norc', '-c', `cd "$0" && ${limits} && echo started >&3 && exec /usr/bin/env -i "$@" 3>&-`, work],
    Object.entries(environmentOf(job, work)).map(([name, value]) => `${name}=${value}`),
    job.argv,
  ].flat();
}
