import { BadInput } from '../../errors.ts';
import { paragraphs } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import type { Event } from '../events.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { TODAYS_RULES } from '../rules.ts';
import { campaignOf, must, type State } from '../state.ts';
import { certify } from './certify.ts';
import { certifiedProof } from './dependencies.ts';
import { findingText } from './findings.ts';
import type { Proof } from './model.ts';
import { upheldIn } from './review.ts';
import { runRound } from './round.ts';
import { submitAgain } from './submission.ts';

/** A replay keeps the rules of its recording, until someone gives it a live model. */
export function adoption(state: State): Event[] {
  const { rules, replay, mode } = campaignOf(state);
  if (rules === TODAYS_RULES || mode === 'imported') return [];
  const isLive = !replay || state.calls.last(1).some((call) => call.providerKind !== 'replay');
  return isLive ? [{ type: 'rules_adopted', rules: TODAYS_RULES }] : [];
}

/** Sends a statement that was certified under older rules to today's referees. It keeps its status meanwhile. */
export function recheckEvents(state: State, claim: Claim): Event[] {
  const proof = certifiedProof(state, claim);
  if (!proof || proof.rules === TODAYS_RULES) throw new BadInput(`${claim.id} was certified under today's rules.`);
  if (campaignOf(state).rules !== TODAYS_RULES) throw new BadInput('A replay keeps the rules of its recording.');
  if (isRechecked(state, claim)) throw new BadInput(`${claim.id} has already gone to today's referees.`);
  const submitted = submitAgain(state, claim, proof);
  const { defects } = submitted.proof;
  const reason = paragraphs("Its proof fails today's free checks.", ...defects);
  return defects.length > 0 ? [submitted, { type: 'claim_challenged', id: claim.id, reason }] : [submitted];
}

export function isRechecked(state: State, claim: Claim): boolean {
  return state.proofs.of(claim.id).some(({ rules, status }) => rules === TODAYS_RULES && status !== 'withdrawn');
}

function hearRecheck(agenda: Agenda, claim: Claim, proof: Proof): void {
  const review = runRound(agenda, proof);
  if (review?.outcome === 'clean') certify(agenda, claim, proof);
  if (review?.outcome !== 'upheld') return;
  const reason = paragraphs("Today's referees rejected its proof.", ...upheldIn(review).map(findingText));
  agenda.record({ type: 'proof_rejected', id: proof.id }, { type: 'claim_challenged', id: claim.id, reason });
}

export function hearRechecks(agenda: Agenda): void {
  const { state } = agenda;
  for (const proof of state.proofs.open().filter(({ status }) => status === 'in-review')) {
    const claim = must(state.claims, proof.claimId);
    if (isCitable(claim)) hearRecheck(agenda, claim, proof);
  }
}
