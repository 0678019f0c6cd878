import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { BadInput } from '../../errors.ts';
import { bareEnvironment } from '../../system/child-environment.ts';
import { readText } from '../../system/files.ts';
import { oneLine } from '../../text/format.ts';
import { plain } from '../../text/terminal.ts';
import { projectLibraries } from './project.ts';
import type { LeanSettings } from './settings.ts';

/** Nothing was checked, because Lean, the project or the sandbox cannot be used. It says nothing about a proof. */
export class LeanUnavailable extends BadInput {}

interface Toolchain {
  /** The folder that holds the real `bin/lean`, past any proxy. */
  prefix: string;
  version: string;
  /** Tells one installation from another, even of the same version. */
  identity: string;
}

export interface Lean extends Toolchain {
  /** The Lake project's folders of compiled modules. */
  libraries: string[];
}

const HOW_TO_GET =
  'Install it with elan (https://lean-lang.org/install) or as `lean4` from conda-forge, and put `lean` on PATH.';

const known = new Map<string, Toolchain>();

function identityOf(prefix: string): string {
  const stats = statSync(join(prefix, 'bin/lean'), { throwIfNoEntry: false });
  return JSON.stringify([prefix, stats?.ino, stats?.size, stats?.ctimeMs]);
}

interface Looking {
  signal?: AbortSignal;
  onProgress?: (line: string) => void;
}

/** elan may first download a toolchain of some hundred megabytes, as when a new `stable` has come out. */
const DOWNLOAD_MS = 30 * 60_000;

async function askLean(program: string, flag: string, cwd: string, { signal, onProgress }: Looking): Promise<string> {
  const { env, extendEnv } = bareEnvironment();
  const proxies = Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name));
  const asking = execa(program, [flag], {
    env: { ...env, ...Object.fromEntries(proxies) },
    extendEnv,
    cwd,
    stdin: 'ignore',
    reject: false,
    timeout: DOWNLOAD_MS,
    cancelSignal: signal,
  });
  asking.stderr?.on('data', (bytes: Buffer) => onProgress?.(oneLine(plain(String(bytes)), 200)));
  const result = await asking;
  signal?.throwIfAborted();
  if (result.code === 'ENOENT') throw new BadInput(`Lean is not installed. ${HOW_TO_GET}`);
  if (result.failed) {
    const cause = (result.stderr.trim() || String(result.shortMessage)).replace(/\s+/g, ' ').slice(0, 300);
    throw new BadInput(`\`lean ${flag}\` failed in ${cwd} (${cause}). ${HOW_TO_GET}`);
  }
  return result.stdout.trim();
}

/** elan chooses a toolchain by the folder that it runs in. */
async function toolchainIn(cwd: string, wanted: string, looking: Looking): Promise<Toolchain> {
  const key = JSON.stringify([process.env.PATH, cwd, wanted]);
  const earlier = known.get(key);
  if (earlier && earlier.identity === identityOf(earlier.prefix)) return earlier;
  const printed = await askLean('lean', '--print-prefix', cwd, looking);
  const isComplete = existsSync(join(printed, 'lib/lean/Init.olean'));
  const said = isComplete ? await askLean(join(printed, 'bin/lean'), '--version', cwd, looking) : '';
  const version = /^Lean \(version ([^\s,)]+)/.exec(said)?.[1];
  if (!version) throw new BadInput(`The \`lean\` on PATH is not a complete Lean 4. ${HOW_TO_GET}`);
  const prefix = realpathSync(printed);
  const toolchain = { prefix, version, identity: identityOf(prefix) };
  known.set(key, toolchain);
  return toolchain;
}

async function leanFor(project: string | undefined, looking: Looking): Promise<Lean> {
  // Not the current folder: a `lean-toolchain` beside someone's proof must not choose what checks it.
  if (project === undefined) return { ...(await toolchainIn('/', '', looking)), libraries: [] };
  const libraries = projectLibraries(project);
  const file = join(project, 'lean-toolchain');
  const wanted = existsSync(file) ? readText(file).trim() : '';
  const toolchain = await toolchainIn(project, wanted, looking);
  const version = /(?:^|:)v?(4\.\d+\.\d+(?:-rc\d+)?)$/.exec(wanted)?.[1];
  if (version && version !== toolchain.version)
    throw new BadInput(
      `${project} needs Lean ${version}, but the \`lean\` on PATH is ${toolchain.version}. Put elan's \`lean\` first on PATH, or rebuild the project.`,
    );
  return { ...toolchain, libraries };
}

export async function findLean(
  settings: Pick<LeanSettings, 'project'> = {},
  looking: Looking = {},
): Promise<{ lean: Lean; problem?: undefined } | { lean?: undefined; problem: string }> {
  try {
    return { lean: await leanFor(settings.project === undefined ? undefined : resolve(settings.project), looking) };
  } catch (error) {
    if (error instanceof BadInput) return { problem: error.message };
    throw error;
  }
}
