import { withoutSpace } from '../../text/format.ts';
import { wordingOf } from '../attack/family.ts';
import { conditionsOfCard } from '../imports/model.ts';
import { PASSES } from '../limits.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { verdictOf } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import { isUsable } from '../sources/model.ts';
import { campaignOf, gateFor, jobsOf, must, type State } from '../state.ts';
import { isIntact } from './bundle.ts';
import { cardsUsedBy, certifiedProof, claimsUsedBy, foundationsOf, openAssumptions } from './dependencies.ts';
import { isSameAnswer } from './matching.ts';
import type { Proof } from './model.ts';
import { reviewOf } from './review.ts';

export function negationsOf(state: State, claim: Claim): Claim[] {
  return state.claims.of(claim.id).filter((child) => child.kind === 'negation');
}

/** The counterexample that shows the claim false. A conditional one does not. */
export function refutationOf(state: State, claim: Claim): Claim | undefined {
  return negationsOf(state, claim).findLast(({ status }) => status === 'frozen');
}

/** Why a counterexample may yet be heard against the claim. */
function unheardCounterexample(state: State, claim: Claim, proof: Proof): string | undefined {
  const [searches, negations] = [jobsOf(state, 'refuter', claim.id), negationsOf(state, claim)];
  if (searches.some((job) => job.status === 'open')) return 'the Refuter is still at work';
  const claimed = searches.filter((job) => job.status === 'done' && verdictOf(job)?.outcome === 'falsified');
  if (claimed.some(({ id }) => !negations.some(({ sourceJob }) => sourceJob === id)))
    return 'a counterexample was claimed and never heard';
  const live = negations.find((negation) => negation.status === 'open' && !isSameAnswer(state, proof, negation));
  return live && `the counterexample ${live.id} is with the referees`;
}

export function conflictKey(proof: Proof, disproof: Proof): string {
  return `conflict/${proof.hash}/${disproof.hash}`;
}

/** A rung may repeat the conjecture word for word, so claims are matched by what they say. */
export function claimsSayingSo(state: State, claim: Claim, among: Claim[] = state.claims.all()): Claim[] {
  const bare = rulesOf(campaignOf(state)).remembersRulings ? wordingOf : withoutSpace;
  const wordsOf = ({ question, statement }: Claim): string => bare(question ?? statement);
  const words = wordsOf(claim);
  return among.filter((other) => wordsOf(other) === words);
}

/** A proof of the opposite statement that is certified or still being refereed. */
export function rivalProof(state: State, proof: Proof): Proof | undefined {
  const claim = must(state.claims, proof.claimId);
  const denied = claim.kind === 'negation' ? claimsSayingSo(state, must(state.claims, claim.parentId ?? '')) : [];
  // Wording is slow to compare, and few statements of a long ladder have been denied.
  const all = state.claims.all();
  const contested = new Set(all.filter(({ kind }) => kind === 'negation').map(({ parentId }) => parentId));
  const candidates = all.filter(({ id }) => contested.has(id));
  const denials = claimsSayingSo(state, claim, candidates).flatMap((same) => negationsOf(state, same));
  const opposites = [...denied, ...denials.filter((negation) => !isSameAnswer(state, proof, negation))];
  const rivals = opposites.flatMap((opposite) =>
    state.proofs
      .of(opposite.id)
      .filter((other) => other.status === 'in-review' || (isCitable(opposite) && other.id === opposite.proofId)),
  );
  return rivals.find(({ status }) => status === 'certified') ?? rivals[0];
}

export function isBeingProved(state: State, claimId: string | undefined): boolean {
  return state.jobs.open().some((job) => job.claimId === claimId && (job.role === 'prover' || job.role === 'reviser'));
}

function doubtAboutCards(state: State, proof: Proof): string | undefined {
  const cards = cardsUsedBy(state, proof);
  const card = cards.find((one) => !isUsable(one));
  if (card) return `the card ${card.id} is ${card.withdrawn ? 'withdrawn' : 'challenged'}`;
  return cards
    .flatMap(({ imported }) => (imported?.confirmed && state.claims.get(imported.refereedAs ?? '')) || [])
    .map((claim) => doubtAbout(state, claim))
    .find(Boolean);
}

