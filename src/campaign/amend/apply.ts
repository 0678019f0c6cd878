import { claimHandlers, stopWork, unfreeze } from '../apply/claims.ts';
import type { Handlers } from '../apply/handlers.ts';
import { nextId, useId } from '../ids.ts';
import { freshClaim } from '../model/claim.ts';
import { type State, update, updateCampaign } from '../state.ts';
import type { AmendEvent, Succession } from './model.ts';

function supersede(state: State, { id, successor, oldProofId, isSetAside }: Succession, why: string, at: string): void {
  const reason = successor ? `${why}; ${successor.id} takes its place` : why;
  stopWork(state, id, why);
  const gone = { challenge: undefined, followUp: false, oldProofId: undefined };
  const old = unfreeze(state, id, {
    ...gone,
    status: 'superseded',
    supersededBy: successor?.id,
    reason,
    changedAt: at,
  });
  for (const errand of state.errands.of(id)) if (errand.kind !== 'ask') state.errands.put({ ...errand, done: true });
  if (!successor) return;
  useId(state, successor.id);
  const fresh = { ...freshClaim(successor, at), barriers: old.barriers, oldProofId };
  state.claims.put(isSetAside ? { ...fresh, status: 'set-aside', reason: `Work on ${id} had stopped` } : fresh);
  for (const { text } of state.hints.of(id)) {
    const hintId = nextId(state, 'H');
    useId(state, hintId);
    state.hints.put({ id: hintId, claimId: successor.id, text });
  }
  const renamed = (one: string): string => (one === id ? successor.id : one);
  updateCampaign(state, ({ rootId, ladder }) => ({ rootId: renamed(rootId), ladder: ladder.map(renamed) }));
}

export const amendHandlers: Handlers<AmendEvent> = {
  amendment_proposed(state, { amendment }, { seq }) {
    updateCampaign(state, { amendment: { ...amendment, seq } });
  },
  amendment_dropped(state) {
    updateCampaign(state, { amendment: undefined });
  },
  contract_amended(state, { id, superseded, reopened, lemmas }, stamp) {
    const reason = `The Contract of ${id} was amended`;
    updateCampaign(state, ({ amendments = 0 }) => ({ amendment: undefined, amendments: amendments + 1 }));
    for (const succession of superseded) supersede(state, succession, reason, stamp.at);
    for (const { id: user, oldProofId } of reopened) {
      claimHandlers.claim_revived(state, { type: 'claim_revived', id: user, reason }, stamp);
      unfreeze(state, user, { challenge: undefined, followUp: false, oldProofId });
    }
    for (const lemma of lemmas) {
      useId(state, lemma.id);
      state.lemmas.put(lemma);
    }
    const moves = superseded.flatMap(({ id: old, successor }) => (successor ? [`${old} is now ${successor.id}`] : []));
    const claimId = superseded.find((one) => one.id === id)?.successor?.id;
    return { text: `${reason}: ${moves.join(', ')}`, claimId, alert: 'result' };
  },
  old_proof_sent(state, { id }) {
    update(state.claims, id, { oldProofId: undefined });
  },
};
