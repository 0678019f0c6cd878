/** The lane of the root agent. In the ladder architecture it is the orchestrator together with the person. */
export const ROOT_LANE = 'R';

export const STEP_KINDS = [
  'idea',
  'lemma',
  'computation',
  'check',
  'objection',
  'blocked',
  'verdict',
  'redirect',
] as const;
export type StepKind = (typeof STEP_KINDS)[number];

export const STEP_STATUSES = ['proved', 'open', 'heuristic', 'partial', 'blocked', 'refuted', 'superseded'] as const;
export type StepStatus = (typeof STEP_STATUSES)[number];

export interface Message {
  type: 'message';
  id: string;
  kind: 'brief' | 'continuation' | 'return';
  from: string;
  to: string;
  /** ISO 8601, as are all times in a record. */
  at: string;
}

export interface Step {
  type: 'step';
  id: string;
  lane: string;
  t: string;
  /** The message that carried the step. R's steps have none. */
  return?: string;
  kind: StepKind;
  status: StepStatus;
  statement: string;
  argument: string;
  parents: string[];
  /** The parents that the step examines rather than uses. */
  about?: string[];
  outcome?: string;
}

export interface RunRecord {
  messages: Message[];
  steps: Step[];
}

export interface Violation {
  rule: string;
  ids: string[];
  message: string;
}
