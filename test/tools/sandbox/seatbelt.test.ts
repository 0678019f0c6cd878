import { spawnSync } from 'node:child_process';
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { shellQuote } from '../../../src/tools/sandbox/guard.ts';
import { seatbeltCommand, seatbeltProfile } from '../../../src/tools/sandbox/seatbelt.ts';
import { scratch } from '../../support/scratch.ts';
import { shell } from './contract.ts';

// These check the text that macOS would be given. They do not run sandbox-exec.

it('denies by default, and allows no network, service or outside write', () => {
  const rules = seatbeltProfile(2).split('\n');
  expect(rules.slice(0, 2)).toEqual(['(version 1)', '(deny default)']);
  expect(rules.join()).not.toMatch(/network|mach-|\/Users|subpath "\/(System|private|usr)?"/);
  expect(rules.filter((rule) => rule.includes('file-write'))).toEqual([
    '(allow file-write* (subpath (param "WORK")) (literal "/dev/null"))',
  ]);
  expect(rules).toContain('(allow ipc-posix-sem)');
  for (const rule of rules) expect(rule.split('(').length).toBe(rule.split(')').length);
});

it('passes folders as resolved parameters, and locks one inside the work folder', () => {
  const workDir = realpathSync(scratch());
  const odd = join(workDir, 'a "quoted" (folder)');
  mkdirSync(odd);
  symlinkSync(odd, join(workDir, 'link'));
  const command = seatbeltCommand({ ...shell('true'), workDir, readOnly: [join(workDir, 'link')] });
  expect(command).toContain(`READ0=${odd}`);
  expect(command[2]).not.toContain(workDir);
  expect(command[2].split('\n').at(-1)).toBe('(deny file-write* (subpath (param "READ0")))');
});

it('starts the job in its folder with only its own variables', () => {
  const workDir = realpathSync(scratch());
  const command = seatbeltCommand({ ...shell('pwd; echo "$A$OUTER"', { env: { A: 'a' } }), workDir });
  const [bash, ...args] = command.slice(command.indexOf('/bin/bash'));
  const { output } = spawnSync(bash, args, { env: { OUTER: 'x' }, stdio: Array(4).fill('pipe'), encoding: 'utf8' });
  expect(output).toEqual([null, `${workDir}\na\n`, '', 'started\n']);
});

it('quotes any text for the shell', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...`'"\\$\`\n *;a∀`) }), (text) => {
      expect(spawnSync('sh', ['-c', `printf %s ${shellQuote(text)}`], { encoding: 'utf8' }).stdout).toBe(text);
    }),
    { seed: 1, numRuns: 50 },
  );
});
