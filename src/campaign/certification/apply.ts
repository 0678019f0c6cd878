import { oneLine } from '../../text/format.ts';
import type { Handlers } from '../apply/handlers.ts';
import type { ClaimEvent } from '../events.ts';
import { useId } from '../ids.ts';
import { must, update, updateCampaign } from '../state.ts';

export type ProofEvent = Extract<ClaimEvent, { type: `${'attempt' | 'proof' | 'external' | 'assumption'}${string}` }>;

export const proofHandlers: Handlers<ProofEvent> = {
  attempts_started(state, { claimId, attempts }) {
    update(state.claims, claimId, (claim) => ({
      status: 'open' as const,
      reason: undefined,
      attempts: [...claim.attempts, ...attempts],
    }));
    if (attempts.some((attempt) => attempt.cycle)) updateCampaign(state, ({ cycles }) => ({ cycles: cycles + 1 }));
  },
  attempt_ended(state, { type: _type, claimId, number, lemmas, ...ended }) {
    update(state.claims, claimId, ({ attempts }) => ({
      attempts: attempts.map((attempt) => (attempt.number === number ? { ...attempt, ended } : attempt)),
    }));
    for (const lemma of lemmas) {
      useId(state, lemma.id);
      state.lemmas.put(lemma);
    }
    return { text: `Attempt ${number} at ${claimId} ended: ${oneLine(ended.reason, 160)}`, claimId };
  },
  proof_submitted(state, { proof }) {
    useId(state, proof.id);
    const [defect] = proof.defects;
    const unheard = { externals: [], externalsHeard: 0, externalsClean: 0, discharged: {}, referees: [] };
    state.proofs.put({ ...proof, ...unheard, status: defect ? 'rejected' : 'in-review' });
    const what = `${proof.revision > 0 ? `Revision ${proof.revision}` : 'A proof'} of ${proof.claimId}`;
    return {
      text: defect ? `${what} failed a free check: ${defect}` : `${what} went to the referees`,
      claimId: proof.claimId,
    };
  },
  proof_rejected(state, { id }) {
    const { claimId, textKey } = update(state.proofs, id, { status: 'rejected' });
    state.done.put({ id: `ended/${textKey}` });
    return { text: `A finding against the proof of ${claimId} was upheld`, claimId };
  },
  proof_withdrawn(state, { id, reason }) {
    const { claimId } = update(state.proofs, id, { status: 'withdrawn' });
    return { text: `The proof of ${claimId} is withdrawn: ${reason}`, claimId };
  },
  external_received(state, { proofId, verdict }) {
    const { claimId } = update(state.proofs, proofId, ({ externals }) => ({ externals: [...externals, verdict] }));
    return { text: `An external verdict on ${claimId} arrived`, claimId };
  },
  externals_heard(state, { proofId, heard, clean }) {
    const before = must(state.proofs, proofId);
    state.proofs.put({ ...before, externalsHeard: heard, externalsClean: clean });
    if (clean <= before.externalsClean) return undefined;
    return { text: `${before.claimId} passed an external audit`, claimId: before.claimId, alert: 'result' };
  },
  assumption_discharged(state, { proofId, assumptionId, evidenceId }) {
    const { claimId } = update(state.proofs, proofId, ({ discharged }) => ({
      discharged: { ...discharged, [assumptionId]: evidenceId },
    }));
    return { text: `${evidenceId} gives an assumption of ${claimId}`, claimId };
  },
};
