import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';

export interface Python {
  executable: string;
  /** What the sandbox must show. */
  mounts: string[];
  /** Those of `PACKAGES` that it has. */
  packages: string[];
  /** The folders that hold them. */
  importPath: string[];
  /** Host paths that tracebacks would give away. */
  roots: string[];
}

/** What a model is told of, where it is installed. */
const PACKAGES = ['sympy', 'mpmath', 'numpy', 'scipy', 'networkx', 'gmpy2', 'flint', 'cypari2', 'pysat', 'z3'];

// The first line keeps a file in the current folder from being imported outside the sandbox.
const PROBE = `import sys; sys.path[:] = [p for p in sys.path if p]
import importlib.util, json
specs = [importlib.util.find_spec(name) for name in ${JSON.stringify(PACKAGES)}]
packages = {s.name: s.submodule_search_locations[0] for s in specs if s and s.origin and s.submodule_search_locations}
print(json.dumps({'executable': sys.executable, 'prefixes': [sys.prefix, sys.base_prefix], 'packages': packages}))`;

const probeReply = z.object({
  executable: z.string(),
  prefixes: z.array(z.string()),
  packages: z.record(z.string(), z.string()),
});

// A prefix can hold much else: ~/.local has the user's data, and `python -m venv .` makes a project into one.
const PREFIX_PARTS = ['lib', 'lib64', 'pyvenv.cfg', 'Python', 'Python3', 'Resources'];

const found = new Map<string, Python>();

/** The named interpreter, or else the first on PATH that has sympy, or else the first on PATH. */
export async function findPython(named: string | undefined): Promise<Python | undefined> {
  const question = JSON.stringify([named, process.env.PATH, homedir()]);
  const known = found.get(question);
  if (known?.mounts.every((path) => existsSync(path))) return known;
  let chosen: Python | undefined;
  for (const candidate of named ? [named.replace(/^~(?=\/)/, homedir())] : onPath('python3')) {
    const python = await probe(candidate).catch(() => undefined);
    const hasSympy = python?.packages.includes('sympy');
    if (hasSympy || !chosen) chosen = python;
    if (hasSympy) break;
  }
  if (chosen) found.set(question, chosen);
  return chosen;
}

export function onPath(program: string): string[] {
  const folders = new Set([...(process.env.PATH ?? '').split(delimiter), '/usr/bin'].filter(isAbsolute));
  return [...folders].map((folder) => join(folder, program)).filter((path) => existsSync(path));
}

export function holds(folder: string, path: string): boolean {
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
  const packages = Object.values(reply.packages).map((path) => realpathSync(path));
  // A wheel keeps its compiled libraries beside the package.
  const libraries = packages.map((path) => `${path}.libs`).filter((path) => existsSync(path));
  const wanted = [...new Set([executable, ...parts, ...packages, ...libraries])];
  const mounts = wanted.filter((path) => !wanted.some((other) => other !== path && holds(other, path)));
  const home = existsSync(homedir()) ? realpathSync(homedir()) : homedir();
  if (mounts.some((path) => holds(realpathSync(path), home))) return undefined;
  const importPath = [...new Set(packages.map(dirname))];
  return {
    executable,
    // Linux's sandbox shows /usr already, and cannot mount over the links in it.
    mounts: mounts.filter((path) => process.platform !== 'linux' || !holds('/usr', path)),
    packages: Object.keys(reply.packages),
    importPath,
    roots: [...importPath, ...prefixes, dirname(executable)],
  };
}
