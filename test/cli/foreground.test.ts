import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bundleOptions } from '../../bin/bundle.js';
import { packageRoot } from '../../src/paths.ts';

const PROGRAM = `
import { execa } from 'execa';
import { untilSignalled } from './src/cli/foreground.ts';
await untilSignalled(async (signal) => {
  const child = execa('sleep', ['60'], { cancelSignal: signal, reject: false });
  process.kill(process.pid, process.argv[2]);
  await child;
});
console.log('stopped cleanly');`;

test('a signal stops the work cleanly while a child process runs', async () => {
  const outfile = join(packageRoot, 'dist', 'signalled.mjs');
  await build({ ...bundleOptions, stdin: { contents: PROGRAM, resolveDir: packageRoot }, outfile });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    expect((await execa(process.execPath, [outfile, signal], { reject: false })).stdout).toBe('stopped cleanly');
});
