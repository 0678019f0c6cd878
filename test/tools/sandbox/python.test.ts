import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { runLocally } from '../../../src/tools/sandbox/index.ts';
import { pythonProblem, runPython } from '../../../src/tools/sandbox/python.ts';
import { computeSettings } from '../../../src/tools/sandbox/settings.ts';
import { lacks } from '../../support/needs.ts';
import { scratch } from '../../support/scratch.ts';

const run = (script: string, table = {}) => runPython(script, computeSettings.parse(table), runLocally);
const lacksSympy = !process.env.CI && spawnSync('/usr/bin/python3', ['-c', 'import sympy']).status !== 0;
afterEach(() => vi.unstubAllEnvs());

/** Two tiny packages under the names that Belay looks for, to tell which copy was imported. */
function installMarkedPackages(python: string, where: string) {
  const site = execFileSync(python, ['-c', `import site; print(site.${where})`], { encoding: 'utf8' }).trim();
  for (const name of ['sympy', 'mpmath']) {
    mkdirSync(join(site, name), { recursive: true });
    writeFileSync(join(site, name, '__init__.py'), 'def fail(): raise ValueError("marked copy")');
  }
}

describe.skipIf(lacks('bwrap') || lacksSympy)('Python', () => {
  it('runs sympy and says how the script ended', async () => {
    expect(await pythonProblem(computeSettings.parse({}))).toBeUndefined();
    expect(await run('import sympy\nprint(sympy.factorint(2**32 + 1), len(str(10**5000)), "1/root2")')).toEqual({
      ran: true,
      output: 'The script finished with exit status 0.\n\nStandard output:\n{641: 1, 6700417: 1} 5001 1/root2',
    });
  });

  it.each([
    ['print("finished"); exit(3)', {}, /^The script failed with exit status 3/],
    ['print("so far")\nwhile True: pass', { seconds: 2 }, /^The script was stopped, unfinished, at .* 2 s.*so far/s],
    ['while True: print(1)', {}, /^The script was stopped, unfinished, after 32000 bytes/],
    ['x = bytearray(2**30)', { memory_mb: 256 }, /line 1.*MemoryError/s],
    ['import sympy; sympy.prime(-1)', {}, /File "<python>\/sympy\/ntheory/],
  ])('does not count %j as run', async (script, table, output) => {
    expect(await run(script, table)).toEqual({ ran: false, output: expect.stringMatching(output) });
  });

  it('keeps terminal controls out of the output', async () => {
    expect((await run(String.raw`print("\x1b[2Ja\x08b\rc")`)).output).toMatch(/:\na\uFFFDb\nc$/);
  });

  it.each(['--symlinks', '--copies', 'user'])(
    'uses packages in the home folder (%s) and nothing else there',
    async (kind) => {
      const home = scratch();
      vi.stubEnv('HOME', home);
      writeFileSync(join(home, 'notes.txt'), 'private');
      const python = kind === 'user' ? '/usr/bin/python3' : join(home, 'bin', 'python3');
      if (kind !== 'user') execFileSync('/usr/bin/python3', ['-m', 'venv', '--without-pip', kind, home]);
      installMarkedPackages(python, kind === 'user' ? 'getusersitepackages()' : 'getsitepackages()[0]');
      const script = `import os, sympy\nprint(os.path.exists("${home}/notes.txt"))\nsympy.fail()`;
      const { output } = await run(script, { python });
      expect(output).toMatch(/output:\nFalse\n.*marked copy/s);
      expect(output).not.toContain(home);
    },
  );

  it('passes over a Python without sympy, unless the settings name it', async () => {
    const venv = scratch();
    execFileSync('/usr/bin/python3', ['-m', 'venv', '--without-pip', venv]);
    vi.stubEnv('PATH', `${venv}/bin:${process.env.PATH}`);
    expect((await run('import sympy')).ran).toBe(true);
    const refused = await run('print(1)', { python: `${venv}/bin/python3` });
    expect(refused).toMatchObject({ ran: false, problem: expect.stringContaining('Install sympy') });
    expect(refused.output).not.toContain(venv);
  });
});
