import type { Rules } from './rules.ts';
import { MAX_SOLVERS } from './turns.ts';
import { vanilla } from './vanilla.ts';
import { examine } from './workers.ts';

/** Rounds of N solvers and then N checkers, each of whom reads one whole return. */
export const check: Rules = {
  maxSolvers: MAX_SOLVERS,
  maxRounds: 20,
  checking:
    'Once all solvers of a round have returned, each whole return goes to a checker, who rules on every step that it calls proved.',
  play: (round) =>
    vanilla.play(round) && round.solvers.map((lane) => examine(round, `${lane}-${round.number}`)).every(Boolean),
};
