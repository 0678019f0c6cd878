// npm run bench [NAME…]: bundles each benchmark as Belay itself is bundled, and runs them one after another.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from '../../bin/builds.js';
import { bundleOptions } from '../../bin/bundle.js';

/** These take many minutes, so they run only when named. */
const ON_REQUEST = ['simulation'];

const all = readdirSync(join(root, 'test/bench')).flatMap((file) => /^(.*)\.bench\.tsx?$/.exec(file)?.[1] ?? []);
const named = process.argv.slice(2);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);

for (const name of named.length > 0 ? named : all.filter((one) => !ON_REQUEST.includes(one))) {
  console.log(`\n# ${name}`);
  const outfile = join(root, 'dist', `bench-${name}.mjs`);
  const contents = `import run from './test/bench/${name}.bench'; await run();`;
  const external = [...bundleOptions.external, 'esbuild', '@lydell/node-pty', 'playwright-core', 'vitest'];
  await build({ ...bundleOptions, external, stdin: { contents, resolveDir: root }, outfile });
  // No benchmark inherits a key, an endpoint or the user's own state.
  const kept = Object.entries(process.env).filter(([key]) =>
    /^(PATH|HOME|LANG|TERM|TMPDIR|BELAY_BENCH_\w+)$/.test(key),
  );
  const own = join(root, 'dist', 'bench-state');
  const env = { ...Object.fromEntries(kept), XDG_STATE_HOME: own, XDG_CONFIG_HOME: own };
  if (spawnSync(process.execPath, [outfile], { stdio: 'inherit', env }).status !== 0) process.exitCode = 1;
}
