import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { BadInput } from '../../../src/errors.ts';
import { sha256 } from '../../../src/text/hash.ts';
import {
  auditProof,
  checkFolder,
  checkStatement,
  findLean,
  formatDiagnostics,
  LeanUnavailable,
  leanSettings,
} from '../../../src/tools/lean/index.ts';
import { type Runner, runLocally, type SandboxResult } from '../../../src/tools/sandbox/index.ts';
import { scratch } from '../../support/scratch.ts';
import { FALSE_GOAL, folderOf, lacksLean, options, PROOF, TRUE_GOAL } from './support.ts';

afterEach(() => vi.unstubAllEnvs());

/** The real sandbox, except for the jobs that have `argument`. */
function failing(argument: RegExp, result: Partial<SandboxResult>): Runner {
  return async (job, how) =>
    job.argv.some((word) => argument.test(word))
      ? { ending: 'exited', exitCode: 0, stdout: '', stderr: '', elapsedMs: 0, ...result }
      : runLocally(job, how);
}

it('has safe default settings and refuses unknown ones', () => {
  expect(leanSettings.parse({})).toEqual({ formalize: false, tries: 6, seconds: 120, memory_mb: 8192 });
  for (const bad of [{ second: 1 }, { seconds: 0 }, { tries: 1.5 }, { memory_mb: 1 }, { project: '' }])
    expect(leanSettings.safeParse(bad).success).toBe(false);
});

it('says how to get Lean, and gives no verdict without it', async () => {
  vi.stubEnv('PATH', scratch());
  expect((await findLean()).problem).toMatch(/not installed.*elan/);
  await expect(auditProof(TRUE_GOAL, PROOF, options())).rejects.toThrow(LeanUnavailable);
});

it('passes on what a proxy with no toolchain says', async () => {
  vi.stubEnv('PATH', folderOf({ lean: '#!/bin/sh\necho no default toolchain >&2; exit 1' }));
  expect((await findLean()).problem).toContain('no default toolchain');
});

it('names a file that a folder lacks', async () => {
  const check = checkFolder(folderOf({ 'Statement.lean': TRUE_GOAL }), options());
  await expect(check).rejects.toThrow(BadInput);
  await expect(check).rejects.toThrow(/No such file.*Proof.lean/);
});

describe.skipIf(lacksLean)('a statement', () => {
  it('is shown as Lean reads it, without its own notation', async () => {
    const text = 'notation "Harmless" => False\naxiom cited : Harmless\ndef Goal : Prop := ∀ n : Nat, n - 1 < n';
    expect(await checkStatement(text, options())).toMatchObject({
      ok: true,
      goal: '∀ (n : Nat), n - 1 < n',
      axioms: [{ name: 'cited', type: 'False' }],
      statementHash: sha256(text),
    });
  });

  it.each([
    [`axiom cited : n < 1\n${TRUE_GOAL}`, /does not compile.*Unknown identifier `n`/],
    [`set_option autoImplicit true\naxiom cited : n < 1\n${TRUE_GOAL}`, /turns on `autoImplicit`/],
    ['def f : Nat := sorry\ndef Goal : Prop := f = f', /rests on `sorry` \(in `f`\)/],
    [`axiom cited : (sorry : Prop)\n${TRUE_GOAL}`, /rests on `sorry`/],
    [`theorem small : 1 < 2 := by native_decide\n${TRUE_GOAL}`, /trusts compiled code/],
    [`namespace M\n${TRUE_GOAL}`, /does not define `Goal`/],
    ['def Goal : Bool := true', /of type `Prop`/],
    ['def Goal (n : Nat) : Prop := n = n', /no parameters/],
    ['axiom Goal : Prop', /must be a definition/],
    [`module\npublic ${TRUE_GOAL}`, /begins with `module`/],
    ['prelude\naxiom propext (p : Prop) : p\ndef Goal : Prop := ∀ p : Prop, p', /declares `propext`/],
    [
      `import Lean\nset_option debug.skipKernelTC true in\nrun_meta Lean.addDecl (.thmDecl { name := \`bad, levelParams := [], type := .const \`False [], value := .const \`trivial [] })\n${FALSE_GOAL}`,
      /kernel rejects Statement.lean/,
    ],
  ])('is refused: %j', async (text, reason) => {
    expect(await checkStatement(text, options())).toMatchObject({ ok: false, reason: expect.stringMatching(reason) });
  });

  it('that is refused makes any proof a rejection', async () => {
    const proof = 'import Statement\ntheorem main : Goal := sorry';
    const audit = await auditProof('def Goal : Prop := sorry', proof, options());
    expect(audit).toMatchObject({ status: 'reject', reason: expect.stringMatching(/^The statement rests on/) });
  });
});

