import { unrefereedLemmas } from '../attack/lemmas.ts';
import { citingAs } from '../attack/steps.ts';
import { foundationsOf, liveProofOf } from '../certification/dependencies.ts';
import type { Proof } from '../certification/model.ts';
import { negationClaim } from '../certification/negation.ts';
import { citableIdsIn, nextId, withIdsRenamed } from '../ids.ts';
import { ATTEMPTS_PER_ROUND } from '../limits.ts';
import { type Claim, type Core, freshClaim, isCitable, type NewClaim } from '../model/claim.ts';
import { must, type State } from '../state.ts';
import type { Amendment, ContractAmended, Succession } from './model.ts';

/** The parts of a core that pass to the statements made from it. */
const INHERITED = ['definitions', 'conventions', 'known'] as const;

/** The claim, and all that was made from it or names it: any of them may speak of it, in ways that no code can tell. */
function sharingMeaningWith(state: State, amended: Claim): Claim[] {
  const standing = state.claims.all().filter(({ status, importId }) => status !== 'superseded' && !importId);
  const reached = new Set([amended.id]);
  for (const id of reached)
    for (const { id: other, parentId, statement } of standing)
      if (parentId === id || citableIdsIn(statement).includes(id)) reached.add(other);
  return standing.filter(({ id }) => reached.has(id));
}

/** The person's own proof may have been rejected only for what they are now correcting. */
function proofToKeep(state: State, claim: Claim, isAmended: boolean): Proof | undefined {
  const isWorthKeeping = ({ own, status, defects }: Proof): boolean =>
    own && status === 'rejected' && defects.length === 0;
  return liveProofOf(state, claim) ?? (isAmended ? state.proofs.of(claim.id).findLast(isWorthKeeping) : undefined);
}

const isAlive = (claim: Claim): boolean => isCitable(claim) || claim.status === 'open' || claim.status === 'refuted';

function coreAfter({ core }: Claim, before: Core, after: Core): Core {
  const changed = INHERITED.filter((part) => core[part] === before[part]).map((part) => [part, after[part]]);
  return { ...core, ...Object.fromEntries(changed) };
}

function successorsOf(state: State, claims: Claim[], amendment: Amendment): Map<string, NewClaim> {
  const amended = must(state.claims, amendment.claimId);
  const names = new Map<string, string>();
  const counts = { I: 0, N: 0 };
  for (const claim of claims) {
    const prefix = claim.kind === 'negation' ? 'N' : 'I';
    if (prefix === 'I' || isAlive(claim)) names.set(claim.id, nextId(state, prefix, counts[prefix]++));
  }
  const parentFor = ({ parentId }: Claim): string | undefined => {
    const parent = claims.find(({ id }) => id === parentId);
    return parent ? (names.get(parent.id) ?? parentFor(parent)) : parentId;
  };
  const successors = new Map<string, NewClaim>();
  // A claim is always younger than its parent.
  for (const claim of claims) {
    const id = names.get(claim.id);
    if (!id) continue;
    const { kind, title, pinned, descent, jump } = claim;
    const attemptLimit = claim.attemptLimit && ATTEMPTS_PER_ROUND;
    const denied = kind === 'negation' ? successors.get(claim.parentId ?? '') : undefined;
    const meaning =
      claim.id === amended.id
        ? { statement: amendment.statement, core: amendment.core }
        : {
            statement: withIdsRenamed(claim.question ?? claim.statement, names),
            core: coreAfter(claim, amended.core, amendment.core),
          };
    const made = denied
      ? negationClaim(state, freshClaim(denied, ''), attemptLimit)
      : { kind, title, ...meaning, pinned, parentId: parentFor(claim), descent, jump, attemptLimit };
    successors.set(claim.id, { ...made, id, supersedes: claim.id });
  }
  return successors;
}

/** All that an amendment does. The preview, the store and the audit each work it out again. */
export function amendmentEvent(state: State, amendment: Amendment): ContractAmended {
  const { claimId } = amendment;
  const claims = sharingMeaningWith(state, must(state.claims, claimId));
  const successors = successorsOf(state, claims, amendment);
  const superseded = claims.map(
    (claim): Succession => ({
      id: claim.id,
      successor: successors.get(claim.id),
      oldProofId: proofToKeep(state, claim, claim.id === claimId)?.id ?? claim.oldProofId,
      isSetAside: claim.id !== claimId && !isAlive(claim),
    }),
  );
  const ids = new Set(claims.map(({ id }) => id));
  const reopened = state.claims.all().flatMap((claim) => {
    const proof = ids.has(claim.id) ? undefined : liveProofOf(state, claim);
    const falls = proof && foundationsOf(state, proof).some(({ id }) => ids.has(id));
    return falls ? [{ id: claim.id, oldProofId: proof.id }] : [];
  });
  const names = new Map([...successors].map(([old, { id }]) => [old, id]));
  const lemmas = unrefereedLemmas(state)
    .filter((lemma) => names.has(lemma.claimId))
    .map((lemma, index) => ({
      ...lemma,
      id: nextId(state, 'L', index),
      claimId: names.get(lemma.claimId) ?? '',
      steps: citingAs(lemma.steps, names),
    }));
  return { type: 'contract_amended', id: claimId, superseded, reopened, lemmas };
}
