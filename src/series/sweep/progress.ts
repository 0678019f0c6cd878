import { isCitable } from '../../campaign/model/claim.ts';
import type { Job } from '../../campaign/model/job.ts';
import { campaignOf, must, type State } from '../../campaign/state.ts';

/** About two waves. After that many attempts, a problem lets those go first that have had fewer. */
const ATTEMPTS_A_TURN = 4;

/** 0 during the one direct attempt that every problem gets, with its referees and revisions; then 1, 2 and so on. */
export function turnNumberOf(state: State): number {
  const root = must(state.claims, campaignOf(state).rootId);
  if (root.status === 'open' && !root.attempts[0]?.ended) return 0;
  const ended = state.claims.all().flatMap(({ attempts }) => attempts.filter((attempt) => attempt.ended));
  return Math.max(1, Math.ceil(ended.length / ATTEMPTS_A_TURN));
}

/** Whether the job begins work beyond the first attempt. Refereeing what is already written never does. */
export function goesFurther(state: State, { role, claimId, turns }: Job): boolean {
  const isOnNewGoal = role === 'refuter' && claimId !== campaignOf(state).rootId;
  return (role === 'prover' || role === 'strategist' || isOnNewGoal) && turns.length === 0 && turnNumberOf(state) > 0;
}

/** Higher for a problem on which more money is likelier to pay, and 0 for one with nothing to build on. */
export function progressOf(state: State): number {
  const claims = state.claims.all().filter(({ id }) => id !== campaignOf(state).rootId);
  const few = (count: number): number => Math.min(count, 9);
  const signs = [
    few(state.hints.all().length),
    few(claims.filter((claim) => isCitable(claim) || claim.status === 'refuted').length),
    few(state.lemmas.all().length),
    few(claims.filter(({ status }) => status === 'open').length),
    few(state.proofs.all().filter(({ defects }) => defects.length === 0).length),
  ];
  // Each sign outweighs all that follow it.
  return signs.reduce((score, count) => score * 10 + count);
}
