import { oneLine } from '../../text/format.ts';
import type { ProofEvent } from '../certification/apply.ts';
import { conditionsOf } from '../certification/dependencies.ts';
import { negationsOf } from '../certification/freeze.ts';
import type { ClaimEvent } from '../events.ts';
import { useId } from '../ids.ts';
import { outdateLean } from '../lean/apply.ts';
import { ATTEMPTS_PER_ROUND } from '../limits.ts';
import { type Claim, freshClaim, isCitable } from '../model/claim.ts';
import { campaignOf, must, type State, update, updateCampaign } from '../state.ts';
import type { Handlers } from './handlers.ts';

/** Ends whatever is still being tried for a claim. */
export function stopWork(state: State, id: string, reason: string, certified?: true): void {
  update(state.claims, id, ({ attempts }) => ({
    attempts: attempts.map((attempt) => (attempt.ended ? attempt : { ...attempt, ended: { reason, certified } })),
  }));
  for (const proof of state.proofs.open()) {
    if (proof.claimId === id && proof.status === 'in-review') state.proofs.put({ ...proof, status: 'withdrawn' });
  }
}

function refuteParent(state: State, negation: Claim, at: string): void {
  if (negation.kind !== 'negation' || negation.status !== 'frozen' || !negation.parentId) return;
  const parent = must(state.claims, negation.parentId);
  // A question can be certified beside its counterexample only with the same answer.
  if (['refuted', 'superseded'].includes(parent.status) || (negation.answersNo && isCitable(parent))) return;
  const reason = `Refuted by ${negation.id}`;
  stopWork(state, negation.parentId, reason);
  update(state.claims, negation.parentId, ({ kind }) => ({
    status: 'refuted' as const,
    reason,
    changedAt: at,
    followUp: kind === 'rung' || kind === 'weakening',
  }));
}

/** A claim that is no longer frozen carries no signature and refutes nothing. */
export function unfreeze(state: State, id: string, change: Partial<Claim>): Claim {
  const claim = update(state.claims, id, change);
  if (campaignOf(state).signature?.claimId === id) updateCampaign(state, { outcome: 'open', signature: undefined });
  const parent = claim.kind === 'negation' ? state.claims.get(claim.parentId ?? '') : undefined;
  if (parent?.status === 'refuted' && !negationsOf(state, parent).some(({ status }) => status === 'frozen'))
    update(state.claims, parent.id, { status: 'open', reason: undefined, followUp: false });
  return claim;
}

function fell(state: State, id: string, change: Pick<Claim, 'status' | 'reason' | 'changedAt'>): void {
  stopWork(state, id, change.reason ?? '');
  const { proofId } = unfreeze(state, id, { ...change, challenge: undefined, followUp: false });
  if (proofId) state.done.put({ id: `ended/${must(state.proofs, proofId).textKey}` });
}

/** Gives the words that tell of it. */
export function suspend(state: State, ids: string[], fallenId: string, at: string): string {
  for (const id of ids) fell(state, id, { status: 'suspended', reason: `It rests on ${fallenId}`, changedAt: at });
  return ids.length > 0 ? `; suspended: ${ids.join(', ')}` : '';
}

