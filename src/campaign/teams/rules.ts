import type { Agenda } from '../agenda.ts';
import type { Policy } from '../model/campaign.ts';

export interface Round {
  agenda: Agenda;
  rules: Rules;
  number: number;
  /** The lanes of the solvers that R has briefed. */
  solvers: string[];
}

/** An architecture. */
export interface Rules {
  maxSolvers: number;
  maxRounds: number;
  /** How the mathematics is checked, as R is told. */
  checking: string;
  /** Set when R keeps only notes and the last round, within this many characters, and recalls the rest. */
  context?: number;
  /** Asks for the work of a round, and says whether all of it has returned. */
  play(round: Round): boolean;
}

/** The team that the settings ask for, held to the architecture's own limits. */
export function sizeOf(rules: Rules, { agents, rounds }: Policy['team']): { solvers: number; rounds: number } {
  return { solvers: Math.min(agents, rules.maxSolvers), rounds: Math.min(rounds, rules.maxRounds) };
}

/** The rounds before this one that are still in an agent's context. */
export function rememberedRounds(rules: Rules, number: number): number[] {
  const count = rules.context ? Math.min(1, number - 1) : number - 1;
  return Array.from({ length: count }, (_, index) => number - count + index);
}
