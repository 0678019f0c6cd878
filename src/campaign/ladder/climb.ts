import type { Agenda } from '../agenda.ts';
import {
  handInCounterexample,
  hasLiveCounterexample,
  mayRejectCounterexample,
  refute,
  survivesRefuter,
} from '../attack/counterexample.ts';
import { hintEvents } from '../attack/hints.ts';
import { plansFor, wantsPlans } from '../attack/strategy.ts';
import { pinContract } from '../contract/pin.ts';
import { claimKey } from '../ids.ts';
import { type Attempt, attemptsThisRound, type Claim } from '../model/claim.ts';
import { retreat } from '../retreat/retreat.ts';
import { scout } from '../sources/scout.ts';

function isReadyToProve(agenda: Agenda, claim: Claim): boolean {
  if (!pinContract(agenda, claim)) return false;
  if (claim.kind === 'negation' || claim.attemptLimit === 0) return true;
  if (agenda.campaign.mode === 'prove') {
    refute(agenda, claim, 'sanity');
    return !hasLiveCounterexample(agenda.state, claim);
  }
  return [claim.kind !== 'weakening' || scout(agenda, claim), survivesRefuter(agenda, claim)].every(Boolean);
}

/** Whether fresh attempts may go on after a defect has outlived three revisions. */
function defectIsSeen(agenda: Agenda, claim: Claim): boolean {
  const attempt = attemptsThisRound(claim).findLast(({ ended }) => ended?.survivingDefect);
  if (!attempt) return true;
  const key = `defect/${claimKey(claim)}/${attempt.number}`;
  const answer = agenda.gate(key, () => ({
    kind: 'defect',
    claimId: claim.id,
    question: `One defect in the proof of ${claim.id} has outlived three revisions. It may be the real difficulty. Go on?`,
    evidence: [
      { heading: 'The defect', text: attempt.ended?.survivingDefect ?? '' },
      { heading: claim.id, text: claim.statement },
    ],
    choices: [
      { id: 'fresh', label: 'Try a fresh plan; a note becomes a hint', leadsTo: ['strategist', 'prover', 'prover'] },
      { id: 'set-aside', label: 'Set the statement aside' },
    ],
    recommended: 'fresh',
  }));
  if (!answer || agenda.isDone(key)) return answer !== undefined;
  agenda.record(
    { type: 'noted', key, text: `You have seen the defect in ${claim.id}`, claimId: claim.id },
    ...(answer.choice === 'fresh'
      ? hintEvents(agenda.state, answer.note, claim.id)
      : [
          {
            type: 'claim_closed',
            id: claim.id,
            status: 'set-aside',
            reason: 'A defect outlived three revisions',
          } as const,
        ]),
  );
  return false;
}

/** Past half of the cap, one Prover at a time. */
function waveSize({ campaign }: Agenda): number {
  return campaign.spentUsd > campaign.capUsd / 2 ? 1 : campaign.policy.provers;
}

function startWave(agenda: Agenda, claim: Claim, made: Attempt[]): void {
  const plans = wantsPlans(agenda, claim, made) ? plansFor(agenda, claim) : [];
  if (!plans) return;
  const untried = plans.filter((plan) => !claim.attempts.some((attempt) => attempt.plan?.id === plan.id));
  const size = Math.min(waveSize(agenda), claim.attemptLimit - made.length, Math.max(1, untried.length));
  const cycle = (made.at(-1)?.cycle ?? 0) + 1;
  const attempts = Array.from({ length: size }, (_, index) => ({
    number: claim.attempts.length + 1 + index,
    cycle,
    plan: untried[index],
  }));
  agenda.record({ type: 'attempts_started', claimId: claim.id, attempts });
}

/** Takes an open claim from its Contract to its next wave of Provers, or to the end of its attempts. */
export function climb(agenda: Agenda, claim: Claim): void {
  if (claim.sourceJob && claim.attempts.length === 0) {
    handInCounterexample(agenda, claim);
    return;
  }
  // Nothing new is spent on a statement while the person is deciding whether to weaken it.
  if (agenda.state.errands.open().some(({ kind, claimId }) => kind === 'weakener' && claimId === claim.id)) return;
  if (!isReadyToProve(agenda, claim) || claim.attempts.some((attempt) => !attempt.ended)) return;
  const made = attemptsThisRound(claim);
  const isOnLadder = agenda.campaign.mode === 'ladder' && agenda.campaign.ladder.includes(claim.id);
  if (made.length < claim.attemptLimit) {
    if (!isOnLadder || defectIsSeen(agenda, claim)) startWave(agenda, claim, made);
  } else if (isOnLadder) {
    retreat(agenda, claim, made);
  } else if (!agenda.state.jobs.open().some((job) => job.role === 'refuter' && job.claimId === claim.id)) {
    if (!mayRejectCounterexample(agenda, claim)) return;
    const reason = claim.attempts.at(-1)?.ended?.reason ?? 'There is no proof to referee';
    agenda.record({ type: 'claim_closed', id: claim.id, status: 'rejected', reason });
  }
}
