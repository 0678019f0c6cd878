import { ROOT_LANE } from '../../record/types.ts';
import { shortHash } from '../../text/hash.ts';
import { TEAM_ARCHITECTURES, type TeamArchitecture } from '../model/campaign.ts';
import type { Job } from '../model/job.ts';
import { campaignOf, type State } from '../state.ts';

export const MAX_SOLVERS = 9;
export const MAX_ROUNDS = 100_000;
/** The exchanges of one pair within a round. */
export const EXCHANGES = [...'abcdefgh'];

/** What has happened to a run, as marks in its log. */
export const MARKS = {
  ended: 'team/ended',
  certify: 'team/certify',
  negated: 'team/negated',
  handedIn: 'team/handed-in',
  notCertified: 'team/not-certified',
  judge: 'team/judge',
  judged: 'team/judged',
};

export function isTeamMode(mode: string): mode is TeamArchitecture {
  return TEAM_ARCHITECTURES.some((name) => name === mode);
}

/*
 * A turn is one job, named by lane and round: `R-2`, `S1-2`, or `V1-2b` within a pair. Its steps are `S1-2.1`, `S1-2.2`…
 * No name depends on the order in which replies arrive, and each leads straight to its job.
 */

export function rootTurn(round: number): string {
  return `${ROOT_LANE}-${round}`;
}

export function solverLanes(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `S${index + 1}`);
}

export function laneOf(turn: string): string {
  return turn.slice(0, turn.indexOf('-'));
}

export function turnOfStep(id: string): string {
  return id.slice(0, id.lastIndexOf('.'));
}

export function checkerTurn(solverTurn: string): string {
  return `V${solverTurn.slice(1)}`;
}

/** Keys hold the problem as posed, which no Contract changes, so that a recorded reply never meets another problem. */
export function teamKey(state: State, name: string, family = 'team'): string {
  const { mode, posed } = campaignOf(state);
  return `${family}/${mode}-${shortHash(posed).slice(0, 8)}/${name}`;
}

/** Whether the job is a turn of the run. Certifying or judging its verdict is not. */
export function isTeamJob({ role }: Pick<Job, 'role'>): boolean {
  return role === 'root' || role === 'memory-root' || role === 'solver' || role === 'checker';
}

export function turnOf(jobKey: string): string {
  return jobKey.slice(jobKey.lastIndexOf('/') + 1);
}

export function jobAt(state: State, turn: string): Job | undefined {
  return state.jobs.get(teamKey(state, turn));
}

/** The turns that a solver has finished in a round, in order. */
export function solverTurns(state: State, lane: string, round: number): string[] {
  return ['', ...EXCHANGES]
    .map((exchange) => `${lane}-${round}${exchange}`)
    .filter((turn) => jobAt(state, turn)?.status === 'done');
}

/** The round that R opened last. It is found by halving, so that deciding costs the same however long the run. */
export function currentRound(state: State): number {
  let [opened, unopened] = [1, MAX_ROUNDS + 2];
  while (unopened - opened > 1) {
    const middle = (opened + unopened) >> 1;
    if (jobAt(state, rootTurn(middle))) opened = middle;
    else unopened = middle;
  }
  return opened;
}
