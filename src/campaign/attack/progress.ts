import { FRUITLESS_WAVES, RUNG_SHARE } from '../limits.ts';
import type { Campaign, Policy } from '../model/campaign.ts';
import { type Attempt, attemptsThisRound, type Claim, isCitable } from '../model/claim.ts';
import { rulesOf } from '../rules.ts';
import { campaignOf, type State } from '../state.ts';
import { familyOf, principalOf, serves } from './family.ts';

type Strategy = Pick<Policy, 'direct' | 'waves'>;

export const HARNESS_ORDER: Strategy = { direct: false, waves: 2 };

export function strategyOf(campaign: Campaign): Strategy {
  const { direct, waves } = campaign.policy;
  return rulesOf(campaign).followsStrategy ? { direct, waves } : HARNESS_ORDER;
}

/** The harness as published: three attempts a statement, no goals, and no lemma refereed unasked. */
export function followsHarness(campaign: Campaign): boolean {
  const { direct, waves } = strategyOf(campaign);
  return direct === HARNESS_ORDER.direct && waves === HARNESS_ORDER.waves;
}

export function isDirect({ mode, ladderApproved }: Campaign, { kind }: Claim): boolean {
  return mode === 'ladder' && kind === 'root' && !ladderApproved;
}

/** What is settled and spent so far for the statement that the claim serves. */
export function standingOf(state: State, claim: Claim): NonNullable<Attempt['before']> {
  const principal = principalOf(state, claim);
  const family = familyOf(state, principal);
  return {
    round: principal.round,
    known: family.filter((one) => serves(one) && (isCitable(one) || one.status === 'refuted')).length,
    spentUsd: family.reduce((sum, { id }) => sum + (state.spending.get(`claim/${id}`)?.costUsd ?? 0), 0),
  };
}

/** The first attempt of each wave of this round. */
export function wavesOf(claim: Claim): Attempt[] {
  return attemptsThisRound(claim).filter(({ cycle }, index, made) => cycle !== made[index - 1]?.cycle);
}

/** The waves since a statement was last certified or refuted for the claim's sake. */
export function fruitlessWaves(state: State, claim: Claim): number {
  const { known } = standingOf(state, claim);
  return wavesOf(claim).filter(({ before }) => (before?.known ?? known) >= known).length;
}

function hasSpentItsShare(state: State, principal: Claim): boolean {
  const { rootId, capUsd } = campaignOf(state);
  const start = wavesOf(principal)[0]?.before;
  if (!start || principal.id === rootId || (principal.kind === 'negation' && principal.parentId === rootId))
    return false;
  const spentUsd = standingOf(state, principal).spentUsd - start.spentUsd;
  return spentUsd > 0 && spentUsd >= capUsd * RUNG_SHARE;
}

/** The goals of one statement share its money, and have between them as many waves as it has. */
export function mayPursueGoals(state: State, claim: Claim): boolean {
  const principal = principalOf(state, claim);
  const waves = familyOf(state, principal)
    .filter(({ kind }) => kind === 'goal')
    .flatMap(({ attempts }) => attempts.filter(({ before }) => before?.round === principal.round));
  return waves.length < strategyOf(campaignOf(state)).waves && !hasSpentItsShare(state, principal);
}

export type Hold = 'no-progress' | 'waves' | 'share';

/** Why the claim gets no further wave without the person, or nothing. */
export function holdOf(state: State, claim: Claim): Hold | undefined {
  const campaign = campaignOf(state);
  if (claim.attemptLimit === 0 || followsHarness(campaign))
    return attemptsThisRound(claim).length >= claim.attemptLimit ? 'no-progress' : undefined;
  const waves = wavesOf(claim).length;
  if (waves === 0) return undefined;
  // A goal can hand the work back to its statement, and the conjecture to a ladder, so neither tries twice.
  const patience = claim.kind === 'goal' || isDirect(campaign, claim) ? 1 : FRUITLESS_WAVES;
  if (fruitlessWaves(state, claim) >= patience) return 'no-progress';
  if (claim.kind === 'goal') return mayPursueGoals(state, claim) ? undefined : 'waves';
  if (waves >= strategyOf(campaign).waves) return 'waves';
  return hasSpentItsShare(state, claim) ? 'share' : undefined;
}

/** Whether its waves are over, with the goals that they led to. */
export function isExhausted(state: State, claim: Claim): boolean {
  const hasGoal = state.claims.of(claim.id).some(({ kind, status }) => kind === 'goal' && status === 'open');
  return claim.attempts.every(({ ended }) => ended) && !hasGoal && holdOf(state, claim) !== undefined;
}
