// Belay runs from a bundle, which starts in under half the time. It is rebuilt whenever the source has changed.
import { createRequire } from 'node:module';

// Importing a built-in module as an ES module loads all of its lazy parts, which `belay status` would pay for.
const require = createRequire(import.meta.url);
const {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} = require('node:fs');
const { basename, dirname, join } = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

const MONTH_MS = 30 * 86_400_000;

export const bundleOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  jsx: 'automatic',
  logLevel: 'error',
  external: ['esbuild', 'react-devtools-core'],
  define: {
    'process.env.NODE_ENV': '"production"',
    'process.env.BELAY_ROOT': JSON.stringify(root),
    'process.env.DEV': '""',
  },
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
};

/** FNV-1a over what says that a file has changed. Loading node:crypto would take longer than all of this. */
function sourceStamp() {
  let [low, high] = [0x811c9dc5, 0x1000193];
  const add = (text) => {
    for (let index = 0; index < text.length; index++) {
      low = Math.imul(low ^ text.charCodeAt(index), 0x1000193);
      high = Math.imul(high ^ low, 0x85ebca6b) ^ (high >>> 13);
    }
  };
  const visit = (path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path)) visit(`${path}/${name}`);
    else add(`${path}${stats?.ctimeMs}${stats?.size}`);
  };
  for (const name of ['src', 'bin', 'package.json', 'node_modules/.package-lock.json']) visit(join(root, name));
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

function outputFolder() {
  try {
    accessSync(root, constants.W_OK);
    return join(root, 'dist');
  } catch {
    return join(process.env.XDG_CACHE_HOME || join(require('node:os').homedir(), '.cache'), 'belay', 'dist');
  }
}

async function build(outdir, entry) {
  const esbuild = await import('esbuild');
  const { outputFiles } = await esbuild.build({
    ...bundleOptions,
    entryPoints: { [entry]: 'src/cli/main.ts' },
    outdir,
    outExtension: { '.js': '.mjs' },
    splitting: true,
    minifySyntax: true,
    minifyWhitespace: true,
    write: false,
  });
  await esbuild.stop();
  mkdirSync(outdir, { recursive: true });
  // The entry goes last and each file appears whole, since another Belay may be starting at the same time.
  const isEntry = ({ path }) => Number(basename(path) === `${entry}.mjs`);
  for (const { path, contents } of outputFiles.sort((a, b) => isEntry(a) - isEntry(b))) {
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
  // An orchestrator that has run for days may still load parts of an older bundle.
  for (const path of readdirSync(outdir).map((name) => join(outdir, name))) {
    if (statSync(path, { throwIfNoEntry: false })?.mtimeMs < Date.now() - MONTH_MS) rmSync(path, { force: true });
  }
}

export async function currentBundle() {
  const [outdir, entry] = [outputFolder(), `belay-${sourceStamp()}`];
  const path = join(outdir, `${entry}.mjs`);
  if (!existsSync(path)) await build(outdir, entry);
  return pathToFileURL(path).href;
}
