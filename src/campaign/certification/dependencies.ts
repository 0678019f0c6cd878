import type { Event } from '../events.ts';
import { conditionsOfCard } from '../imports/model.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import type { Card } from '../sources/model.ts';
import { must, type State } from '../state.ts';
import type { Proof } from './model.ts';

/** What a proof rests on directly: the claims and cards that it cites, and those that gave its assumptions. */
export function idsUsedBy(proof: Proof): string[] {
  return [...proof.cites, ...Object.values(proof.discharged)];
}

export function claimsUsedBy(state: State, proof: Proof): Claim[] {
  return idsUsedBy(proof).flatMap((id) => state.claims.get(id) ?? []);
}

export function cardsUsedBy(state: State, proof: Proof): Card[] {
  return idsUsedBy(proof).flatMap((id) => state.cards.get(id) ?? []);
}

export function openAssumptions(proof: Proof): Proof['assumptions'] {
  return proof.assumptions.filter((assumption) => !proof.discharged[assumption.id]);
}

/** All that a conditional claim takes on trust, however far down. */
export function conditionsOf(state: State, claim: Claim): string[] {
  const proof = claim.status === 'conditional' ? certifiedProof(state, claim) : undefined;
  const named = (one: Claim): string[] => {
    const own = certifiedProof(state, one);
    const through = one.id === claim.id ? '' : ` (through ${one.id})`;
    if (!own) return [];
    const assumed = openAssumptions(own).map(({ reference }) => reference);
    return [...assumed, ...cardsUsedBy(state, own).flatMap(conditionsOfCard)].map((condition) => condition + through);
  };
  return proof ? [...new Set([claim, ...foundationsOf(state, proof)].flatMap(named))] : [];
}

export function certifiedProof(state: State, claim: Claim): Proof | undefined {
  return claim.proofId === undefined ? undefined : must(state.proofs, claim.proofId);
}

/** The proof that is certified, or else the one that the referees have. */
export function liveProofOf(state: State, claim: Claim): Proof | undefined {
  if (isCitable(claim)) return certifiedProof(state, claim);
  return state.proofs.of(claim.id).findLast(({ status }) => status === 'in-review');
}

/** Every claim under a proof, however far down. */
export function foundationsOf(state: State, proof: Proof): Claim[] {
  const found = new Map(claimsUsedBy(state, proof).map((claim) => [claim.id, claim]));
  for (const claim of found.values()) {
    const below = certifiedProof(state, claim);
    for (const used of below ? claimsUsedBy(state, below) : []) found.set(used.id, used);
  }
  return [...found.values()];
}

/** The certified claims that would fall with this claim or card. */
export function dependentsOf(state: State, id: string): string[] {
  const users = new Map<string, string[]>();
  for (const claim of state.claims.all().filter(isCitable)) {
    const proof = certifiedProof(state, claim);
    for (const used of proof ? idsUsedBy(proof) : []) users.set(used, [...(users.get(used) ?? []), claim.id]);
  }
  const fallen = new Set(users.get(id));
  for (const fallenId of fallen) for (const user of users.get(fallenId) ?? []) fallen.add(user);
  return [...fallen];
}

export function retraction(state: State, id: string, reason: string): Event {
  return { type: 'claim_retracted', id, reason, suspended: dependentsOf(state, id) };
}

export function withdrawal(state: State, id: string, reason: string): Event {
  return { type: 'card_withdrawn', id, reason, suspended: dependentsOf(state, id) };
}
