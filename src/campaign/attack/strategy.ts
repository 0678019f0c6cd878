import { oneLine, paragraphs, titled } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { claimKey } from '../ids.ts';
import type { Attempt, Claim } from '../model/claim.ts';
import { type Job, type ReplyStep, stepText } from '../model/job.ts';
import { pool } from '../retreat/pool.ts';
import { refute, refuterKey } from './counterexample.ts';

export const PLAN_CLASSES = ['reduction', 'construction', 'refutation', 'weakening', 'transfer', 'barrier'];
const FOR_PROVERS = ['reduction', 'construction', 'transfer'];

export function strategyKey(claim: Claim): string {
  return `strategist/${claimKey(claim)}/round-${claim.round}`;
}

/** A low rung gets one Prover and no plan. The Strategist comes in where difficulty jumps, after a failure, or when called. */
export function wantsPlans({ campaign, state }: Agenda, claim: Claim, made: Attempt[]): boolean {
  if (state.jobs.get(strategyKey(claim))) return true;
  if (campaign.mode !== 'ladder' || claim.kind === 'negation') return false;
  return made.length > 0 || claim.jump === true || claim.kind === 'root' || claim.kind === 'weakening';
}

function plansOf(job: Job, classes: string[]): ReplyStep[] {
  return job.steps.filter((step) => classes.includes(step.extra.plan?.toLowerCase() ?? ''));
}

function planText(step: ReplyStep): string {
  return paragraphs(`${step.extra.plan}: ${stepText(step)}`, titled('Milestone:', step.extra.milestone));
}

/** The plans for Provers, best first, once the others have gone where they belong: to the Refuter and to the pool. */
export function plansFor(agenda: Agenda, claim: Claim): NonNullable<Attempt['plan']>[] | undefined {
  const key = strategyKey(claim);
  const job = agenda.job({ key, role: 'strategist', label: `Plan six attacks on ${claim.id}`, claimId: claim.id });
  if (!job) return undefined;
  const retreats = plansOf(job, ['weakening', 'barrier']).filter((step) => step.extra.target);
  const candidates = retreats.map((step) => ({
    ...step,
    statement: step.extra.target ?? '',
    argument: stepText(step),
    extra: { title: oneLine(step.statement, 70), axis: step.extra.plan ?? '', ...step.extra },
  }));
  if (!pool(agenda, claim, job.id, candidates)) return undefined;
  const [attack] = plansOf(job, ['refutation']);
  const name = `plan-${claim.round}`;
  if (attack && !agenda.state.jobs.get(refuterKey(claim, name))) {
    refute(agenda, claim, name, { text: planText(attack), ids: [attack.id] });
    return undefined;
  }
  return plansOf(job, FOR_PROVERS).map((step) => ({ id: step.id, text: planText(step) }));
}
