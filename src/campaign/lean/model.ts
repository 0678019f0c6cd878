import { sha256 } from '../../text/hash.ts';

export const LEAN_FILES = { statement: 'Statement.lean', proof: 'Proof.lean' } as const;
export type LeanPart = keyof typeof LEAN_FILES;

export interface Toolchain {
  version: string;
  /** Changes when a library of the Lake project is rebuilt. */
  librariesHash: string;
  /** The top-level modules that the project adds, such as `Mathlib`. */
  modules: string[];
}

export interface LeanFile {
  text: string;
  hash: string;
  by: 'model' | 'person';
}

/** One lemma of a model's proof. */
export interface Piece {
  name: string;
  code: string;
  /** The lemma whose tries it uses: itself, or the one that it was added to help. */
  owner: string;
  /** Its text when Lean last had nothing against it. */
  finished?: string;
}

export interface Checked {
  statementHash: string;
  proofHash: string;
  toolchain: Toolchain;
  citedAxioms: string[];
}

export interface Formalization {
  /** The claim's id. */
  id: string;
  /** The claim's statement, which the Lean is to say. A question's changes with its answer. */
  meaning: string;
  active: boolean;
  /** Why it is not active. */
  stopped?: string;
  /** How often it was asked for. At zero the person only saved files, and no model writes Lean. */
  requests: number;
  /** The Lean that was last found. */
  toolchain?: Toolchain;
  /** Why Lean cannot be run now. */
  missing?: string;
  /** Rises whenever earlier runs of Lean no longer count. */
  epoch: number;
  /** With `editedAt`, the key of the gate at which the person edited and approved it. */
  statement?: LeanFile & { editedAt?: string };
  /** Versions of the statement so far, and the Formalizer's tries since the person last spoke. */
  drafts: number;
  draftTries: number;
  /** Set while the statement waits to be written again. */
  returned?: string;
  notes: string[];
  approvedHash?: string;
  proof?: LeanFile;
  pieces: Piece[];
  proofCalls: number;
  /** The owner of the lemma that each call was about, since the person last asked. */
  proofTries: string[];
  /** The last accepting audit. It is a mark only while it matches the files and the toolchain. */
  checked?: Checked;
}

/** An error or a `sorry`, as the compiler reported it. */
export interface Remark {
  line: number;
  sorry: boolean;
  headline: string;
  sourceLine: string;
  text: string;
}

export interface StatementRun {
  toolchain: Toolchain;
  /** Empty when it compiles. */
  reason: string;
  remarks: Remark[];
  statementHash: string;
  goal: string;
  axioms: { name: string; type: string }[];
}

export interface AuditRun extends Checked {
  status: 'accept' | 'conditional' | 'reject';
  theorem: string;
  reason: string;
  remarks: Remark[];
  /** Lean read the whole file, so a lemma with no remark is finished. */
  readToEnd: boolean;
}

/** The `data` of each tool's result. Where Lean cannot be run there is none, and `text` says why. */
export interface LeanRuns {
  'lean-find': { toolchain: Toolchain };
  'lean-statement': StatementRun;
  'lean-audit': AuditRun;
}

export type LeanEvent =
  | { type: 'formalization_requested'; claimId: string }
  | { type: 'formalization_stopped'; claimId: string; reason: string; alert: boolean }
  | { type: 'lean_found'; taskKey: string; toolchain: Toolchain }
  | { type: 'lean_missing'; taskKey: string; problem: string }
  | { type: 'lean_file_saved'; claimId: string; part: LeanPart; text: string }
  | { type: 'lean_statement_drafted'; claimId: string; text: string; editedAt?: string }
  | { type: 'lean_statement_returned'; claimId: string; reason: string; note?: string }
  | { type: 'lean_statement_pinned'; claimId: string; hash: string; gateKey: string }
  /** With `owner`, a call about that lemma wrote it. */
  | { type: 'lean_proof_drafted'; claimId: string; pieces: Piece[]; owner?: string }
  | { type: 'lean_checked'; claimId: string; taskKey: string };

export function leanFile(text: string, by: LeanFile['by']): LeanFile {
  return { text, hash: sha256(text), by };
}

export function isPinned({ statement, approvedHash }: Formalization): boolean {
  return statement !== undefined && statement.hash === approvedHash;
}

export function isSameLean(one: Toolchain | undefined, other: Toolchain): boolean {
  return one?.version === other.version && one.librariesHash === other.librariesHash;
}

/** Whether an audit was of the approved statement, this very proof and this Lean. */
export function isAbout(checked: Checked, row: Formalization): boolean {
  return (
    isPinned(row) &&
    checked.statementHash === row.approvedHash &&
    checked.proofHash === row.proof?.hash &&
    isSameLean(row.toolchain, checked.toolchain)
  );
}
