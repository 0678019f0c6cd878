import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { runLocally } from '../../../src/tools/sandbox/index.ts';
import { sandboxOffer } from '../../../src/tools/sandbox/offer.ts';
import { pythonProblem, runPython } from '../../../src/tools/sandbox/python.ts';
import { computeSettings } from '../../../src/tools/sandbox/settings.ts';
import { lacks } from '../../support/needs.ts';
import { scratch } from '../../support/scratch.ts';

const run = (script: string, table = {}) => runPython(script, computeSettings.parse(table), runLocally);
const lacksModules = (names) =>
  !process.env.CI && spawnSync('/usr/bin/python3', ['-c', `import ${names}`]).status !== 0;
afterEach(() => vi.unstubAllEnvs());

/** Two tiny packages under the names that Belay looks for, to tell which copy was imported. */
function installMarkedPackages(python: string, where: string) {
  const site = execFileSync(python, ['-c', `import site; print(site.${where})`], { encoding: 'utf8' }).trim();
  for (const name of ['sympy', 'mpmath']) {
    mkdirSync(join(site, name), { recursive: true });
    writeFileSync(join(site, name, '__init__.py'), 'def fail(): raise ValueError("marked copy")');
  }
}

describe.skipIf(lacks('bwrap') || lacksModules('sympy'))('Python', () => {
  it('runs sympy and says how the script ended', async () => {
    expect(await pythonProblem(computeSettings.parse({}))).toBeUndefined();
    expect(await run('import sympy\nprint(sympy.factorint(2**32 + 1), len(str(10**5000)), "1/root2")')).toEqual({
      ending: 'finished',
      output: 'The script finished with exit status 0.\n\nStandard output:\n{641: 1, 6700417: 1} 5001 1/root2',
    });
  });

  it.each([
    ['print("finished"); exit(3)', {}, 'failed', /^The script failed with exit status 3/],
    [
      'print("so far")\nwhile True: pass',
      { seconds: 2 },
      'timeout',
      /^The script was stopped, unfinished, at .* 2 s.*so far/s,
    ],
    ['while True: print(1)', {}, 'output-limit', /^The script was stopped, unfinished, after 32000 bytes/],
    ['x = bytearray(2**30)', { memory_mb: 256 }, 'failed', /line 1.*MemoryError/s],
    ['import sympy; sympy.prime(-1)', {}, 'failed', /File "<python>\/sympy\/ntheory/],
  ])('does not count %j as run', async (script, table, ending, output) => {
    expect(await run(script, table)).toEqual({ ending, output: expect.stringMatching(output) });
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
    expect((await run('import sympy')).ending).toBe('finished');
    const { text } = await sandboxOffer(computeSettings.parse({ python: `${venv}/bin/python3` }));
    expect(text).toContain('only the standard library');
    const refused = await run('print(1)', { python: `${venv}/bin/python2` });
    expect(refused).toMatchObject({ ending: 'unavailable', problem: expect.stringContaining('is not a Python 3') });
    expect(refused.output).not.toContain(venv);
  });

  it.skipIf(lacks('gp', 'g++') || lacksModules('numpy, networkx'))('runs all that it offers', async () => {
    const table = { python: '/usr/bin/python3', seconds: 77 };
    const { text } = await sandboxOffer(computeSettings.parse(table));
    for (const word of ['numpy', 'networkx', '`g++`', 'PARI/GP', 'after 77 seconds']) expect(text).toContain(word);
    const script = String.raw`import multiprocessing, networkx, numpy, subprocess
print(round(numpy.linalg.det(numpy.diag([2, 3]))), networkx.diameter(networkx.petersen_graph()))
print(multiprocessing.Pool(2).map(abs, [-1, -2]))
subprocess.run(['gp', '-q'], input=b'print(primepi(1000))')
subprocess.run('g++ -O2 -x c++ - && ./a.out', shell=True, input=b'#include <cstdio>\nint main() { puts("compiled"); }')`;
    expect((await run(script, table)).output).toMatch(/output:\n6 2\n\[1, 2\]\n168\ncompiled$/);
  });

  it("offers a conda environment's program if it starts, and shows nothing else of that folder", async () => {
    const [conda, other] = [scratch(), scratch()];
    for (const folder of [`${conda}/bin`, `${conda}/conda-meta`, `${other}/bin`]) mkdirSync(folder);
    writeFileSync(`${conda}/.condarc`, 'a token');
    writeFileSync(`${conda}/bin/gap`, '#!/bin/sh\n', { mode: 0o755 });
    writeFileSync(`${conda}/bin/sage`, '#!/bin/sh\nexit 1', { mode: 0o755 });
    writeFileSync(`${other}/bin/gp`, '#!/bin/sh\n', { mode: 0o755 });
    vi.stubEnv('PATH', `${other}/bin:${conda}/bin:${process.env.PATH}`);
    const { text } = await sandboxOffer(computeSettings.parse({}));
    expect([text.includes('GAP'), text.includes('Sage')]).toEqual([true, false]);
    const script = `import os; print([os.path.exists(p) for p in ['${conda}/bin/gap', '${conda}/.condarc', '${other}']])`;
    expect((await run(script)).output).toContain('[True, False, False]');
  });
});
