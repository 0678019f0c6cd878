import type { Agenda } from '../agenda.ts';
import { claimKey } from '../ids.ts';
import type { Attempt, Claim } from '../model/claim.ts';
import { type Plan, readPlans } from '../replies.ts';
import { pool } from '../retreat/pool.ts';
import { refuterJob } from './counterexample.ts';
import { isDirect } from './progress.ts';

const FOR_PROVERS: Plan['class'][] = ['reduction', 'construction', 'transfer'];
const FOR_THE_POOL: Plan['class'][] = ['weakening', 'barrier'];

export function strategyKey(claim: Claim): string {
  return `strategist/${claimKey(claim)}/round-${claim.round}`;
}

/** A low rung gets one Prover and no plan. The Strategist comes in where difficulty jumps, after a failure, or when called. */
export function wantsPlans({ campaign, state }: Agenda, claim: Claim, made: Attempt[]): boolean {
  if (state.jobs.get(strategyKey(claim))) return true;
  if (campaign.mode !== 'ladder' || claim.kind === 'negation' || claim.kind === 'goal' || isDirect(campaign, claim))
    return false;
  return made.length > 0 || claim.jump === true || claim.kind === 'root' || claim.kind === 'weakening';
}

/** The plans for Provers, best first, once the others have gone where they belong: to the Refuter and to the pool. */
export function plansFor(agenda: Agenda, claim: Claim): NonNullable<Attempt['plan']>[] | undefined {
  const key = strategyKey(claim);
  const job = agenda.job({ key, role: 'strategist', label: `Plan six attacks on ${claim.id}`, claimId: claim.id });
  if (!job) return undefined;
  const plans = readPlans(job);
  const candidates = plans.flatMap((plan) => (FOR_THE_POOL.includes(plan.class) && plan.target) || []);
  if (!pool(agenda, claim, job.id, candidates)) return undefined;
  const attack = plans.find((plan) => plan.class === 'refutation');
  if (attack) agenda.launch(refuterJob(claim, `plan-${claim.round}`, { text: attack.text, ids: [attack.id] }));
  return plans.filter((plan) => FOR_PROVERS.includes(plan.class)).map(({ id, text }) => ({ id, text }));
}
