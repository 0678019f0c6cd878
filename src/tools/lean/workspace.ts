import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { bareEnvironment } from '../../system/child-environment.ts';
import { writeAtomically } from '../../system/files.ts';
import { sha256, shortHash } from '../../text/hash.ts';
import { plain } from '../../text/terminal.ts';
import type { Runner, SandboxJob, SandboxResult } from '../sandbox/index.ts';
import { type LeanSettings, leanSettings } from './settings.ts';
import { findLean, type Lean, LeanUnavailable } from './toolchain.ts';

export interface LeanOptions {
  runner: Runner;
  settings?: LeanSettings;
  /** A folder that the runner's machine sees at the same path. The default is the temporary folder. */
  scratchDir?: string;
  /**
   * For a runner whose jobs outlive Belay. A call aborted with the reason `shutdown` keeps its folders, and the next
   * call with this key and `scratchDir` takes up its runs.
   */
  key?: string;
  /** Aborting it stops Lean, and the call throws the signal's reason. */
  signal?: AbortSignal;
  /** One line at a time, safe to show in a terminal. */
  onProgress?: (line: string) => void;
}

const MAX_OUTPUT_BYTES = 4_000_000;
export const MAX_COMPILED_BYTES = 256_000_000;
export const THREADS = 4;
// Lean's own thread stacks are 1 GB each, so runaway recursion would end at the memory limit, with no message.
export const STACK_KB = 128 * 1024;

interface Job extends Pick<SandboxJob, 'argv' | 'env' | 'readOnly' | 'workDir'> {
  limits?: Partial<SandboxJob['limits']>;
  onOutput?: (chunk: string) => void;
}

/** The scratch folders and sandboxed runs of one call. */
export class Workspace {
  readonly lean: Lean;
  readonly settings: LeanSettings;
  readonly #root: string;
  readonly #options: LeanOptions;

  constructor(lean: Lean, settings: LeanSettings, root: string, options: LeanOptions) {
    this.lean = lean;
    this.settings = settings;
    this.#root = root;
    this.#options = options;
  }

  progress(line: string): void {
    this.#options.onProgress?.(plain(line).replaceAll('\n', ' '));
  }

  /** Named by its content, so that a resumed call asks for the very same runs, and no run finds what another left. */
  folder(files: Record<string, string | Uint8Array>): string {
    const entries = Object.entries(files);
    const folder = join(this.#root, shortHash(JSON.stringify(entries.map(([name, bytes]) => [name, sha256(bytes)]))));
    for (const [name, bytes] of entries)
      if (!existsSync(join(folder, name))) writeAtomically(join(folder, name), bytes);
    return folder;
  }

  program(name: 'lean' | 'leanc'): string {
    return join(this.lean.prefix, 'bin', name);
  }

  async run({ onOutput, ...job }: Job): Promise<SandboxResult> {
    const { runner, signal, key } = this.#options;
    const { prefix, libraries } = this.lean;
    const result = await runner(
      {
        ...job,
        env: {
          PATH: `${prefix}/bin:/usr/bin:/bin`,
          LEAN_SYSROOT: prefix,
          LEAN_NUM_THREADS: String(THREADS),
          LEAN_STACK_SIZE_KB: String(STACK_KB),
          ...job.env,
        },
        // No more than Lean needs: whatever a proof can read, it can print to a model.
        readOnly: [join(prefix, 'bin'), join(prefix, 'lib'), ...libraries, ...(job.readOnly ?? [])],
        limits: {
          wallSeconds: this.settings.seconds,
          cpus: THREADS,
          memoryMb: this.settings.memory_mb,
          outputBytes: MAX_OUTPUT_BYTES,
          fileBytes: MAX_COMPILED_BYTES,
          ...job.limits,
        },
      },
      { key, signal, onOutput },
    );
    signal?.throwIfAborted();
    if (result.ending === 'cancelled') throw new LeanUnavailable('The run of Lean was cancelled; try again.');
    if (result.ending === 'unavailable')
      throw new LeanUnavailable(`Lean was not run, because the sandbox does not work: ${lastWords(result)}`);
    return result;
  }

  /** Why a run that hit a limit ended, to follow the name of what ran. */
  limitReached(result: SandboxResult): string | undefined {
    if (result.ending === 'timeout')
      return `did not finish in ${this.settings.seconds} seconds. Split or simplify the slow step, or raise \`seconds\` under [lean].`;
    if (result.ending === 'output-limit')
      return `printed more than ${MAX_OUTPUT_BYTES / 1e6} MB. Remove its tracing and \`#eval\` commands.`;
    if (result.exitCode === 137 && result.stderr.includes('MB of memory'))
      return `used more than ${this.settings.memory_mb} MB of memory. Simplify the step, or raise \`memory_mb\` under [lean].`;
    return undefined;
  }
}

export function lastWords(result: SandboxResult): string {
  const said = plain((result.stderr.trim() || result.stdout.trim()).slice(-400)).replace(/\s+/g, ' ');
  return said || `exit status ${result.exitCode}`;
}

async function remove(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true });
  } catch {
    // A proof can lock its folders, or nest them deeper than a path can name.
    await execa('chmod', ['-R', 'u+rwx', folder], { ...bareEnvironment(), reject: false });
    await execa('rm', ['-rf', folder], { ...bareEnvironment(), reject: false });
  }
}

function prefixOf(key: string): string {
  return `belay-lean-${shortHash(key)}-`;
}

/** The random ending makes the runs new once the folder is gone, so that no kept result outlives its files. */
function rootFor({ scratchDir = tmpdir(), key }: LeanOptions): string {
  mkdirSync(scratchDir, { recursive: true });
  const parent = realpathSync(scratchDir);
  const prefix = prefixOf(key ?? '');
  const earlier = key === undefined ? undefined : readdirSync(parent).find((name) => name.startsWith(prefix));
  return earlier ? join(parent, earlier) : mkdtempSync(join(parent, prefix));
}

/** Removes what stopped calls left in a scratch folder of Belay's own, except for those that will be resumed. */
export async function clearScratch(scratchDir: string, resumedKeys: string[]): Promise<void> {
  const prefixes = resumedKeys.map(prefixOf);
  for (const name of existsSync(scratchDir) ? readdirSync(scratchDir) : [])
    if (!prefixes.some((prefix) => name.startsWith(prefix))) await remove(join(scratchDir, name));
}

export async function inWorkspace<T>(options: LeanOptions, work: (workspace: Workspace) => Promise<T>): Promise<T> {
  options.signal?.throwIfAborted();
  const settings = options.settings ?? leanSettings.parse({});
  const { lean, problem } = await findLean(settings, options);
  if (!lean) throw new LeanUnavailable(problem);
  const root = rootFor(options);
  try {
    return await work(new Workspace(lean, settings, root, options));
  } finally {
    if (options.key === undefined || options.signal?.reason !== 'shutdown') await remove(root);
  }
}
