export type GateKind =
  | 'contract'
  | 'settled'
  | 'source'
  | 'ladder'
  | 'finding'
  | 'defect'
  | 'read-through'
  | 'weakening'
  | 'depth'
  | 'lift'
  | 'counterexample'
  | 'conflict'
  | 'mismatch'
  | 'retraction'
  | 'lean-statement'
  | 'sign-off'
  | 'budget'
  | 'provider'
  | 'reply'
  | 'discrepancy';

export interface Choice {
  id: string;
  label: string;
  /** The most that the output of the calls it leads to can cost, before any revision. */
  costUsd?: number;
  /** What the note must say, when the choice needs one. */
  needsNote?: string;
  /** Text that the person may edit before choosing. */
  draft?: string;
}

export interface Evidence {
  heading: string;
  text: string;
}

export interface NewGate {
  /** Stable across restarts: one key is asked once. */
  key: string;
  kind: GateKind;
  claimId?: string;
  question: string;
  evidence: Evidence[];
  choices: Choice[];
  recommended?: string;
}

export interface Answer {
  choice: string;
  note: string;
  /** The choice's draft, as the person edited it. */
  edited?: string;
  by: 'person' | 'order' | 'recording';
}

export interface Gate extends NewGate {
  id: string;
  status: 'open' | 'answered' | 'withdrawn';
  openedAt: string;
  answer?: Answer;
}

/** The answers that a standing order may give. None approves a statement, signs, dismisses a finding or raises the cap. */
export const STANDING_ORDERS: Partial<Record<GateKind, string[]>> = {
  source: ['decline'],
  settled: ['continue'],
  ladder: ['approve'],
  finding: ['uphold'],
  defect: ['fresh'],
  'read-through': ['weaken', 'set-aside'],
  lift: ['adopt', 'parent', 'set-aside'],
  counterexample: ['drop'],
  mismatch: ['dismiss'],
};
