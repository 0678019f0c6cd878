// Makes the build that a package carries. npm runs this when it packs, and when it installs from git.
const { execFileSync } = require('node:child_process');
const { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { join, resolve } = require('node:path');
const { packed, root } = require('./builds.js');

const modules = join(root, 'node_modules');

// A fresh clone has no dependencies, and npm 11 gives it none when it installs globally from git.
if (!existsSync(join(modules, 'esbuild'))) {
  const words = [
    'install',
    '--no-save',
    '--global=false',
    '--prefix=.',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ];
  execFileSync('npm', words, { cwd: root, stdio: ['ignore', process.stderr, 'inherit'] });
  // SQLite was not compiled, so `npm start` must still install.
  rmSync(join(modules, '.package-lock.json'), { force: true });
}
rmSync(packed, { recursive: true, force: true });
require('./bundle.js')
  .bundle(packed)
  .then((sources) => {
    const packages = new Set(sources.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
    const licences = [...packages].flatMap((folder) =>
      readdirSync(resolve(root, folder))
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `# ${folder}\n\n${readFileSync(resolve(root, folder, name))}`),
    );
    writeFileSync(join(packed, 'LICENSES.txt'), licences.join('\n'));
  });
