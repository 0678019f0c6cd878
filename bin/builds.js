// Each version runs from a folder of its own that never changes, so a reinstall or an edit cannot reach a running Belay.
// This folder is CommonJS because Node starts it sooner than an ES module, which `belay status` would feel.
const fs = require('node:fs');
const { dirname, join } = require('node:path');

const root = dirname(__dirname);
const packed = join(root, 'dist', 'packed');
const HOUR_MS = 3_600_000;

/** FNV-1a over what says that a file has changed. Loading node:crypto would take longer than all of this. */
function stamp() {
  let [low, high] = [0x811c9dc5, 0x1000193];
  const visit = (path) => {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of fs.readdirSync(path)) visit(`${path}/${name}`);
    else
      for (const character of `${path}${stats?.ctimeMs}${stats?.size}`) {
        low = Math.imul(low ^ character.charCodeAt(0), 0x1000193);
        high = Math.imul(high ^ low, 0x85ebca6b) ^ (high >>> 13);
      }
  };
  for (const name of ['src', 'prompts', 'bin', 'package.json', 'node_modules/.package-lock.json'])
    visit(join(root, name));
  return (low >>> 0).toString(36) + (high >>> 0).toString(36);
}

/** The folder appears whole, since another Belay may be starting at the same time. Builds idle for two weeks go. */
async function make(build, fill) {
  const home = dirname(build);
  fs.mkdirSync(home, { recursive: true });
  const stage = fs.mkdtempSync(`${build}-`);
  try {
    await fill(stage);
    fs.chmodSync(stage, 0o755);
    fs.renameSync(stage, build);
  } catch (error) {
    fs.rmSync(stage, { recursive: true, force: true });
    if (!fs.existsSync(build)) throw error;
  }
  for (const path of fs.readdirSync(home).map((name) => join(home, name)))
    if (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs < Date.now() - 14 * 24 * HOUR_MS)
      fs.rmSync(path, { recursive: true, force: true });
}

function isWritable(path) {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Calls `use` with the current build: a copy of the one that was packed or, in a checkout, one of today's source. */
function withBuild(use) {
  const isCheckout = fs.existsSync(join(root, 'src'));
  const cache = () => process.env.XDG_CACHE_HOME || join(require('node:os').homedir(), '.cache');
  const build = join(isCheckout && isWritable(root) ? join(root, 'dist') : join(cache(), 'belay', 'builds'), stamp());
  const start = () => {
    const markUsed = () => fs.utimes(build, new Date(), new Date(), () => {});
    markUsed();
    setInterval(markUsed, HOUR_MS).unref();
    use(build);
  };
  if (fs.existsSync(build)) start();
  else if (isCheckout) make(build, require('./bundle.js').bundle).then(start);
  // `belay stop` must work with a full disk too.
  else make(build, (stage) => fs.cpSync(packed, stage, { recursive: true })).then(start, () => use(packed));
}

module.exports = { packed, root, withBuild };
