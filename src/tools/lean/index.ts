import { join } from 'node:path';
import { programIn } from '../../campaign/lean/source.ts';
import { readText } from '../../system/files.ts';
import { sha256 } from '../../text/hash.ts';
import { type ProofFacts, replayProof, type StatementFacts } from './checker.ts';
import { compileProof } from './compile.ts';
import type { Diagnostic } from './diagnostics.ts';
import { pin } from './pin.ts';
import { LeanUnavailable } from './toolchain.ts';
import { inWorkspace, type LeanOptions, lastWords } from './workspace.ts';

export { type Diagnostic, formatDiagnostics, headline } from './diagnostics.ts';
export { librariesHash, topModules } from './project.ts';
export { leanSettings } from './settings.ts';
export { findLean, LeanUnavailable } from './toolchain.ts';
export { clearScratch, type LeanOptions } from './workspace.ts';

/** `goal` and the axioms' types are printed from the compiled terms, without the statement's own notation. */
interface StatementCheck extends StatementFacts {
  ok: boolean;
  /** Empty when `ok`. */
  reason: string;
  diagnostics: Diagnostic[];
  leanVersion: string;
  statementHash: string;
}

interface AuditOptions extends LeanOptions {
  /** A helper to audit in place of `main`. It may state anything, so its acceptance says nothing about `Goal`. */
  theorem?: string;
}

interface Audit {
  status: 'accept' | 'conditional' | 'reject';
  theorem: string;
  /** All that the theorem rests on, the standard ones included. Empty if it was rejected before they were known. */
  axioms: string[];
  /** What a conditional verdict depends on: the statement's own axioms among `axioms`. */
  citedAxioms: string[];
  reason: string;
  warnings: string[];
  diagnostics: Diagnostic[];
  /** The compiler got to the end of the proof, so `diagnostics` is all that it had to say. */
  readToEnd: boolean;
  leanVersion: string;
  statementHash: string;
  proofHash: string;
}

type Verdict = Pick<Audit, 'status' | 'axioms' | 'citedAxioms' | 'reason' | 'warnings'>;

/** Throws `LeanUnavailable` unless Lean starts in the sandbox. */
export function tryLean(options: LeanOptions): Promise<void> {
  return inWorkspace(options, async (workspace) => {
    const result = await workspace.run({ argv: [workspace.program('lean'), '--version'] });
    if (result.exitCode !== 0)
      throw new LeanUnavailable(`Lean does not start in the sandbox (${lastWords(result)}). See docs/lean.md.`);
  });
}

export function checkStatement(statementText: string, options: LeanOptions): Promise<StatementCheck> {
  return inWorkspace(options, async (workspace) => {
    const pinned = await pin(workspace, statementText);
    return {
      ...(pinned.olean
        ? { ok: true, reason: '', goal: pinned.goal, axioms: pinned.axioms }
        : { ok: false, reason: pinned.problem, goal: '', axioms: [] }),
      diagnostics: pinned.diagnostics,
      leanVersion: workspace.lean.version,
      statementHash: sha256(statementText),
    };
  });
}

function rejection(reason: string, axioms: string[] = []): Verdict {
  return { status: 'reject', axioms, citedAxioms: [], reason, warnings: [] };
}

function verdictOn({ axioms, cited, unusedSorries, unusedAxioms }: ProofFacts, theorem: string): Verdict {
  const claim = theorem === 'main' ? '`main` proves `Goal`' : `\`${theorem}\` is proved`;
  const assumed = cited.map((name) => `\`${name}\``).join(', ');
  return {
    status: cited.length > 0 ? 'conditional' : 'accept',
    axioms,
    citedAxioms: cited,
    reason: assumed
      ? `${claim} if what Statement.lean cites is true: ${assumed}.`
      : `${claim} with no axiom beyond Lean's standard three.`,
    warnings: [
      ...unusedSorries.map((name) => `\`${name}\` has a \`sorry\`, but \`${theorem}\` does not use it.`),
      ...unusedAxioms.map((name) => `Proof.lean declares the axiom \`${name}\`, but \`${theorem}\` does not use it.`),
    ],
  };
}

/** Throws `LeanUnavailable` when Lean or the sandbox is missing, as the other calls here do. */
export function auditProof(statementText: string, proofText: string, options: AuditOptions): Promise<Audit> {
  const { theorem = 'main' } = options;
  return inWorkspace(options, async (workspace) => {
    const audit = (verdict: Verdict, diagnostics: Diagnostic[], readToEnd = false): Audit => ({
      ...verdict,
      theorem,
      diagnostics,
      readToEnd,
      leanVersion: workspace.lean.version,
      statementHash: sha256(statementText),
      proofHash: sha256(proofText),
    });
    const statement = await pin(workspace, statementText);
    if (!statement.olean) return audit(rejection(statement.problem), statement.diagnostics);
    const proof = await compileProof(workspace, statement.olean, proofText);
    if (!proof.olean) return audit(rejection(proof.problem), proof.diagnostics, proof.readToEnd);
    const facts = await replayProof(workspace, { statement: statement.olean, proof: proof.olean }, theorem);
    return audit(
      'refused' in facts ? rejection(facts.refused, facts.axioms) : verdictOn(facts, theorem),
      proof.diagnostics,
      true,
    );
  });
}

/** Reads the two source files and nothing else, so lakefiles and build products in the folder play no part. */
export async function checkFolder(folder: string, options: AuditOptions): Promise<Audit> {
  const statement = readText(join(folder, 'Statement.lean'));
  const audit = await auditProof(statement, readText(join(folder, 'Proof.lean')), options);
  // No gate shows the person the goal as it was compiled, so its text must be all that there is to it.
  const program = audit.status !== 'reject' && programIn(statement);
  if (!program) return audit;
  return { ...audit, ...rejection(`Statement.lean runs code (\`${program}\`), so \`Goal\` may not be what it reads.`) };
}
