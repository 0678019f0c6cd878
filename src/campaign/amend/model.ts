import type { Claim, KeptLemma, NewClaim } from '../model/claim.ts';
import { must, type State } from '../state.ts';

/** A changed Contract, which waits until the person has seen what would fall. */
export interface Amendment extends Pick<NewClaim, 'statement' | 'core'> {
  claimId: string;
}

/** A claim whose meaning changes, with the one that takes its place. Only a counterexample that came to nothing has none. */
export interface Succession {
  id: string;
  successor?: NewClaim;
  /** The proof that goes to the referees again. */
  oldProofId?: string;
  /** Nobody was working on it, and nobody starts. */
  isSetAside?: boolean;
}

export interface ContractAmended {
  type: 'contract_amended';
  id: string;
  superseded: Succession[];
  /** Claims that mean what they did, and whose proofs rest on one that does not. */
  reopened: { id: string; oldProofId: string }[];
  /** The kept lemmas of superseded claims, which their successors keep. */
  lemmas: KeptLemma[];
}

export type AmendEvent =
  | { type: 'amendment_proposed'; amendment: Amendment }
  | { type: 'amendment_dropped' }
  | ContractAmended
  | { type: 'old_proof_sent'; id: string };

/** The claim that stands in this one's place today. */
export function latestOf(state: State, claim: Claim): Claim {
  return claim.supersededBy ? latestOf(state, must(state.claims, claim.supersededBy)) : claim;
}

export function predecessorsOf(state: State, { supersedes }: Claim): Claim[] {
  const earlier = state.claims.get(supersedes ?? '');
  return earlier ? [earlier, ...predecessorsOf(state, earlier)] : [];
}
