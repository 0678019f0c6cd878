import type { Agenda } from '../agenda.ts';
import { awaitsOldProof } from '../amend/old-proofs.ts';
import {
  handInCounterexample,
  hasLiveCounterexample,
  mayRejectCounterexample,
  refute,
  survivesRefuter,
} from '../attack/counterexample.ts';
import { dropNeedlessGoal } from '../attack/goals.ts';
import { hintEvents } from '../attack/hints.ts';
import { followsHarness, fruitlessWaves, type Hold, holdOf, isDirect } from '../attack/progress.ts';
import { reportInPassing, reportLemmas } from '../attack/results.ts';
import { awaitsItsTurn } from '../attack/spare.ts';
import { isWaveOver, reviveOnNews, startWave } from '../attack/waves.ts';
import { pinContract } from '../contract/pin.ts';
import { claimKey } from '../ids.ts';
import { attemptsThisRound, type Claim } from '../model/claim.ts';
import { isHeldByPerson, readInPassing, readThrough } from '../retreat/read-through.ts';
import { retreat } from '../retreat/retreat.ts';
import { scout } from '../sources/scout.ts';

function isReadyToProve(agenda: Agenda, claim: Claim): boolean {
  if (!pinContract(agenda, claim)) return false;
  if (claim.kind === 'negation' || claim.attemptLimit === 0) return true;
  if (agenda.campaign.mode === 'prove' || claim.kind === 'goal' || isDirect(agenda.campaign, claim)) {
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

/** Runs wave after wave. Gives the reason once no more may follow without the person. */
function attack(agenda: Agenda, claim: Claim, isOnLadder: boolean): Hold | 'asked' | undefined {
  const { state, campaign } = agenda;
  const reports = claim.attemptLimit > 0 && claim.kind !== 'goal' && !followsHarness(campaign);
  // What is too little for a Prover may still certify a result.
  if (reports && campaign.shortfall && state.proofs.open().length === 0) reportLemmas(agenda, claim);
  if (reports) reportInPassing(agenda, claim);
  if (!isWaveOver(agenda, claim)) return reports ? readInPassing(agenda, claim) : undefined;
  const hold = holdOf(state, claim) ?? (isHeldByPerson(state, claim) ? 'asked' : undefined);
  if (hold) return !reports || reportLemmas(agenda, claim) ? hold : undefined;
  if (!isOnLadder || defectIsSeen(agenda, claim)) startWave(agenda, claim);
  return reports ? readInPassing(agenda, claim) : undefined;
}

function giveUp(agenda: Agenda, claim: Claim): void {
  if (agenda.state.jobs.open().some((job) => job.role === 'refuter' && job.claimId === claim.id)) return;
  if ((claim.attemptLimit > 0 && reviveOnNews(agenda, claim)) || !mayRejectCounterexample(agenda, claim)) return;
  const reason = claim.attempts.at(-1)?.ended?.reason ?? 'There is no proof to referee';
  agenda.record({
    type: 'claim_closed',
    id: claim.id,
    status: claim.kind === 'goal' ? 'set-aside' : 'rejected',
    reason,
  });
}

/** Takes an open claim from its Contract to its next wave of Provers, or to the end of its attempts. */
export function climb(agenda: Agenda, claim: Claim): undefined {
  const { state, campaign } = agenda;
  if (claim.kind === 'goal') dropNeedlessGoal(agenda, claim);
  if (awaitsOldProof(state, claim)) return;
  if (claim.sourceJob && claim.attempts.length < claim.roundStart)
    return awaitsItsTurn(agenda, claim) ? undefined : void handInCounterexample(agenda, claim);
  // Nothing new is spent on a statement while the person is deciding whether to weaken it.
  if (state.errands.open().some(({ kind, claimId }) => kind === 'weakener' && claimId === claim.id)) return;
  if (!isReadyToProve(agenda, claim)) return;
  const isOnLadder = campaign.ladderApproved && campaign.ladder.includes(claim.id);
  if (isOnLadder && attemptsThisRound(claim).some(({ direct }) => direct) && claim.attempts.every(({ ended }) => ended))
    return agenda.record({ type: 'claim_revived', id: claim.id, reason: 'its turn on the ladder has come' });

  const hold = attack(agenda, claim, isOnLadder);
  // What follows the direct attack is the ladder.
  if (!hold || isDirect(campaign, claim)) return;
  if (isOnLadder) retreat(agenda, claim, hold);
  else if (
    claim.kind !== 'goal' &&
    (hold === 'asked' || (hold !== 'no-progress' && fruitlessWaves(state, claim) === 0))
  )
    readThrough(agenda, claim, hold);
  else giveUp(agenda, claim);
}
