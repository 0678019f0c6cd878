import type { AuditRun, LeanRuns, Remark, StatementRun, Toolchain } from '../campaign/lean/model.ts';
import { runPath } from '../store/layout.ts';
import type { Writer } from '../store/writer.ts';
import {
  auditProof,
  checkStatement,
  clearScratch,
  type Diagnostic,
  findLean,
  formatDiagnostics,
  headline,
  type LeanOptions,
  LeanUnavailable,
  librariesHash,
  topModules,
  tryLean,
} from '../tools/lean/index.ts';
import { runnerFor } from '../tools/sandbox/settings.ts';
import { jobsFolder, type Tool } from './tool.ts';

type Run<Data> = (
  files: { statement: string; proof: string },
  options: LeanOptions,
  toolchain: Toolchain,
) => Promise<{ ok: boolean; text: string; data: Data }>;

const clearings = new WeakMap<Writer, Promise<void>>();

/** Once for each orchestrator, before its first run of Lean. */
function clearLeftovers(writer: Writer, scratchDir: string, isResumable: boolean): Promise<void> {
  const resumed = isResumable ? writer.state.tasks.open().map(({ id }) => id) : [];
  const clearing = clearings.get(writer) ?? clearScratch(scratchDir, resumed);
  clearings.set(writer, clearing);
  return clearing;
}

function leanTool<Data>(run: Run<Data>): Tool {
  return async ({ id, input }, { writer, settings, signal, onOutput }) => {
    const scratchDir = runPath(writer.dir, 'lean');
    const isResumable = settings.compute.backend === 'slurm';
    const options: LeanOptions = {
      runner: runnerFor(settings.compute, jobsFolder(writer.dir)),
      settings: settings.lean,
      scratchDir,
      // The task's id, by which the orchestrator tells at start-up which Slurm jobs are still wanted.
      key: isResumable ? id : undefined,
      signal,
      onProgress: (line) => onOutput(`${line}\n`),
    };
    try {
      await clearLeftovers(writer, scratchDir, isResumable);
      const { lean, problem } = await findLean(settings.lean, options);
      if (!lean) throw new LeanUnavailable(problem);
      const { version, libraries } = lean;
      const toolchain = { version, librariesHash: librariesHash(libraries), modules: topModules(libraries) };
      return await run(JSON.parse(input || '{}'), options, toolchain);
    } catch (error) {
      if (error instanceof LeanUnavailable) return { ok: false, text: error.message };
      throw error;
    }
  };
}

function remarksIn(diagnostics: Diagnostic[]): Remark[] {
  return diagnostics
    .filter(({ severity, sorry }) => severity === 'error' || sorry)
    .map((diagnostic) => {
      const { line, sorry, sourceLine } = diagnostic;
      return { line, sorry, sourceLine, headline: headline(diagnostic), text: formatDiagnostics([diagnostic]) };
    });
}

/** No recording holds their results: a replay runs Lean too, or says that it could not. */
export const leanTools: Record<keyof LeanRuns, Tool> = {
  'lean-find': leanTool<LeanRuns['lean-find']>(async (_files, options, toolchain) => {
    await tryLean(options);
    return { ok: true, text: `Lean ${toolchain.version}`, data: { toolchain } };
  }),
  'lean-statement': leanTool<StatementRun>(async ({ statement }, options, toolchain) => {
    const { ok, reason, diagnostics, statementHash, goal, axioms } = await checkStatement(statement, options);
    const data = { toolchain, reason, remarks: remarksIn(diagnostics), statementHash, goal, axioms };
    return { ok, text: reason || 'Statement.lean compiles.', data };
  }),
  'lean-audit': leanTool<AuditRun>(async ({ statement, proof }, options, toolchain) => {
    const { diagnostics, leanVersion, ...audit } = await auditProof(statement, proof, options);
    const data = { ...audit, toolchain: { ...toolchain, version: leanVersion }, remarks: remarksIn(diagnostics) };
    return { ok: audit.status !== 'reject', text: audit.reason, data };
  }),
};
