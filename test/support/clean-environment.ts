import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, vi } from 'vitest';

// No test, and no program that a test starts, may inherit a key, an endpoint or the user's own state.
const kept = /^(PATH|HOME|LANG|LC_\w+|TERM|TMPDIR|CI|NODE_ENV|VITEST\w*|BELAY_TEST_\w+)$/;
for (const name of Object.keys(process.env)) if (!kept.test(name)) delete process.env[name];

const stateHome = mkdtempSync(join(tmpdir(), 'belay-state-'));
process.env.XDG_STATE_HOME = stateHome;
process.env.XDG_CONFIG_HOME = stateHome;
// The screen reads the locale once, as it loads, and any file may be the first to load it.
process.env.LC_ALL = 'C.UTF-8';

// The next file runs in this same process.
afterAll(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
  rmSync(stateHome, { recursive: true, force: true });
});
