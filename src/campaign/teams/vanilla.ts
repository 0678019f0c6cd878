import type { Rules } from './rules.ts';
import { MAX_SOLVERS } from './turns.ts';
import { solve } from './workers.ts';

/** One round of solvers side by side. Nothing is checked. */
export const vanilla: Rules = {
  maxSolvers: MAX_SOLVERS,
  maxRounds: 1,
  checking: 'There are no checkers: nobody but you reads what the solvers return.',
  play: (round) => round.solvers.map((lane) => solve(round, `${lane}-${round.number}`)).every(Boolean),
};
