import type { RulesVersion } from '../rules.ts';
export interface ProofStep {
  /** Local to the proof. */
  id: string;
  kind: 'lemma' | 'computation' | 'verdict';
  /** Whether its author claims to have proved it. */
  proved: boolean;
  statement: string;
  argument: string;
  uses: string[];
  /** The steps of the run record that wrote it; none when the person did. */
  origins: string[];
  /** A piece of the person's running text, whose statement only says so. */
  isProse?: boolean;
  /** The marked passages of its author's remarks. They count as marks, and no referee sees them. */
  remarks?: string[];
  /** Scripts with the output that Belay captured. */
  runs?: { script: string; output: string }[];
}

export type FindingClass = 'A' | 'B' | 'C' | 'D' | 'E';

export interface Finding {
  id: string;
  class: FindingClass;
  quote: string;
  text: string;
  /** The pass that raised it. Two findings with different sources were raised twice. */
  source: string;
  /** Where it does not come from a pass on this text that could be read. */
  note?: 'void pass' | 'free check' | 'earlier proof' | 'triage' | 'source';
  /** The rest of its referee's report, which may hold an objection that was not filed. */
  report?: string;
  /** The ruling that it met against an earlier text. */
  upheld?: { by: 'triage' | 'person'; reason: string };
  /** The person upheld it, and its passage still stands, so no Triage can dismiss it. */
  binding?: boolean;
}

export type Severity = 'minor' | 'major';

/** Something that a proof takes on trust. */
export interface Assumption {
  id: string;
  reference: string;
  /** The marked step, whole, so that a card is checked against the very statement assumed. */
  text: string;
  /** No work was named, so `reference` is a passage of the proof, which must not go to a search service. */
  unnamed?: boolean;
  /** The words that place it in the proof, where they are known. */
  quote?: string;
  /** Empty where the mark is in a remark or the Contract. */
  stepId: string;
}

export interface ExternalVerdict {
  id: string;
  referee: string;
  text: string;
}

export interface NewProof {
  id: string;
  claimId: string;
  rules: RulesVersion;
  attempt: number;
  revision: number;
  /** The person wrote it, or it was revised from what they wrote. */
  own: boolean;
  steps: ProofStep[];
  /** The calls that wrote its steps. */
  authors: string[];
  /** Frozen claims and source cards. */
  cites: string[];
  assumptions: Assumption[];
  /** Where a question was posed, the answer that it proves. */
  answer?: string;
  /** By citation key, the entries of its author's bibliography. */
  works?: Record<string, string>;
  firstPassAlone?: boolean;
  /** All that a referee sees. */
  bundle: string;
  hash: string;
  /** The bundle without its layout, so that moving white space does not make a new proof. */
  textKey: string;
  /** What the free checks found. Any entry keeps the proof from the referees. */
  defects: string[];
  /** Findings against earlier proofs, and those of code, for Triage to rule on against this text. */
  carried: Finding[];
  /** The cards that existed when it was submitted. */
  cardCount: number;
}

export interface Proof extends NewProof {
  status: 'in-review' | 'rejected' | 'withdrawn' | 'certified';
  externals: ExternalVerdict[];
  /** How many external verdicts on the certified proof have been ruled on, and how many of those were clean. */
  externalsHeard: number;
  externalsClean: number;
  /** The evidence that was checked against each assumption and found to give it. */
  discharged: Record<string, string>;
  /** The models of its clean passes, once certified. */
  referees: { model: string; family: string }[];
}

/** What Triage's rules need of a text that referees have read. */
export type Refereed = Pick<NewProof, 'hash' | 'rules' | 'steps'>;
