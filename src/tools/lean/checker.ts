import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ownFile } from '../../paths.ts';
import { readText } from '../../system/files.ts';
import { plain } from '../../text/terminal.ts';
import { readCached, writeCached } from './cache.ts';
import { LeanUnavailable } from './toolchain.ts';
import { lastWords, type Workspace } from './workspace.ts';

const text = z.string().transform(plain);
const refusalShape = z.strictObject({ refused: text, axioms: z.array(text).optional() });
const statementShape = z.strictObject({ goal: text, axioms: z.array(z.strictObject({ name: text, type: text })) });
const proofShape = z.strictObject({
  axioms: z.array(text),
  cited: z.array(text),
  unusedSorries: z.array(text),
  unusedAxioms: z.array(text),
});

type Refusal = z.infer<typeof refusalShape>;
export type StatementFacts = z.infer<typeof statementShape>;
export type ProofFacts = z.infer<typeof proofShape>;

const withoutCompiler = new Set<string>();

export function checkerSource(): string {
  return readText(ownFile('src/tools/lean/Checker.lean'));
}

/** A native checker starts ten times faster than `lean --run`, which first imports all of Lean. It needs a C compiler. */
async function nativeChecker(workspace: Workspace, source: string): Promise<Buffer | undefined> {
  const { identity, prefix, version } = workspace.lean;
  const key = ['checker', identity, source];
  const cached = readCached(key);
  if (cached || withoutCompiler.has(identity)) return cached;
  workspace.progress(`Compiling the checker for Lean ${version}`);
  const workDir = workspace.folder({ 'Checker.lean': source });
  const job = { workDir, readOnly: [prefix], limits: { wallSeconds: 600, memoryMb: 8192 } };
  const toC = await workspace.run({ ...job, argv: [workspace.program('lean'), '-c', 'Checker.c', 'Checker.lean'] });
  if (toC.exitCode !== 0)
    throw new LeanUnavailable(
      `Belay's checker does not compile with Lean ${version} (${lastWords(toC)}). It is tested with Lean 4.33.`,
    );
  const linking = ['-leanshared', '-lleanshared', `-Wl,-rpath,${prefix}/lib/lean`];
  const linked = await workspace.run({
    ...job,
    argv: [workspace.program('leanc'), '-O1', '-DNDEBUG', '-o', 'checker', 'Checker.c', ...linking],
  });
  const starts = linked.exitCode === 0 && (await workspace.run({ ...job, argv: ['./checker'] })).exitCode === 0;
  if (!starts) {
    withoutCompiler.add(identity);
    return undefined;
  }
  const program = readFileSync(join(workDir, 'checker'));
  writeCached(key, program);
  return program;
}

/** The checker's sandbox has no writable folder, and holds nothing of the author's but `files`. */
async function ask<T>(
  workspace: Workspace,
  shape: z.ZodType<T>,
  files: Record<string, Buffer>,
  argumentsIn: (folder: string) => string[],
): Promise<T | Refusal> {
  const source = checkerSource();
  const native = await nativeChecker(workspace, source);
  const name = native ? 'checker' : 'Checker.lean';
  const folder = workspace.folder({ ...files, [name]: native ?? source });
  const checker = join(folder, name);
  chmodSync(checker, 0o700);
  workspace.progress('Checking with the kernel');
  const result = await workspace.run({
    argv: [...(native ? [] : [workspace.program('lean'), '--run']), checker, ...argumentsIn(folder)],
    env: { BELAY_LEAN_LIBRARIES: workspace.lean.libraries.join(':'), LEAN_ABORT_ON_PANIC: '1' },
    readOnly: [folder],
  });
  const limit = workspace.limitReached(result);
  if (limit) return { refused: `The kernel's second check ${limit}` };
  if (result.exitCode === 126 || result.exitCode === 127)
    throw new LeanUnavailable(`The checker cannot start (${lastWords(result)}). Let programs run from that folder.`);
  try {
    // `lean --run` prints any warnings about the checker first.
    const answer = result.stdout.trimEnd().split('\n').at(-1) ?? '';
    if (result.exitCode === 0) return z.union([refusalShape, shape]).parse(JSON.parse(answer));
  } catch {
    // An answer that cannot be read is a crash.
  }
  return {
    refused: `The checker crashed (${lastWords(result)}), so nothing is established. Remove any code that runs while compiling, or raise \`memory_mb\` under [lean].`,
  };
}

// Neither file is named *.olean, so no import can load one unchecked.
export function describeStatement(workspace: Workspace, statement: Buffer): Promise<StatementFacts | Refusal> {
  return ask(workspace, statementShape, { statement }, (folder) => ['statement', join(folder, 'statement')]);
}

export function replayProof(
  workspace: Workspace,
  files: { statement: Buffer; proof: Buffer },
  theorem: string,
): Promise<ProofFacts | Refusal> {
  return ask(workspace, proofShape, files, (folder) => [
    'proof',
    join(folder, 'statement'),
    join(folder, 'proof'),
    theorem,
  ]);
}
