// Belay runs from a bundle, which starts in under half the time. It is rebuilt whenever the source has changed.
// This folder is CommonJS because Node starts it sooner than an ES module, which `belay status` would feel.
const fs = require('node:fs');
const { basename, dirname, join } = require('node:path');

const root = dirname(__dirname);

const MONTH_MS = 30 * 86_400_000;

const bundleOptions = {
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
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of fs.readdirSync(path)) visit(`${path}/${name}`);
    else add(`${path}${stats?.ctimeMs}${stats?.size}`);
  };
  for (const name of ['src', 'bin', 'package.json', 'node_modules/.package-lock.json']) visit(join(root, name));
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

function outputFolder() {
  try {
    fs.accessSync(root, fs.constants.W_OK);
    return join(root, 'dist');
  } catch {
    return join(process.env.XDG_CACHE_HOME || join(require('node:os').homedir(), '.cache'), 'belay', 'dist');
  }
}

async function build({ program, quickStatus }) {
  const esbuild = require('esbuild');
  const outdir = dirname(program);
  const shared = { ...bundleOptions, minifySyntax: true, minifyWhitespace: true, write: false };
  const entryPoints = { [basename(program, '.mjs')]: 'src/cli/main.ts' };
  const results = await Promise.all([
    esbuild.build({
      ...shared,
      entryPoints: ['src/cli/quick-status.ts'],
      outfile: quickStatus,
      format: 'cjs',
      // It never upgrades tables, and would otherwise carry all the rules.
      external: [...bundleOptions.external, './upgrade.ts'],
      banner: {},
      logLevel: 'silent',
    }),
    esbuild.build({ ...shared, entryPoints, outdir, outExtension: { '.js': '.mjs' }, splitting: true }),
  ]);
  await esbuild.stop();
  fs.mkdirSync(outdir, { recursive: true });
  // The entry goes last and each file appears whole, since another Belay may be starting at the same time.
  const files = results
    .flatMap(({ outputFiles }) => outputFiles)
    .sort((a, b) => (a.path === program) - (b.path === program));
  for (const { path, contents } of files) {
    fs.writeFileSync(`${path}.${process.pid}`, contents);
    fs.renameSync(`${path}.${process.pid}`, path);
  }
  // An orchestrator that has run for days may still load parts of an older bundle.
  for (const path of fs.readdirSync(outdir).map((name) => join(outdir, name))) {
    if (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs < Date.now() - MONTH_MS)
      fs.rmSync(path, { force: true, recursive: true });
  }
}

/** Calls `use` with the paths of the current bundles: at once if they exist, and otherwise when they are built. */
function withBundles(use) {
  const stem = join(outputFolder(), `belay-${sourceStamp()}`);
  const paths = { program: `${stem}.mjs`, quickStatus: `${stem}.cjs` };
  if (fs.existsSync(paths.program)) use(paths);
  else build(paths).then(() => use(paths));
}

module.exports = { bundleOptions, root, withBundles };
