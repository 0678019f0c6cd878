import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { afterEach, expect, it, vi } from 'vitest';
import { call, KEY, PROMPT, providerFor } from './harness.ts';

afterEach(() => vi.unstubAllEnvs());

const run = async (command, settings = {}, request = {}, hooks = {}) =>
  (await call(providerFor({ kind: 'command', command, ...settings }), request, hooks)).result;
const isRunning = (pid: string) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim());
const HUGE = { prompt: { ...PROMPT, material: '𝔽 $(exit 1) '.repeat(100_000) } };

it('gives the whole prompt on standard input', async () => {
  expect((await run(['cat'], {}, HUGE)).text).toBe(`${PROMPT.instructions}\n\n${HUGE.prompt.material}\n\nPass 1.`);
});

it('accepts the answer of a program that does not read its input', async () => {
  expect(await run('echo "$BELAY_MODEL $BELAY_EFFORT"', {}, HUGE)).toMatchObject({
    stop: 'finished',
    text: 'claude-opus-5-6 high\n',
  });
});

it('runs in an empty folder that is then removed', async () => {
  const { text } = await run('ls -A; pwd; touch left');
  expect(text).toMatch(/^\/.*belay-command-\w+\n$/);
  expect(existsSync(text.trim())).toBe(false);
});

it('passes on no key, and of other secrets only those named', async () => {
  const variables = {
    MY_MODEL_ACCESS: KEY,
    COPY: `Bearer ${KEY}`,
    GEMINI_API_KEY: 'hidden',
    ANTHROPIC_BASE_URL: 'hidden',
    CLIENT_TOKEN: 'wanted-here',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const { text } = await run(['env'], { pass_env: ['CLIENT_TOKEN', 'MY_MODEL_ACCESS'] });
  expect(text).toContain('CLIENT_TOKEN=wanted-here');
  expect(text).not.toMatch(new RegExp(`${KEY}|hidden`));
  expect((await run('echo "bad $CLIENT_TOKEN" >&2; exit 1', { pass_env: ['CLIENT_TOKEN'] })).message).toMatch(
    /bad \[key\]$/,
  );
});

it.each([
  [['belay-no-such-program'], /ENOENT/],
  ['belay-no-such-program', /status 127/],
  ['echo "a whole proof"; echo broke >&2; exit 3', /status 3: broke/],
  [['sh', 'nul\0'], /could not/],
])('reports %j as a fault', async (command, message) => {
  expect(await run(command)).toEqual({ kind: 'fault', fault: 'request', message: expect.stringMatching(message) });
});

it.each([
  ['finished', 'sleep 60 & echo $!', {}, {}],
  ['severed', 'sleep 60 & echo $!; wait', { timeout_seconds: 1 }, {}],
  ['interrupted', 'trap "" TERM; sleep 60 & echo $!; wait', {}, { abortOnText: true }],
])('leaves no process behind when %s', async (stop, command, settings, hooks) => {
  const result = await run(command, settings, {}, hooks);
  expect(result).toMatchObject({ stop, text: expect.stringMatching(/^\d+\n$/) });
  expect(isRunning(String(process.pid))).toBe(true);
  await expect.poll(() => isRunning(result.text.trim())).toBe(false);
});

it('ends a program that prints without end', async () => {
  const result = await run(['yes']);
  expect(result.stop).toBe('severed');
  expect(result.text.length).toBeLessThan(9_000_000);
});
