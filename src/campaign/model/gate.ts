import type { RoleName } from './role.ts';

/** Each kind of gate, with the choices that it may offer. */
interface ChoiceIds {
  contract: `reading-${number}` | 'redraft';
  settled: 'accept' | 'continue';
  source: 'provide' | 'decline';
  ladder: 'approve' | 'reorder' | 'top' | 'replan';
  finding: 'uphold' | 'dismiss';
  defect: 'fresh' | 'set-aside';
  'read-through': 'go-on' | 'hold' | 'weaken' | 'hint' | 'set-aside';
  weakening: `W${string}` | 'again' | 'none';
  depth: 'stop' | 'descend';
  lift: 'adopt' | 'parent' | 'set-aside';
  counterexample: 'negate' | 'repair' | 'drop' | 'dismiss';
  conflict: 'counterexample' | 'proof';
  mismatch: 'correct' | 'dismiss';
  amendment: 'amend' | 'keep';
  retraction: 'retract' | 'keep';
  'lean-statement': 'approve' | 'redraft' | 'decline';
  'sign-off': 'sign' | 'waive' | 'challenge';
  budget: 'use-rest' | 'raise' | 'release' | 'set' | 'allow' | 'stop';
  provider: 'retry';
  reply: 'retry' | 'drop';
  discrepancy: 'stop' | 'accept';
}

export type GateKind = keyof ChoiceIds;
export type ChoiceId<Kind extends GateKind = GateKind> = ChoiceIds[Kind];

export interface Choice<Kind extends GateKind = GateKind> {
  id: ChoiceId<Kind>;
  label: string;
  /** The calls that it leads to, before any tool turn or revision. */
  leadsTo?: RoleName[];
  /** Where they are one conversation: what a reply costs as a later call's input, as a share of what it cost as output. */
  carriedShare?: number;
  /** What those calls reserve: their prompts, and their whole output limits. */
  costUsd?: number;
  /** Some of them go to a command, and are not in `costUsd`. */
  isUnpriced?: boolean;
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

export interface Answer<Kind extends GateKind = GateKind> {
  choice: ChoiceId<Kind>;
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
export const STANDING_ORDERS: { [Kind in GateKind]?: ChoiceId<Kind>[] } = {
  source: ['decline'],
  settled: ['continue'],
  ladder: ['approve'],
  finding: ['uphold'],
  defect: ['fresh'],
  'read-through': ['weaken', 'set-aside'],
  lift: ['adopt', 'parent', 'set-aside'],
  counterexample: ['drop'],
  mismatch: ['dismiss'],
  budget: ['use-rest'],
};
