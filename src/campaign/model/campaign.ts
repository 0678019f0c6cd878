import type { RulesVersion } from '../rules.ts';
import type { Core } from './claim.ts';
import type { Answer } from './gate.ts';

/** Those in which R is a model. */
export const TEAM_ARCHITECTURES = ['vanilla', 'check', 'paired', 'memory'] as const;
export type TeamArchitecture = (typeof TEAM_ARCHITECTURES)[number];

export const ARCHITECTURES = ['ladder', ...TEAM_ARCHITECTURES] as const;
export type Architecture = (typeof ARCHITECTURES)[number];

/** `verify` and `prove` are one-statement campaigns; `prospect` reads papers for problems; `imported` is a run record to look at. */
export type Mode = Architecture | 'verify' | 'prove' | 'review' | 'prospect' | 'imported';

export const BUDGET_STATES = ['GREEN', 'AMBER', 'RED', 'RESERVE'] as const;
export type BudgetState = (typeof BUDGET_STATES)[number];

export type Outcome = 'open' | 'proved' | 'refuted' | 'settled';

export interface Origin {
  /** Tells this campaign from any other, also after it is moved or restored. */
  uuid: string;
  name: string;
  mode: Mode;
  rootId: string;
  /** Those in force. */
  rules: RulesVersion;
  /** The statement verbatim, and what the user's file sets around it. */
  posed: string;
  context: string;
  macros: string;
  sourceName: string;
  /** Rule on the first pass before buying the other four. Slower, and cheaper when most proofs are wrong. */
  firstPassAlone?: boolean;
  /** A one-statement campaign that asks the person to sign its result, as a member of a sweep does. */
  asksSignature?: boolean;
  /** Set when the campaign replays a recording: its name, and the answers by gate key. */
  replay?: { name: string; answers: Record<string, Omit<Answer, 'by'>> };
}

/** A problem as the person gave it. */
export type Posed = Pick<Origin, 'name' | 'posed' | 'context' | 'macros' | 'sourceName'>;

/** The part of the settings that rules depend on. It is logged, so that the log alone explains each decision. */
export interface Policy {
  capUsd: number;
  provers: number;
  /** Try the conjecture itself before planning a ladder. */
  direct: boolean;
  /** The most waves on one statement before the person must look. */
  waves: number;
  /** Literature access is switched off. */
  offline?: true;
  formalize: boolean;
  leanTries: number;
  team: { agents: number; rounds: number; checkers?: boolean };
  /** By role, the price of a call that uses its whole output allowance. */
  ceilingsUsd: Record<string, number>;
  /** The roles that go to a command, whose cost Belay cannot see. */
  unpriced?: string[];
  /** By role, a digest of the servers, key variables and models that it reaches. */
  endpoints?: Record<string, string>;
}

/** What a role with the python tool is told of it. A referee is not offered a long search. */
export interface SandboxOffer {
  text: string;
  long?: string;
  /** The person's data and code. */
  material?: string;
}

export interface Purchase {
  reserveUsd: number;
  /** What must be left over afterwards: a Prover's five passes. */
  thenUsd: number;
  /** It opens new work rather than closing a loop. */
  opensWork: boolean;
  /** What it would reserve with the smallest output limit worth having, where the whole limit cannot be paid for. */
  leastUsd?: number;
}

export interface Campaign extends Origin {
  id: 'campaign';
  policy: Policy;
  sandbox?: SandboxOffer;
  capUsd: number;
  spentUsd: number;
  /** What was spent before a restore. The budget's states are shares of what has been allowed since. */
  baseUsd: number;
  /** The part of `spentUsd` that is a reservation or a replay's guess, not a provider's count. */
  estimatedUsd: number;
  reservedUsd: number;
  /** A state that the person set; the stricter of this and the spending applies. */
  floor: BudgetState;
  /** Set while work waits for money. */
  shortfall?: { neededCapUsd: number; waiting: string; purchase?: Purchase };
  /** Set while the series that it belongs to holds a call back. It says why. */
  heldBySeries?: string;
  /** The person has chosen to use what AMBER would keep back. It lasts until the cap is raised. */
  usesRest?: boolean;
  /** A call that cost more than was reserved for it, so that the cap cannot be kept with its provider. */
  overrunId?: string;
  /** Finished calls that went to a command. `spentUsd` knows nothing of them. */
  unpricedCalls: number;
  /** By role, the most that has been reserved for a prompt. */
  promptsUsd: Record<string, number>;
  /** A log that may not know all that was spent buys nothing until the person says what it may spend. */
  unconfirmed: boolean;
  /** Why, unless it was restored. */
  doubt?: string;
  /** The event that gave this log its money: its creation, or the person's last confirmation. */
  fundedSeq: number;
  budgetEpoch: number;
  /** Rises whenever a provider that turned us away deserves another try. */
  providerEpoch: number;
  /** Set when a check of the campaign itself failed. Nothing is bought meanwhile. */
  discrepancy?: { number: number; problems: string[] };
  /** Problems that the person has seen and accepted. */
  acceptedProblems: string[];
  paused: boolean;
  /** Whether the Reviser may work. Only `verify` turns it off. */
  repair: boolean;
  outcome: Outcome;
  signature?: { claimId: string; waiver?: string; at: string };
  /** A changed Contract that waits at its gate, with the event that proposed it. */
  amendment?: { claimId: string; statement: string; core: Core; seq: number };
  /** How many have been made. A signature from before one is never used again. */
  amendments?: number;
  ladderApproved: boolean;
  /** The claims that are worked one at a time, in order. */
  ladder: string[];
  standingOrders: Record<string, string>;
  callsFinished: number;
  cycles: number;
  sessions: number;
  counters: Record<string, number>;
}

export interface Hint {
  id: string;
  /** Without one, the hint is for every statement. */
  claimId?: string;
  text: string;
}

/** Something that the person asked for outside the method's own order. */
export interface Errand {
  id: string;
  kind: 'strategist' | 'weakener' | 'refuter' | 'explain' | 'ask' | 'match';
  claimId: string;
  text: string;
  done: boolean;
}

export interface Spending {
  id: string;
  by: 'role' | 'claim' | 'model' | 'provider';
  name: string;
  calls: number;
  costUsd: number;
  /** Some of the calls went to a command, and are not in `costUsd`. */
  isUnpriced?: boolean;
}

/** One line of "what changed". */
export interface News {
  id: string;
  at: string;
  text: string;
  claimId?: string;
  /** Set when the person should be told at once. */
  alert?: 'gate' | 'budget' | 'wait' | 'stop' | 'result';
}

export interface Receipt {
  id: string;
  refusal?: string;
}

/** The key of something that is done once. */
export interface Done {
  id: string;
}
