import { execFileSync } from 'node:child_process';
import { realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { auditProof, findLean } from '../../../src/tools/lean/index.ts';
import { runLocally } from '../../../src/tools/sandbox/index.ts';
import { belay } from '../../support/belay.ts';
import { lacks } from '../../support/needs.ts';
import { scratch } from '../../support/scratch.ts';
import { folderOf, lacksLean, options, PROOF, TRUE_GOAL } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

it('shows a download by elan, gives it the proxy, and can be stopped meanwhile', async () => {
  const lean = '#!/bin/sh\necho "info: downloading through $HTTPS_PROXY" >&2\nexec /bin/sleep 600';
  vi.stubEnv('PATH', folderOf({ lean }));
  vi.stubEnv('HTTPS_PROXY', 'proxy.invalid');
  const stop = new AbortController();
  const finding = findLean({}, { signal: stop.signal, onProgress: (line) => stop.abort(line) });
  await expect(finding).rejects.toBe('info: downloading through proxy.invalid');
});

describe.skipIf(lacksLean)('Lean as users have it', () => {
  it('does not count mapped libraries as memory', async () => {
    const audit = await auditProof(TRUE_GOAL, `import Lean\n${PROOF}`, options({ memory_mb: 1024 }));
    expect(audit.status).toBe('accept');
  });

  it("reads the checker's answer after a newer Lean's warnings", async () => {
    const runner = async (job, how) => {
      const result = await runLocally(job, how);
      const warning = 'Checker.lean:9:2: warning: `Lean.Environment.replay` has been deprecated\n\nNote: use another\n';
      return job.argv.includes('proof') ? { ...result, stdout: warning + result.stdout } : result;
    };
    expect((await auditProof(TRUE_GOAL, PROOF, { runner })).status).toBe('accept');
  });

  it.skipIf(lacks('elan'))("checks a proof through elan, with a Lake project's toolchain and modules", async () => {
    const { lean } = await findLean();
    const elan = realpathSync(execFileSync('sh', ['-c', 'command -v elan'], { encoding: 'utf8' }).trim());
    const env = { PATH: `${dirname(elan)}:/usr/bin:/bin:${dirname(process.execPath)}`, ELAN_HOME: scratch() };
    const cwd = folderOf({
      'sums/lean-toolchain': 'linked\n',
      'sums/lakefile.toml': 'name = "sums"\ndefaultTargets = ["Sums"]\n[[lean_lib]]\nname = "Sums"',
      'sums/Sums.lean': 'import Sums.Odd.Square',
      'sums/Sums/Odd/Defs.lean':
        'module\n@[expose] public def odds : Nat → Nat\n  | 0 => 0\n  | n + 1 => odds n + 2 * n + 1',
      'sums/Sums/Odd/Square.lean':
        'module\npublic import Sums.Odd.Defs\npublic theorem odds_eq (n : Nat) : odds n = n * n := by\n  induction n <;> grind [odds]\npublic theorem unfinished (n : Nat) : odds n = n * n := sorry',
      'Statement.lean': 'import Sums\ndef Goal : Prop := ∀ n, odds n = n * n',
    });
    execFileSync(elan, ['toolchain', 'link', 'linked', lean.prefix], { env });
    execFileSync('lake', ['build'], { cwd: join(cwd, 'sums'), env, stdio: 'pipe' });
    const check = async (term) => {
      writeFileSync(join(cwd, 'Proof.lean'), `import Statement\ntheorem main : Goal := ${term}`);
      return (await belay(['lean', 'check', '.', '--project', 'sums', '--json'], { cwd, env })).json;
    };
    expect(await check('odds_eq')).toMatchObject({ status: 'accept' });
    expect(await check('unfinished')).toMatchObject({ status: 'reject', reason: expect.stringContaining('`sorry`') });
  });
});
