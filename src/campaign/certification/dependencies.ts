import type { Event } from '../events.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { must, type State } from '../state.ts';
import type { Proof } from './model.ts';

/** The claims that a proof rests on directly: those it cites, and those that gave its assumptions. */
export function claimsUsedBy(state: State, proof: Proof): Claim[] {
  return [...proof.cites, ...Object.values(proof.discharged)].flatMap((id) => state.claims.get(id) ?? []);
}

export function certifiedProof(state: State, claim: Claim): Proof | undefined {
  return claim.proofId === undefined ? undefined : must(state.proofs, claim.proofId);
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

/** The certified claims that would fall with this one. */
export function dependentsOf(state: State, id: string): string[] {
  const users = new Map<string, string[]>();
  for (const claim of state.claims.all().filter(isCitable)) {
    const proof = certifiedProof(state, claim);
    for (const used of proof ? claimsUsedBy(state, proof) : [])
      users.set(used.id, [...(users.get(used.id) ?? []), claim.id]);
  }
  const fallen = new Set(users.get(id));
  for (const fallenId of fallen) for (const user of users.get(fallenId) ?? []) fallen.add(user);
  return [...fallen];
}

export function retraction(state: State, id: string, reason: string): Event {
  return { type: 'claim_retracted', id, reason, suspended: dependentsOf(state, id) };
}