export const claimHandlers: Handlers<Exclude<ClaimEvent, ProofEvent>> = {
  claim_added(state, { claim, before, from }, { at }) {
    useId(state, claim.id);
    state.claims.put(freshClaim(claim, at));
    if (before !== undefined) {
      updateCampaign(state, ({ ladder }) => ({
        ladder: ladder.toSpliced(before === null ? ladder.length : ladder.indexOf(before), 0, claim.id),
      }));
    }
    if (from?.weakeningId) update(state.weakenings, from.weakeningId, { attemptedAs: claim.id });
    if (from?.lemmaId) update(state.lemmas, from.lemmaId, { certifiedAs: claim.id });
    if (claim.kind === 'root') return undefined;
    return { text: `${claim.id} added: ${claim.title}`, claimId: claim.id };
  },
  lemma_submitted(state, { id, claimId }) {
    update(state.lemmas, id, { certifiedAs: claimId });
  },
  claim_pinned(state, { id, statement, core, barriers }) {
    update(state.claims, id, { statement, core, barriers, pinned: true });
    return { text: `The Contract of ${id} is pinned`, claimId: id };
  },
  claim_closed(state, { id, status, reason }, { at }) {
    stopWork(state, id, reason);
    update(state.claims, id, { status, reason, changedAt: at });
    const alert = id === campaignOf(state).rootId ? 'result' : undefined;
    return { text: `${id} ${status.replace('-', ' ')}: ${oneLine(reason, 160)}`, claimId: id, alert };
  },
  claim_revived(state, { id, reason }, { at }) {
    stopWork(state, id, `Started afresh: ${reason}`);
    update(state.claims, id, (claim) => ({
      status: 'open' as const,
      reason: undefined,
      proofId: undefined,
      statement: claim.question ?? claim.statement,
      question: undefined,
      readByPerson: false,
      changedAt: at,
      round: claim.round + 1,
      roundStart: claim.attempts.length + 1,
      attemptLimit: claim.attemptLimit && ATTEMPTS_PER_ROUND,
    }));
    return { text: `${id} is tried again: ${reason}`, claimId: id };
  },
  claim_certified(state, { id, proofId, status, statement, assumed, referees, externalsClean, lowered }, { at }) {
    update(state.proofs, proofId, ({ externals, assumptions }) => ({
      status: 'certified' as const,
      assumptions: [...assumptions, ...assumed],
      referees,
      externalsHeard: externals.length,
      externalsClean,
    }));
    stopWork(state, id, 'Certified', true);
    const claim = update(state.claims, id, (before) => ({
      ...(statement && { statement, question: before.question ?? before.statement }),
      status,
      proofId,
      reason: undefined,
      changedAt: at,
      followUp: before.status === 'open' ? before.kind === 'weakening' : before.followUp,
    }));
    if (status === 'conditional') for (const one of [id, ...lowered]) unfreeze(state, one, { status });
    refuteParent(state, claim, at);
    outdateLean(state, claim);
    const resting =
      status === 'conditional' ? `. It assumes: ${oneLine(conditionsOf(state, claim).join('; '), 300)}` : '';
    return {
      text: `${id} is ${status} after five clean passes: ${claim.title}${resting}`,
      claimId: id,
      alert: 'result',
    };
  },
  claim_freed(state, { id }, { at }) {
    refuteParent(state, update(state.claims, id, { status: 'frozen', changedAt: at }), at);
    return { text: `${id} is frozen: nothing that it assumed is open any more`, claimId: id, alert: 'result' };
  },
  claim_challenged(state, { id, reason }) {
    update(state.claims, id, ({ challenges }) => ({
      challenges: challenges + 1,
      challenge: { number: challenges + 1, reason },
    }));
    return { text: `${id} is challenged: ${oneLine(reason, 160)}`, claimId: id };
  },
  challenge_dismissed(state, { id }) {
    update(state.claims, id, { challenge: undefined });
    return { text: `The challenge to ${id} is dismissed`, claimId: id };
  },
  claim_retracted(state, { id, reason, suspended }, { at }) {
    update(state.claims, id, ({ retractions = [], proofId = '' }) => ({
      retractions: [...retractions, { proofId, reason }],
    }));
    fell(state, id, { status: 'retracted', reason, changedAt: at });
    return { text: `${id} is retracted${suspend(state, suspended, id, at)}`, claimId: id, alert: 'result' };
  },
  claim_read(state, { id }) {
    update(state.claims, id, { readByPerson: true });
  },
  follow_up_done(state, { id }) {
    update(state.claims, id, { followUp: false });
  },
  weakenings_pooled(state, { claimId, sourceJob, weakenings, obstruction }) {
    state.done.put({ id: `pooled/${sourceJob}` });
    if (obstruction) update(state.claims, claimId, { obstruction });
    for (const weakening of weakenings) {
      useId(state, weakening.id);
      state.weakenings.put(weakening);
    }
  },
};
