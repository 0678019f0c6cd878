import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { BadInput } from '../../src/errors.ts';
import { parseSettings } from '../../src/orchestrator/settings.ts';
import { trustFile } from '../../src/orchestrator/trust.ts';
import { isRunning } from '../../src/store/lock.ts';
import { startModelServer } from '../fakes/model-server.ts';
import { SOUND } from './replies.ts';
import { scratch } from './scratch.ts';

export const BELAY = fileURLToPath(new URL('../../bin/belay', import.meta.url));
export const TEST_KEY = 'test-key-0123456789abcdef';

/** Runs the real program. `json` is its standard output, when that is JSON. */
export async function belay(args, options = {}) {
  const result = await execa(BELAY, args, {
    reject: false,
    stdin: 'ignore',
    ...options,
    env: { TEST_KEY, ...options.env },
  });
  return { ...result, json: args.includes('--json') && result.stdout ? JSON.parse(result.stdout) : undefined };
}

export const settingsFor = (url, more = '') => `${more}
[providers.main]
kind = "anthropic"
base_url = "${url}"
api_key_env = "TEST_KEY"

[literature]
enabled = false
`;

/** As `belay trust FILE` does. Settings that cannot be read are left for the program to refuse. */
export function approve(path) {
  try {
    trustFile(path, parseSettings(readFileSync(path, 'utf8'), path));
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
  }
}

/** A scratch folder with a statement, a proof and settings for a loopback model that follows `script`, by role. */
export async function workspace({ script = {}, settings = '', latencyMs = 0 } = {}) {
  const respond = async (request) => {
    const scripted = script[request.role];
    return (
      (typeof scripted === 'function' ? await scripted(request.text, request) : scripted) ??
      SOUND[request.role](request.text)
    );
  };
  const server = await startModelServer({ respond, latencyMs });
  const cwd = scratch();
  const dir = join(cwd, 'campaign');
  const write = (name, text) => {
    writeFileSync(join(cwd, name), text);
    if (name === 'belay.toml') approve(join(cwd, name));
  };
  const run = (...args) => belay(args, { cwd });
  onTestFinished(async () => {
    if (isRunning(dir)) await run('stop', dir);
    await server.close();
  });
  write('statement.md', 'For every positive integer $n$, the claim holds.\n');
  write('proof.md', 'Since $\\frac{1}{n} > 0$, it holds.\n');
  write('belay.toml', settingsFor(server.url, settings));
  return {
    cwd,
    dir,
    server,
    write,
    belay: run,
    asked: (role) => server.requests.filter((request) => request.role === role),
  };
}
