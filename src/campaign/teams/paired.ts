import type { Round, Rules } from './rules.ts';
import { needsCheck, rulingsOn } from './steps.ts';
import { EXCHANGES } from './turns.ts';
import { examine, solve } from './workers.ts';

/** Solver and checker alternate until the solver stops, or is complete with nothing refused, or the exchanges run out. */
function playPair(round: Round, lane: string): boolean {
  for (const [index, exchange] of EXCHANGES.entries()) {
    const turn = `${lane}-${round.number}${exchange}`;
    const steps = solve(round, turn, EXCHANGES.length - 1 - index);
    if (!steps || !examine(round, turn)) return false;
    const outcome = steps.findLast(({ kind }) => kind === 'verdict')?.outcome;
    const rulings = rulingsOn(round.agenda.state, steps);
    const isRefused = steps.some((step) => needsCheck(step) && rulings.get(step.id) === 'fails');
    if (outcome !== 'continue' && !(outcome === 'complete' && isRefused)) break;
  }
  return true;
}

/** Up to four solver–checker pairs. A solver may build only on steps that a checker has upheld. */
export const paired: Rules = {
  maxSolvers: 4,
  maxRounds: 20,
  checking:
    'Each solver has a checker, who rules on every step as it is written; the solver may build only on steps that were upheld.',
  play: (round) => round.solvers.map((lane) => playPair(round, lane)).every(Boolean),
};