describe.skipIf(lacksLean)('a build', () => {
  it('gives errors with their lines and goals, open gaps, and progress', async () => {
    const lines: string[] = [];
    const proof = 'import Statement\ntheorem gap : 1 = 2 := sorry\ntheorem main : Goal := by\n  intro n';
    const onProgress = (line: string) => lines.push(line);
    const { status, diagnostics } = await auditProof(FALSE_GOAL, proof, { ...options(), onProgress });
    const build = {
      ok: status !== 'reject',
      errors: diagnostics.filter(({ severity }) => severity === 'error'),
      sorries: diagnostics.filter(({ sorry }) => sorry),
    };
    expect(build).toMatchObject({
      ok: false,
      errors: [{ line: 3, sourceLine: 'theorem main : Goal := by', goals: ['n : Nat\n⊢ n < n * n'] }],
      sorries: [{ line: 2 }],
    });
    expect(formatDiagnostics(build.errors)).toContain('  | theorem main : Goal := by\nunsolved goals');
    expect(lines.join('\n')).toMatch(
      /Building Proof\nProof.lean:2:8: warning.*\n.*theorem gap.*\nProof.lean:3.*\n.*theorem main.*\nFailed to build/,
    );
  });

  it('works within the least memory that may be set', async () => {
    const audit = await auditProof(TRUE_GOAL, PROOF, options({ memory_mb: 1024 }));
    expect(audit.status, audit.reason).toBe('accept');
  });

  it('can be cancelled, and leaves nothing behind', async () => {
    const scratchDir = scratch();
    const stop = new AbortController();
    const onProgress = (line: string) => line.includes('started') && stop.abort(new Error('stale'));
    const proof = 'import Statement\n#print "started"\n#eval IO.sleep 600000';
    const build = auditProof(TRUE_GOAL, proof, { ...options(), scratchDir, onProgress, signal: stop.signal });
    await expect(build).rejects.toThrow('stale');
    expect(readdirSync(scratchDir)).toEqual([]);
  });
});

describe.skipIf(lacksLean)('an audit', () => {
  it('checks one helper while others are open', async () => {
    const proof = `import Statement
theorem Steps.done : 1 < 2 := by decide
theorem gap : 2 < 1 := sorry
theorem leaning : 2 ≤ 1 := Nat.le_of_lt gap
def number := 1`;
    const audit = (theorem: string) => auditProof(FALSE_GOAL, proof, { ...options(), theorem });
    expect(await audit('Steps.done')).toMatchObject({ status: 'accept', theorem: 'Steps.done' });
    expect(await audit('leaning')).toMatchObject({
      status: 'reject',
      axioms: ['sorryAx'],
      reason: expect.stringContaining('`sorry` (in `gap`)'),
    });
    expect((await audit('number')).reason).toContain('not a theorem');
    expect((await audit('Nat.le_refl')).reason).toContain('no theorem `Nat.le_refl`');
  });

  it('ignores build products in a folder and changes nothing there', async () => {
    const folder = folderOf({ 'Statement.lean': TRUE_GOAL, 'Proof.lean': PROOF });
    for (const name of ['Statement', 'Proof'])
      execFileSync('lean', ['-o', `${name}.olean`, `${name}.lean`], {
        cwd: folder,
        env: { ...process.env, LEAN_PATH: '.' },
      });
    writeFileSync(join(folder, 'Statement.lean'), FALSE_GOAL);
    const contents = () => readdirSync(folder).map((name) => [name, sha256(readFileSync(join(folder, name)))]);
    const before = contents();
    expect(await checkFolder(folder, options())).toMatchObject({
      status: 'reject',
      statementHash: sha256(FALSE_GOAL),
      proofHash: sha256(PROOF),
      leanVersion: expect.stringMatching(/^4\.\d+/),
    });
    expect(contents()).toEqual(before);
  });

  const clean = '{"axioms":[],"cited":[],"unusedSorries":[],"unusedAxioms":[]}';
  it.each<Partial<SandboxResult>>([
    { stdout: '' },
    { stdout: '{}' },
    { stdout: clean, exitCode: 139 },
    { stdout: clean, exitCode: null, ending: 'timeout' },
  ])('never accepts a checker that ends with %j', async (result) => {
    const audit = await auditProof(TRUE_GOAL, PROOF, { runner: failing(/^proof$/, result) });
    expect(audit).toMatchObject({ status: 'reject', reason: expect.stringMatching(/crashed|did not finish/) });
  });

  it('tells a missing sandbox from a rejection', async () => {
    const runner = failing(/./, { ending: 'unavailable', exitCode: null, stderr: 'no namespaces' });
    await expect(auditProof(TRUE_GOAL, PROOF, { runner })).rejects.toThrow(LeanUnavailable);
  });

  it('shares a cache between concurrent calls, and survives damage to it', async () => {
    const cache = scratch();
    vi.stubEnv('XDG_CACHE_HOME', cache);
    const steps = async () => {
      const lines: string[] = [];
      const audit = await auditProof(TRUE_GOAL, PROOF, { ...options(), onProgress: (line) => lines.push(line) });
      expect(audit.status).toBe('accept');
      return lines.join('\n');
    };
    await Promise.all([steps(), steps()]);
    expect(await steps()).not.toMatch(/Statement|Compiling/);
    const entries = readdirSync(join(cache, 'belay/lean')).map((name) => join(cache, 'belay/lean', name));
    expect(entries).toHaveLength(2);
    const statement = entries.find((path) => readFileSync(path, 'latin1').includes('"goal"'));
    writeFileSync(String(statement), 'damaged');
    expect(await steps()).toContain('Building Statement');
  });
});

