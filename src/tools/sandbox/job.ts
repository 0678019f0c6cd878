export interface SandboxJob {
  argv: string[];
  stdin?: string;
  env?: Record<string, string>;
  /** Host folders, visible at the same path. */
  readOnly?: string[];
  /** The one writable host folder, and the current folder. Without it the job gets a small temporary one. */
  workDir?: string;
  limits: { wallSeconds: number; memoryMb?: number; outputBytes: number; fileBytes?: number };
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
