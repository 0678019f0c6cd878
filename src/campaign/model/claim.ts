import type { ProofStep } from '../certification/model.ts';

/** The fixed part of a Contract, beside the statement. Changing any of it makes a new claim. */
export interface Core {
  definitions: string;
  quantifiers: string;
  conventions: string;
  solution: string;
  known: string;
}

interface Descent {
  depth: number;
  axis: string;
  givesUp: string;
  evades: string;
  doesNotEstablish: string;
}

type ClaimKind = 'root' | 'rung' | 'weakening' | 'goal' | 'lemma' | 'correction' | 'negation';

export type ClaimStatus =
  | 'open'
  | 'frozen'
  | 'conditional'
  | 'refuted'
  | 'rejected'
  | 'set-aside'
  | 'settled'
  | 'suspended'
  | 'retracted'
  | 'superseded';

export interface Attempt {
  number: number;
  /** Attempts of one cycle are one wave of Provers. A proof that was handed in belongs to none. */
  cycle?: number;
  plan?: { id: string; text: string };
  /** It went straight at the conjecture, before any ladder. */
  direct?: boolean;
  /** How things stood with the statement that it serves when its wave began. */
  before?: { round: number; known: number; spentUsd: number };
  ended?: Ending;
}

/** A lemma that an attempt lacked. */
export interface MissingLemma {
  statement: string;
  /** Why it would be enough, and what was tried on it. */
  why: string;
}

export interface Ending {
  reason: string;
  survivingDefect?: string;
  /** Success ended it, so it has not failed. */
  certified?: boolean;
  missing?: MissingLemma[];
  /** The jobs of its authors, whose experiments others may now see. */
  jobKeys?: string[];
}

export interface NewClaim {
  id: string;
  kind: ClaimKind;
  title: string;
  statement: string;
  core: Core;
  /** False until the person has approved a Contract for it. */
  pinned: boolean;
  /** What it weakens, negates, corrects or was cut from. */
  parentId?: string;
  /** It denies a question, and so is an answer to it. */
  answersNo?: boolean;
  descent?: Descent;
  /** Difficulty is expected to jump here, so the Strategist plans before the first Prover. */
  jump?: boolean;
  /** How many attempts Provers may make in the harness's own order. Zero when only a proof that was handed in is refereed. */
  attemptLimit: number;
  /** The job that gave rise to it, so that one job gives rise to one claim. */
  sourceJob?: string;
  /** The claim whose place it took, when a Contract was amended. */
  supersedes?: string;
  /** The imported result that it repeats, so that it can be refereed here. It speaks that campaign's language. */
  importId?: string;
}

export interface Claim extends NewClaim {
  status: ClaimStatus;
  barriers: string;
  attempts: Attempt[];
  /** Rises each time a new lemma, source or hint earns a failed statement fresh attempts. */
  round: number;
  /** The first attempt of this round. */
  roundStart: number;
  proofId?: string;
  /** The question as it was posed, once `statement` holds its certified answer. */
  question?: string;
  retractions?: { proofId: string; reason: string }[];
  /** Why it has its status, or why it is in doubt. */
  reason?: string;
  changedAt: string;
  challenge?: { number: number; reason: string };
  challenges: number;
  readByPerson: boolean;
  /** Something is still to be done about its result: the Lifter, or the gate after a counterexample. */
  followUp: boolean;
  obstruction?: string;
  supersededBy?: string;
  /** A proof from before an amendment, which has yet to go to the referees again. */
  oldProofId?: string;
}

export function freshClaim(claim: NewClaim, at: string): Claim {
  const counts = { round: 1, roundStart: 1, challenges: 0 };
  return {
    ...claim,
    ...counts,
    status: 'open',
    changedAt: at,
    barriers: '',
    attempts: [],
    readByPerson: false,
    followUp: false,
  };
}

export function isCitable(claim: Claim | undefined): boolean {
  return claim?.status === 'frozen' || claim?.status === 'conditional';
}

/** The attempts that Provers have made since the statement was last given a fresh start. */
export function attemptsThisRound(claim: Claim): Attempt[] {
  return claim.attempts.filter((attempt) => attempt.cycle !== undefined && attempt.number >= claim.roundStart);
}

export function depthOf(claim: Claim): number {
  return claim.descent?.depth ?? 0;
}

/** A proved step of an attempt that failed. A proof that cites it waits until it is certified as a claim of its own. */
export interface KeptLemma {
  id: string;
  claimId: string;
  statement: string;
  /** Its whole proof, which cites no other kept lemma. */
  steps: ProofStep[];
  /** Its author gave it as what the attempt achieved. */
  isResult?: boolean;
  /** The claim as which it went to the referees. */
  certifiedAs?: string;
}

/** A weaker statement, as a reply proposes it. */
export interface Candidate {
  /** Its number in that reply, by which the reply's prose names it. */
  local: string;
  title: string;
  statement: string;
  axis: string;
  givesUp: string;
  evades: string;
  doesNotEstablish: string;
  assessment: string;
  /** Ids of the candidates that this one implies. */
  implies: string[];
  discarded: boolean;
}

export interface Weakening extends Candidate {
  id: `W${string}`;
  claimId: string;
  /** The job that proposed it. */
  sourceJob: string;
  attemptedAs?: string;
}
