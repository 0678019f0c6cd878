// Lets `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './bundle.js';

const changedAt = (name) => statSync(join(root, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing what Belay needs. This happens once, and compiling SQLite can take two minutes.');
  const options = { cwd: root, stdio: ['ignore', process.stderr, 'inherit'] };
  process.exitCode =
    spawnSync('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'], options).status ?? 1;
}
