import { DEFAULT_FILE_BYTES, environmentOf, MAX_TASKS, type SandboxJob, SCRATCH_BYTES } from './job.ts';

// The two entries under /etc are how Debian's programs find their libraries.
const SYSTEM = ['/usr', '/bin', '/lib', '/lib64', '/etc/ld.so.cache', '/etc/alternatives'];

// The job can read bubblewrap's own environment in /proc, so that must be empty too.
const LAUNCH = `bwrap=$(command -v bwrap) || { echo 'bwrap is not on PATH' >&2; exit 127; }
exec /usr/bin/env -i "$bwrap" "$@"`;

/** bubblewrap reports on descriptor 3, which the job cannot reach. */
export function bubblewrapCommand(job: SandboxJob): string[] {
  const { fileBytes = DEFAULT_FILE_BYTES } = job.limits;
  const mounts = (job.readOnly ?? []).map((path) => ({ flag: '--ro-bind', path }));
  if (job.workDir) mounts.unshift({ flag: '--bind', path: job.workDir });
  // A folder mounted later hides what was mounted inside it.
  mounts.sort((a, b) => a.path.length - b.path.length);
  return [
    ['/bin/sh', '-c', LAUNCH, 'sh'],
    ['--unshare-all', '--unshare-user', '--disable-userns', '--hostname', 'sandbox'],
    ['--die-with-parent', '--new-session', '--cap-drop', 'ALL', '--json-status-fd', '3'],
    SYSTEM.flatMap((path) => ['--ro-bind-try', path, path]),
    ['--proc', '/proc', '--dev', '/dev'],
    ['/tmp', '/dev/shm'].flatMap((path) => ['--size', String(SCRATCH_BYTES), '--tmpfs', path]),
    mounts.flatMap(({ flag, path }) => [flag, path, path]),
    ['/proc', '/dev', '/'].flatMap((path) => ['--remount-ro', path]),
    ['--chdir', job.workDir ?? '/tmp', '--clearenv'],
    Object.entries(environmentOf(job, '/tmp')).flatMap(([name, value]) => ['--setenv', name, value]),
    ['--', '/usr/bin/prlimit', '--core=0', `--nproc=${MAX_TASKS}`, `--fsize=${fileBytes}`],
    ['--', ...job.argv],
  ].flat();
}

/**
 * `child-pid` is the sandbox's first process, whose death ends all the others. `exit-code` is absent when the
 * sandbox could not be set up or was killed, so that neither passes for the job's own exit.
 */
export function reported(report: string, field: 'child-pid' | 'exit-code'): number | undefined {
  const match = new RegExp(`"${field}": *(\\d+)\\D`).exec(report);
  return match ? Number(match[1]) : undefined;
}
