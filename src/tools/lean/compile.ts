import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SandboxResult } from '../sandbox/index.ts';
import { type Diagnostic, DiagnosticReader, headline } from './diagnostics.ts';
import { lastWords, MAX_COMPILED_BYTES, STACK_KB, THREADS, type Workspace } from './workspace.ts';

const MAX_SOURCE_BYTES = 4_000_000;

/** `readToEnd`: the compiler was not stopped early, so the diagnostics are all that it had to say. */
type Compiled = { diagnostics: Diagnostic[]; readToEnd?: boolean } & (
  | { olean: Buffer; problem?: undefined }
  | { olean?: undefined; problem: string }
);

/** The run is over, so nothing can swap the file between the look and the read. */
function readOutput(path: string): Buffer | undefined {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size > 0 && stats.size <= MAX_COMPILED_BYTES ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

function failureOf(result: SandboxResult, diagnostics: Diagnostic[]): string | undefined {
  if (result.exitCode === 0) return undefined;
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) return `does not compile. ${headline(error)}`;
  return `stopped the compiler (${lastWords(result)}). If it ran out of memory, raise \`memory_mb\` under [lean].`;
}

/** Compiling runs the author's code, so only the bytes of the one output file leave the folder. */
async function compile(
  workspace: Workspace,
  module: 'Statement' | 'Proof',
  text: string,
  flags: string[],
  importFolders: string[],
): Promise<Compiled> {
  const file = `${module}.lean`;
  if (Buffer.byteLength(text) > MAX_SOURCE_BYTES)
    return { diagnostics: [], problem: `${file} is over the limit of ${MAX_SOURCE_BYTES / 1e6} MB. Shorten it.` };
  workspace.progress(`Building ${module}`);
  const workDir = workspace.folder({ [file]: text });
  const live = new DiagnosticReader(file, text);
  // The sandbox limits memory. Lean's own limit would count the libraries that it maps, which are gigabytes.
  const limits = ['--memory=0', `--threads=${THREADS}`, `--tstack=${STACK_KB}`];
  const result = await workspace.run({
    // On a pipe, Lean holds its messages back until it exits, and loses them if it is stopped.
    argv: ['stdbuf', '-oL', workspace.program('lean'), '--json', ...limits, ...flags, '-o', `${module}.olean`, file],
    env: { LEAN_PATH: [...importFolders, ...workspace.lean.libraries].join(':') },
    readOnly: importFolders,
    workDir,
    onOutput: (chunk) => {
      for (const diagnostic of live.read(chunk)) {
        workspace.progress(headline(diagnostic));
        if (diagnostic.severity === 'error' || diagnostic.sorry) workspace.progress(`  | ${diagnostic.sourceLine}`);
      }
    },
  });
  // Read again, since a runner need not stream and its stream mixes in standard error.
  const diagnostics = new DiagnosticReader(file, text).read(`${result.stdout}\n`);
  const failure = workspace.limitReached(result) ?? failureOf(result, diagnostics);
  const olean = failure ? undefined : readOutput(join(workDir, `${module}.olean`));
  workspace.progress(`${olean ? 'Built' : 'Failed to build'} ${module} (${(result.elapsedMs / 1000).toFixed(1)}s)`);
  if (olean) return { diagnostics, olean, readToEnd: true };
  const cause = failure ?? 'left no usable compiled file. Remove any code that runs while it compiles.';
  return { diagnostics, problem: `${file} ${cause}`, readToEnd: result.exitCode === 1 };
}

export async function compileStatement(workspace: Workspace, text: string): Promise<Compiled> {
  if (/^\s*set_option\s+autoImplicit\s+true\b/m.test(text)) {
    const problem = 'Statement.lean turns on `autoImplicit`, which makes a misspelt name a variable. Declare each one.';
    return { diagnostics: [], problem };
  }
  return compile(workspace, 'Statement', text, ['-DautoImplicit=false'], []);
}

export function compileProof(workspace: Workspace, statement: Buffer, text: string): Promise<Compiled> {
  return compile(workspace, 'Proof', text, [], [workspace.folder({ 'Statement.olean': statement })]);
}