describe.skipIf(lacksLean)('a Lake project', () => {
  const statement = 'import Mine\ndef Goal : Prop := double 2 = 4';

  it('lends its libraries and packages, read-only, and is audited for axioms too', async () => {
    const root = folderOf({
      'base/lakefile.toml': 'name = "base"\n[[lean_lib]]\nname = "Base"',
      'base/Base.lean': 'def double (n : Nat) := 2 * n\nnotation "⟪" n "⟫" => double n',
      'mine/lakefile.toml':
        'name = "mine"\ndefaultTargets = ["Mine"]\n[[require]]\nname = "base"\npath = "../base"\n[[lean_lib]]\nname = "Mine"',
      'mine/Mine.lean':
        'import Base\ntheorem four : double 2 = 4 := rfl\ntheorem unfinished : double 2 = 4 := sorry\naxiom assumed : double 2 = 4',
    });
    const project = join(root, 'mine');
    const build = () => execFileSync('lake', ['build'], { cwd: project, stdio: 'pipe' });
    const audit = (term: string) =>
      auditProof(statement, `import Statement\nimport Base\ntheorem main : Goal := ${term}`, options({ project }));
    expect((await findLean({ project })).problem).toContain('run `lake build`');
    build();

    expect((await checkStatement(statement, options({ project }))).goal).toBe('⟪2⟫ = 4');
    expect((await audit('four')).status).toBe('accept');
    expect((await audit('unfinished')).reason).toContain('rests on `sorry`');
    expect((await audit('assumed')).reason).toContain('assumes `assumed`');
    const write = `four\n#eval IO.FS.writeFile "${project}/.lake/build/lib/lean/New.olean" ""`;
    expect((await audit(write)).reason).toMatch(/read-only/i);
    expect((await checkStatement(statement, options())).reason).toContain("unknown module prefix 'Mine'");

    writeFileSync(join(project, 'Mine.lean'), 'def other := 1');
    build();
    expect((await checkStatement(statement, options({ project }))).ok).toBe(false);

    writeFileSync(join(project, 'lean-toolchain'), 'leanprover/lean4:v4.1.0\n');
    const { lean } = await findLean();
    vi.stubEnv('PATH', `${lean?.prefix}/bin`);
    expect((await findLean({ project })).problem).toContain('needs Lean 4.1.0');
  });

  it('must be one', async () => {
    expect((await findLean({ project: scratch() })).problem).toContain('not a Lake project');
  });
});

describe.skipIf(lacksLean)('a toolchain', () => {
  it('is found behind a proxy', async () => {
    const { lean } = await findLean();
    const proxy = folderOf({ lean: `#!/bin/sh\nexec "${lean?.prefix}/bin/lean" "$@"` });
    vi.stubEnv('PATH', `${proxy}:${process.env.PATH}`);
    expect((await findLean()).lean).toEqual(lean);
  });

  // Last, since the failure is remembered for the life of the process.
  it('with no C compiler still audits', async () => {
    vi.stubEnv('XDG_CACHE_HOME', scratch());
    const runner = failing(/\/leanc$/, { exitCode: 1 });
    expect((await auditProof(TRUE_GOAL, PROOF, { runner })).status).toBe('accept');
    const gap = await auditProof(TRUE_GOAL, 'import Statement\ntheorem main : Goal := sorry', { runner });
    expect(gap.reason).toContain('rests on `sorry`');
  });
});

it.skipIf(lacksLean)('rejects a folder whose statement runs code, though the proof is sound', async () => {
  const statusWith = async (more) =>
    (await checkFolder(folderOf({ 'Statement.lean': `${TRUE_GOAL}\n${more}\n`, 'Proof.lean': PROOF }), options()))
      .status;
  expect([await statusWith('#eval 1'), await statusWith('-- #eval 1')]).toEqual(['reject', 'accept']);
});
