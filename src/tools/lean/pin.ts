import { readCached, writeCached } from './cache.ts';
import { checkerSource, describeStatement, type StatementFacts } from './checker.ts';
import { compileStatement } from './compile.ts';
import type { Diagnostic } from './diagnostics.ts';
import { librariesHash } from './project.ts';
import type { Workspace } from './workspace.ts';

type Pinned = { diagnostics: Diagnostic[] } & (
  | (StatementFacts & { olean: Buffer; problem?: undefined })
  | { olean?: undefined; problem: string }
);

/** Compiles and checks a statement, once for each text, toolchain and build of the libraries. Failures are not kept. */
export async function pin(workspace: Workspace, text: string): Promise<Pinned> {
  const { identity, libraries } = workspace.lean;
  const key = ['statement', identity, librariesHash(libraries), checkerSource(), text];
  const cached = readCached(key);
  if (cached) {
    const entry = JSON.parse(cached.toString());
    return { ...entry, olean: Buffer.from(entry.olean, 'base64') };
  }
  const compiled = await compileStatement(workspace, text);
  if (!compiled.olean) return compiled;
  const facts = await describeStatement(workspace, compiled.olean);
  if ('refused' in facts) return { diagnostics: compiled.diagnostics, problem: facts.refused };
  const pinned = { ...compiled, ...facts };
  writeCached(key, Buffer.from(JSON.stringify({ ...pinned, olean: pinned.olean.toString('base64') })));
  return pinned;
}
