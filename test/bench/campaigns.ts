import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../src/paths.ts';
import { ladderOf, lemma, reply, SOUND, verdict } from '../support/replies.ts';
import { runRulesOnly } from '../support/rules-only.ts';

/**
 * A step here is a lemma of a frozen proof. A reply holds at most 2,000 steps, one of which is its verdict.
 * With `isRun`, a running orchestrator is measured too.
 */
export const SIZES = {
  '100 steps': { rungs: 5, lemmas: 20 },
  '10,000 steps': { rungs: 50, lemmas: 200 },
  '100,000 steps': { rungs: 50, lemmas: 1999, isRun: true },
  '2,000 rungs': { rungs: 1999, lemmas: 5, isRun: true },
};

/** With no programs to find, a run makes no PDFs, which would take longer than all else. */
const WITHOUT_TEX = { ...process.env, PATH: '' };

/** Runs the Belay of a checkout, and gives what it printed. */
export function belayOf(root: string, cwd?: string, env: NodeJS.ProcessEnv = WITHOUT_TEX, statuses = [0, 3]) {
  return (...args: string[]): string => {
    const program = [join(root, 'bin', 'belay'), ...args];
    const { status, stdout, stderr } = spawnSync(process.execPath, program, {
      cwd,
      env,
      encoding: 'utf8',
      maxBuffer: 1e9,
    });
    if (!statuses.includes(status)) throw new Error(`belay ${args.join(' ')}: ${stderr || stdout}`);
    return stdout;
  };
}

/** Settings for a model that answers at once, with the reply that `replies` holds for its role. */
export function scriptedSettings(folder: string, replies: Record<string, string>): string {
  mkdirSync(folder, { recursive: true });
  for (const [role, text] of Object.entries(replies)) writeFileSync(join(folder, role), text);
  const command = ['/bin/sh', '-c', 'PATH=/usr/bin:/bin; cat "$0/$(sed -n "s/^ROLE: //p" | sed -n 1p)"', folder];
  const path = join(folder, 'belay.toml');
  writeFileSync(
    path,
    `[providers.main]\nkind = "command"\ncommand = ${JSON.stringify(command)}\nmax_calls = 1000000\n`,
  );
  return path;
}

export function soundReplies({ rungs, lemmas }): Record<string, string> {
  const steps = Array.from({ length: lemmas }, (_, index) =>
    lemma(index + 1, `Since $\\frac{1}{n} > ${index}$, it holds.`, index > 0 ? { uses: index } : {}),
  );
  const prompt = '# THE PARTIAL RESULTS\n### L1\n## STATEMENT\nIt holds.';
  return {
    ...Object.fromEntries(Object.entries(SOUND).map(([role, answer]) => [role, answer(prompt)])),
    planner: ladderOf(rungs),
    prover: reply(...steps, verdict('complete', 'By the last step.', { uses: lemmas })),
    colleague: 'It holds by the last step.',
  };
}

/** The rules alone climb much sooner than the program, but only today's are at hand. */
async function climb(root: string, dir: string, replies: Record<string, string>): Promise<void> {
  if (root !== packageRoot) return void belayOf(root)('run', dir);
  const send = async ({ prompt }, { onStart }) => {
    onStart();
    return { kind: 'reply', stop: 'finished', text: replies[/^ROLE: (\S+)/.exec(prompt.instructions)[1]] };
  };
  await runRulesOnly(dir, { connect: async () => ({ send }) });
}

/** A whole campaign in `home`, climbed by the Belay at `root` unless it is there already. */
export async function climbed(root: string, home: string, size): Promise<string> {
  const [dir, unfinished] = ['campaign', 'unfinished'].map((name) => join(home, name));
  if (existsSync(dir)) return dir;
  rmSync(home, { recursive: true, force: true });
  const replies = soundReplies(size);
  const settings = scriptedSettings(join(home, 'model'), replies);
  const belay = belayOf(root, home);
  // The released version always plans a ladder, and has no such setting.
  if (root === packageRoot) writeFileSync(settings, '[strategy]\ndirect = false\n', { flag: 'a' });
  writeFileSync(join(home, 'bench.md'), 'It holds.');
  belay('new', 'bench.md', '--config', settings, '--dir', unfinished);
  // A file in the folder's place spares the checkpoint after each rung, which would double the time.
  const checkpoints = join(unfinished, 'checkpoints');
  rmSync(checkpoints, { recursive: true, force: true });
  writeFileSync(checkpoints, '');
  belay('run', unfinished);
  belay('answer', unfinished, 'G1', 'reading-1');
  belay('run', unfinished);
  belay('answer', unfinished, 'G2', 'approve');
  await climb(root, unfinished, replies);
  const { chain } = JSON.parse(belay('run', unfinished, '--json'));
  const frozen = chain.filter(({ status }) => status === 'frozen').length;
  if (frozen <= size.rungs) throw new Error(`Only ${frozen} statements were frozen in ${unfinished}`);
  rmSync(checkpoints);
  renameSync(unfinished, dir);
  return dir;
}
