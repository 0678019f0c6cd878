import type { Agenda } from '../agenda.ts';
import { answerQuestion } from '../ask/conversation.ts';
import { refute } from '../attack/counterexample.ts';
import { plansFor } from '../attack/strategy.ts';
import { claimKey } from '../ids.ts';
import type { Errand } from '../model/campaign.ts';
import type { Claim } from '../model/claim.ts';
import { offerWeakenings } from '../retreat/weakening-menu.ts';
import { must } from '../state.ts';

export function explanationKey(errand: Errand, claim: Claim): string {
  return `explainer/${claimKey(claim)}/${errand.id}`;
}

/** Each gives something truthy once the errand is over. */
const RUNNERS: Record<Errand['kind'], (agenda: Agenda, claim: Claim, errand: Errand) => unknown> = {
  strategist: (agenda, claim) => claim.status !== 'open' || plansFor(agenda, claim),
  weakener: offerWeakenings,
  refuter: (agenda, claim, { id, text }) => refute(agenda, claim, `called-${id}`, { text }),
  explain: (agenda, claim, errand) =>
    agenda.job({
      key: explanationKey(errand, claim),
      role: 'explainer',
      label: `Explain ${claim.id}`,
      claimId: claim.id,
      proofId: claim.proofId ?? agenda.state.proofs.of(claim.id).at(-1)?.id,
      given: () => ({ note: { text: errand.text } }),
    }),
  ask: (agenda, _claim, errand) => answerQuestion(agenda, errand),
  // The machine for conditional claims reads these, done or not.
  match: () => true,
};

export function runErrands(agenda: Agenda): void {
  for (const errand of agenda.state.errands.open()) {
    const claim = must(agenda.state.claims, errand.claimId);
    if (RUNNERS[errand.kind](agenda, claim, errand)) agenda.record({ type: 'errand_done', id: errand.id });
  }
}
