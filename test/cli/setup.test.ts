import { execa } from 'execa';
import { expect, test } from 'vitest';
import { buildProgram } from '../../src/cli/program.ts';
import { belay, workspace } from '../support/belay.ts';
import { lacks } from '../support/needs.ts';

const stateOf = ({ findings }, name) => findings.find(({ check }) => check === name);

test('doctor names a missing key and its fix, and contacts nobody unless asked', async () => {
  const { cwd, server, belay: run } = await workspace({ script: { doctor: 'Yes.' } });
  const keyless = await belay(['doctor', '--json'], { cwd, env: { TEST_KEY: '' } });
  expect([keyless.exitCode, stateOf(keyless.json, 'keys').detail]).toEqual([
    1,
    expect.stringMatching(/TEST_KEY.*export it/),
  ]);
  const { exitCode, json } = await run('doctor', '--json');
  expect([exitCode, server.requests]).toEqual([0, []]);
  expect(json.findings.map(({ check }) => check)).toEqual(
    expect.arrayContaining(['keys', 'model', 'sandbox', 'lean', 'tex', 'folder']),
  );
  expect(stateOf((await run('doctor', '--online', '--json')).json, 'model').detail).toContain('it answered');
});

test('doctor reports a model that the provider does not have', async () => {
  const body = { type: 'error', error: { type: 'not_found_error', message: 'No such model' } };
  const { belay: run } = await workspace({ script: { doctor: { status: 404, body } } });
  expect(stateOf((await run('doctor', '--online', '--json')).json, 'model')).toMatchObject({
    state: 'broken',
    detail: expect.stringContaining('No such model'),
  });
});

test('the help leads with five commands', async () => {
  const [lead] = (await belay(['--help'])).stdout.split('Usage:');
  expect(lead.match(/(?<=^ {2}belay )\w+/gm)).toEqual(['demo', 'new', 'verify', 'review', 'attach']);
});

test('every command has an example in its help', () => {
  const leaves = buildProgram().commands.flatMap((command) =>
    command.commands.length > 0 ? command.commands : [command],
  );
  for (const command of leaves) {
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    expect(help).toMatch(new RegExp(`Examples?:\n  belay .*${command.name()}`));
  }
});

test.each([
  ['belay st', 'start stop status'],
  ['belay verify a b --re', '--repair'],
  ['belay new a --architecture p', 'paired'],
])('bash completes %j', async (line, expected) => {
  const { stdout: script } = await belay(['completions', 'bash']);
  const probe = `COMP_WORDS=(${line}); COMP_CWORD=${line.split(' ').length - 1}; _belay; echo "\${COMPREPLY[*]}"`;
  expect((await execa('bash', ['-c', `${script}\n${probe}`])).stdout).toBe(expected);
});

test.skipIf(lacks('zsh'))('zsh takes up the completions', async () => {
  const { cwd } = await workspace();
  const { stdout: script } = await belay(['completions', 'zsh']);
  const probe = `echo $_comps[belay]; emulate sh; COMP_WORDS=(belay veri); COMP_CWORD=1; _belay; echo "\${COMPREPLY[*]}"`;
  const { stdout } = await execa('zsh', ['-fc', `autoload -Uz compinit; compinit -uD\n${script}\n${probe}`], {
    env: { HOME: cwd },
  });
  expect(stdout).toMatch(/-F _belay\n.* verify /);
});
