import { check } from './check.ts';
import type { Rules } from './rules.ts';
import { MAX_ROUNDS, MAX_SOLVERS } from './turns.ts';
import { vanilla } from './vanilla.ts';

/** About 15,000 tokens of steps. */
export const CONTEXT_CHARACTERS = 60_000;

/** Any number of rounds, since R keeps only its notes and the last round. Checkers, if any, count among the nine agents. */
export function memory(hasCheckers: boolean): Rules {
  return {
    ...(hasCheckers ? check : vanilla),
    maxSolvers: hasCheckers ? Math.floor(MAX_SOLVERS / 2) : MAX_SOLVERS,
    maxRounds: MAX_ROUNDS,
    context: CONTEXT_CHARACTERS,
  };
}
