import { isAbsolute } from 'node:path';

export interface SandboxJob {
  argv: string[];
  stdin?: string;
  env?: Record<string, string>;
  /** Host folders, visible at the same path. */
  readOnly?: string[];
  /** The one writable host folder, and the current folder. Without it the job gets a small temporary one. */
  workDir?: string;
  /** `cpus` is what Slurm is asked for; nothing enforces it on this machine. */
  limits: { wallSeconds: number; cpus?: number; memoryMb?: number; outputBytes: number; fileBytes?: number };
}

export interface SandboxResult {
  ending: 'exited' | 'timeout' | 'output-limit' | 'cancelled' | 'unavailable';
  /** Null unless the job exited. A signal counts as 128 plus its number. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  elapsedMs: number;
}

export interface RunOptions {
  /** Names the job across restarts, for a runner whose jobs outlive Belay. */
  key?: string;
  signal?: AbortSignal;
  onOutput?: (chunk: string) => void;
}

export type Runner = (job: SandboxJob, options?: RunOptions) => Promise<SandboxResult>;

export const SCRATCH_BYTES = 64 * 2 ** 20;
export const DEFAULT_FILE_BYTES = 2 ** 30;
/** Threads count too, and Lean starts one or more for each core. */
export const MAX_TASKS = 1024;

export function notRun(ending: 'cancelled' | 'unavailable', reason = ''): SandboxResult {
  return { ending, exitCode: null, stdout: '', stderr: reason, elapsedMs: 0 };
}

export function environmentOf(job: SandboxJob, scratch: string): Record<string, string> {
  return { PATH: '/usr/bin:/bin', HOME: scratch, TMPDIR: scratch, LANG: 'C.UTF-8', ...job.env };
}

const MAX_WALL_SECONDS = 14 * 86_400;

/** Why no runner should start this job. */
export function jobProblem(job: SandboxJob): string | undefined {
  const folders = [...(job.readOnly ?? []), ...(job.workDir === undefined ? [] : [job.workDir])];
  const relative = folders.find((path) => !isAbsolute(path));
  if (relative !== undefined) return `The folder "${relative}" must be given by its absolute path.`;
  if (job.argv.length === 0) return 'The job names no program.';
  if ([...job.argv, ...folders, ...Object.entries(job.env ?? {}).flat()].some((text) => text.includes('\0')))
    return 'An argument, folder or variable of the job holds a NUL character.';
  const { wallSeconds, ...sizes } = job.limits;
  if (!(wallSeconds > 0 && wallSeconds <= MAX_WALL_SECONDS))
    return 'The time limit must be above 0 and within 14 days.';
  if (Object.values(sizes).some((size) => size !== undefined && !(Number.isSafeInteger(size) && size > 0)))
    return 'Limits on CPUs, memory, output and files must be positive whole numbers.';
  return undefined;
}

/** For a job that the guard killed; `reason` is what the guard printed. */
export function stoppedByGuard(result: SandboxResult, reason: string): SandboxResult {
  return { ...result, ending: 'exited', exitCode: 137, stderr: `${result.stderr}\nStopped: ${reason.trim()}\n` };
}

export function setupFailure(complaint: string): string {
  return `The sandbox did not start (${complaint.trim().replaceAll('\n', '; ')}). ${adviceOn(complaint)}`;
}

function adviceOn(complaint: string): string {
  if (/not on PATH/.test(complaint))
    return 'Install bubblewrap 0.8 or later (`apt install bubblewrap`, or `conda install -c conda-forge bubblewrap`).';
  if (/Unknown option/.test(complaint))
    return "This bubblewrap is older than 0.8, as Ubuntu 22.04's is. Run `conda install -c conda-forge bubblewrap`, and put that `bwrap` first on PATH.";
  if (/uid map|RTM_NEW/.test(complaint))
    return 'On Ubuntu 24.04, run `sudo apt install apparmor-profiles`, `sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/` and `sudo systemctl reload apparmor`. Elsewhere, ask the administrator to allow unprivileged user namespaces for bwrap.';
  if (/namespace|mount proc/.test(complaint))
    return 'Ask the administrator to allow unprivileged user namespaces for bwrap; see docs/sandbox.md.';
  return 'See docs/sandbox.md for what the sandbox needs.';
}
