import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';

export interface Python {
  executable: string;
  /** What the sandbox must show. */
  mounts: string[];
  /** The folders that hold sympy and mpmath. */
  importPath: string[];
  /** Host paths that tracebacks would give away. */
  roots: string[];
}

// The first line keeps a file in the current folder from being imported outside the sandbox.
const PROBE = `import sys; sys.path[:] = [p for p in sys.path if p]
import importlib.util, json, os
packages = [os.path.dirname(importlib.util.find_spec(name).origin) for name in ('sympy', 'mpmath')]
print(json.dumps({'executable': sys.executable, 'prefixes': [sys.prefix, sys.base_prefix], 'packages': packages}))`;

const probeReply = z.object({ executable: z.string(), prefixes: z.array(z.string()), packages: z.array(z.string()) });

// A prefix can hold much else: ~/.local has the user's data, and `python -m venv .` makes a project into one.
const PREFIX_PARTS = ['lib', 'lib64', 'pyvenv.cfg', 'Python', 'Python3', 'Resources'];

const found = new Map<string, Python>();

/** The named interpreter, or else the first on PATH that has sympy. */
export async function findPython(named: string | undefined): Promise<Python | undefined> {
  const question = JSON.stringify([named, process.env.PATH, homedir()]);
  const known = found.get(question);
  if (known?.mounts.every((path) => existsSync(path))) return known;
  for (const candidate of named ? [named.replace(/^~(?=\/)/, homedir())] : interpretersOnPath()) {
    const python = await probe(candidate).catch(() => undefined);
    if (!python) continue;
    found.set(question, python);
    return python;
  }
  return undefined;
}

function interpretersOnPath(): string[] {
  const folders = new Set([...(process.env.PATH ?? '').split(delimiter), '/usr/bin'].filter(isAbsolute));
  return [...folders].map((folder) => join(folder, 'python3')).filter((path) => existsSync(path));
}

function holds(folder: string, path: string): boolean {
  return !/^\.\.(\/|$)/.test(relative(folder, path));
}

async function probe(candidate: string): Promise<Python | undefined> {
  const { PATH, HOME, PYENV_VERSION } = process.env;
  const { stdout } = await execa(candidate, ['-c', PROBE], {
    env: { PATH, HOME, PYENV_VERSION },
    extendEnv: false,
    stdin: 'ignore',
    timeout: 30_000,
  });
  const reply = probeReply.parse(JSON.parse(stdout));
  // Links are resolved here because the folders that they pass through are not in the sandbox.
  const executable = realpathSync(reply.executable);
  const prefixes = [...new Set(reply.prefixes.flatMap((prefix) => [prefix, realpathSync(prefix)]))];
  const parts = prefixes
    .flatMap((prefix) => PREFIX_PARTS.map((part) => join(prefix, part)))
    .filter((path) => existsSync(path));
  const packages = reply.packages.map((path) => realpathSync(path));
  const wanted = [...new Set([executable, ...parts, ...packages])];
  const mounts = wanted.filter((path) => !wanted.some((other) => other !== path && holds(other, path)));
  const home = existsSync(homedir()) ? realpathSync(homedir()) : homedir();
  if (mounts.some((path) => holds(realpathSync(path), home))) return undefined;
  const importPath = [...new Set(packages.map(dirname))];
  return {
    executable,
    // Linux's sandbox shows /usr already, and cannot mount over the links in it.
    mounts: mounts.filter((path) => process.platform !== 'linux' || !holds('/usr', path)),
    importPath,
    roots: [...importPath, ...prefixes, dirname(executable)],
  };
}