/** A certified claim that is challenged, or has an external verdict or a counterexample unheard, carries nothing new. */
export function doubtAbout(state: State, claim: Claim): string | undefined {
  if (!isCitable(claim)) return `${claim.id} is ${claim.status}`;
  if (claim.challenge) return `${claim.id} is challenged`;
  const proof = must(state.proofs, claim.proofId ?? '');
  if (proof.externals.length > proof.externalsHeard) return `an external verdict on ${claim.id} is not yet ruled on`;
  const live = negationsOf(state, claim).find((negation) => negation.status === 'open');
  return live ? `a counterexample to ${claim.id} is with the referees` : doubtAboutCards(state, proof);
}

function doubtUnder(state: State, proof: Proof): string | undefined {
  return (
    foundationsOf(state, proof)
      .map((used) => doubtAbout(state, used))
      .find(Boolean) ?? doubtAboutCards(state, proof)
  );
}

/** Why a certified claim cannot be relied on just now, whether the doubt is its own or lies further down. */
export function doubtOf(state: State, claim: Claim): string | undefined {
  return doubtAbout(state, claim) ?? doubtUnder(state, must(state.proofs, claim.proofId ?? ''));
}

/**
 * The only road to FROZEN or CONDITIONAL: what still stands in the way, or nothing.
 * The store evaluates it inside the transaction that certifies, and the audit evaluates it again from the raw log.
 */
export function obstacleToCertifying(state: State, proof: Proof): string | undefined {
  const claim = must(state.claims, proof.claimId);
  const isRecheck = isCitable(claim) && certifiedProof(state, claim)?.rules !== proof.rules;
  if (!(claim.status === 'open' || isRecheck) || !claim.pinned) return `${claim.id} is not an open, pinned statement`;
  if (proof.rules !== campaignOf(state).rules) return 'it was refereed under older rules';
  if (proof.status !== 'in-review' || state.done.get(`ended/${proof.textKey}`)) return 'this text is not under review';
  if (!isIntact(state, proof)) return 'the bundle is not the one refereed';
  const review = reviewOf(state, proof);
  if (review.outcome !== 'clean')
    return `it has ${review.cleanPasses} of ${PASSES} clean passes, or a finding that stands`;
  // A recheck takes the place of a proof, and must not take its unheard verdicts away with it.
  const doubt =
    (isRecheck ? doubtAbout(state, claim) : undefined) ??
    doubtUnder(state, proof) ??
    unheardCounterexample(state, claim, proof);
  if (doubt) return doubt;
  if (claim.kind === 'negation' && isBeingProved(state, claim.parentId))
    return 'a Prover is still at work on the other side';
  const rival = rivalProof(state, proof);
  if (!rival) return undefined;
  const settled =
    claim.kind === 'negation' && gateFor(state, conflictKey(rival, proof))?.answer?.choice === 'counterexample';
  return settled && rival.status !== 'certified'
    ? undefined
    : `the opposite statement ${rival.claimId} has a proof too`;
}

export function isConditional(state: State, proof: Proof): boolean {
  return (
    openAssumptions(proof).length > 0 ||
    claimsUsedBy(state, proof).some((used) => used.status !== 'frozen') ||
    cardsUsedBy(state, proof).some((card) => conditionsOfCard(card).length > 0)
  );
}

/** The road from CONDITIONAL to FROZEN: what still stands in the way, or nothing. */
export function obstacleToFreeing(state: State, claim: Claim): string | undefined {
  const proof = state.proofs.get(claim.proofId ?? '');
  if (claim.status !== 'conditional' || !proof || isConditional(state, proof))
    return 'something that it assumes was open';
  if (proof.rules !== campaignOf(state).rules) return 'it was refereed under older rules';
  return doubtOf(state, claim) ?? unheardCounterexample(state, claim, proof);
}
