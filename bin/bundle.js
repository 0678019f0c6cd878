// Belay runs from a bundle, which starts in under half the time.
const { cpSync } = require('node:fs');
const { join } = require('node:path');
const esbuild = require('esbuild');

const root = join(__dirname, '..');
const shared = { absWorkingDir: root, bundle: true, metafile: true, logLevel: 'error' };
const bundleOptions = {
  ...shared,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  jsx: 'automatic',
  external: ['react-devtools-core'],
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '""' },
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
};

/** Puts into `folder` all that `ownFile` may ask for, and lists the files that were bundled. */
async function bundle(folder) {
  const program = { ...bundleOptions, minifySyntax: true, minifyWhitespace: true, outdir: join(folder, 'bin') };
  const entryPoints = ['main.ts', 'style.css'].map((name) => `src/reports/html/page/${name}`);
  const page = { entryPoints, minify: true, target: 'es2022', loader: { '.woff2': 'dataurl' } };
  const results = await Promise.all([
    esbuild.build({ ...program, entryPoints: { belay: 'src/cli/main.ts' }, splitting: true }),
    esbuild.build({
      ...program,
      entryPoints: { status: 'src/cli/quick-status.ts' },
      outExtension: { '.js': '.cjs' },
      format: 'cjs',
      // It never upgrades tables, and would otherwise carry all the rules.
      external: ['./upgrade.ts'],
      banner: {},
      logLevel: 'silent',
    }),
    esbuild.build({ ...shared, ...page, outdir: join(folder, 'page') }),
  ]);
  await esbuild.stop();
  for (const name of ['package.json', 'prompts', 'src/tools/lean/Checker.lean'])
    cpSync(join(root, name), join(folder, name), { recursive: true });
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}

module.exports = { bundle, bundleOptions };
