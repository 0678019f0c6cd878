// Lets `npm start` and `npm test` work on a fresh clone.
const { spawnSync } = require('node:child_process');
const { statSync } = require('node:fs');
const { join } = require('node:path');
const { root } = require('./builds.js');

const changedAt = (name) => statSync(join(root, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error('Installing what Belay needs. This happens once, and compiling SQLite can take two minutes.');
  const options = { cwd: root, stdio: ['ignore', process.stderr, 'inherit'] };
  process.exitCode =
    spawnSync('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'], options).status ?? 1;
}
