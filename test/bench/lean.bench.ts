import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '../../src/paths.ts';
import { checkFolder, checkStatement, findLean } from '../../src/tools/lean/index.ts';
import { runLocally, sandboxProblem } from '../../src/tools/sandbox/index.ts';
import { elapsedMs, median } from './timing.ts';

const CASES = join(packageRoot, 'test/fixtures/lean-cases');
const LAKEFILE = 'name = "bench"\n[[lean_lib]]\nname = "Statement"\n[[lean_lib]]\nname = "Proof"\n';
const PRINT = '\n#print axioms main\n';
const GREP = String.raw`grep -n "sorry\|admit\|native_decide" Proof.lean; grep -n "^axiom" Proof.lean`;

// Each recipe runs with no sandbox, and finds the statement already built.
const RECIPES = {
  'grep, lake build, #print axioms': 'lake build Proof && lake env lean Print.lean',
  'grep, lean, #print axioms from a second file': 'lean -o Proof.olean Proof.lean && lean Print.lean',
  'grep, lean, #print axioms appended to the proof': 'lean Appended.lean',
};

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  return (await elapsedMs(work)) / 1000;
}

async function timeRecipe(source: string, recipe: string): Promise<number> {
  const cwd = mkdtempSync(join(tmpdir(), 'belay-bench-'));
  try {
    cpSync(source, cwd, { recursive: true });
    writeFileSync(join(cwd, 'lakefile.toml'), LAKEFILE);
    writeFileSync(join(cwd, 'Print.lean'), `import Proof${PRINT}`);
    writeFileSync(join(cwd, 'Appended.lean'), readFileSync(join(cwd, 'Proof.lean'), 'utf8') + PRINT);
    await execa('lake', ['build', 'Statement'], { cwd });
    const env = { LEAN_PATH: '.lake/build/lib/lean:.' };
    return await secondsOf(() => execa('sh', ['-c', `${GREP}; ${recipe}`], { cwd, env, reject: false }));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** The methods take turns on each case, so that they share the machine's load. The case that never ends is left out. */
export default async function (): Promise<void> {
  const problem = (await findLean()).problem ?? (await sandboxProblem());
  if (problem) return console.log(`Skipped. ${problem}`);
  const options = { runner: runLocally };
  const times: Record<string, number[]> = {};
  const note = (method: string, seconds: number): void => {
    times[method] = [...(times[method] ?? []), seconds];
  };
  for (const name of readdirSync(CASES).filter((name) => name !== 'bad-nontermination')) {
    const folder = join(CASES, name);
    await checkStatement(readFileSync(join(folder, 'Statement.lean'), 'utf8'), options);
    note('audit, in the sandbox', await secondsOf(() => checkFolder(folder, options)));
    for (const [method, recipe] of Object.entries(RECIPES)) note(method, await timeRecipe(folder, recipe));
  }
  console.table(
    Object.entries(times).map(([method, seconds]) => {
      const rounded = seconds.map((value) => Number(value.toFixed(2)));
      return { method, cases: rounded.length, 'median, s': median(rounded), 'slowest, s': Math.max(...rounded) };
    }),
  );
}
