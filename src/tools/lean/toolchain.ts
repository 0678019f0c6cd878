import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { BadInput } from '../../errors.ts';
import { bareEnvironment } from '../../system/child-environment.ts';
import { readText } from '../../system/files.ts';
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

async function askLean(flag: string, cwd: string): Promise<string> {
  const result = await execa('lean', [flag], {
    ...bareEnvironment(),
    cwd,
    stdin: 'ignore',
    reject: false,
    timeout: 60_000,
  });
  if (result.code === 'ENOENT') throw new BadInput(`Lean is not installed. ${HOW_TO_GET}`);
  if (result.failed) {
    const cause = (result.stderr.trim() || String(result.shortMessage)).replace(/\s+/g, ' ').slice(0, 300);
    throw new BadInput(`\`lean ${flag}\` failed in ${cwd} (${cause}). ${HOW_TO_GET}`);
  }
  return result.stdout.trim();
}

/** elan chooses a toolchain by the folder that it runs in. */
async function toolchainIn(cwd: string, wanted: string): Promise<Toolchain> {
  const key = JSON.stringify([process.env.PATH, cwd, wanted]);
  const earlier = known.get(key);
  if (earlier && earlier.identity === identityOf(earlier.prefix)) return earlier;
  const printed = await askLean('--print-prefix', cwd);
  const version = /^Lean \(version ([^\s,)]+)/.exec(await askLean('--version', cwd))?.[1];
  if (!version || !existsSync(join(printed, 'lib/lean/Init.olean')))
    throw new BadInput(`The \`lean\` on PATH is not a complete Lean 4. ${HOW_TO_GET}`);
  const prefix = realpathSync(printed);
  const toolchain = { prefix, version, identity: identityOf(prefix) };
  known.set(key, toolchain);
  return toolchain;
}

async function leanFor(project: string | undefined): Promise<Lean> {
  // Not the current folder: a `lean-toolchain` beside someone's proof must not choose what checks it.
  if (project === undefined) return { ...(await toolchainIn('/', '')), libraries: [] };
  const libraries = projectLibraries(project);
  const file = join(project, 'lean-toolchain');
  const wanted = existsSync(file) ? readText(file).trim() : '';
  const toolchain = await toolchainIn(project, wanted);
  const version = /(?:^|:)v?(4\.\d+\.\d+(?:-rc\d+)?)$/.exec(wanted)?.[1];
  if (version && version !== toolchain.version)
    throw new BadInput(
      `${project} needs Lean ${version}, but the \`lean\` on PATH is ${toolchain.version}. Put elan's \`lean\` first on PATH, or rebuild the project.`,
    );
  return { ...toolchain, libraries };
}

export async function findLean(
  settings: Pick<LeanSettings, 'project'> = {},
): Promise<{ lean: Lean; problem?: undefined } | { lean?: undefined; problem: string }> {
  try {
    return { lean: await leanFor(settings.project === undefined ? undefined : resolve(settings.project)) };
  } catch (error) {
    if (error instanceof BadInput) return { problem: error.message };
    throw error;
  }
}
