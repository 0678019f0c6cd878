import { paragraphs } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { claimKey } from '../ids.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import { must, type State } from '../state.ts';
import { dependentsOf, retraction } from './dependencies.ts';
import { findingText } from './findings.ts';
import { upheldIn } from './review.ts';
import { runRound } from './round.ts';

/** All that would fall with a claim, for the person to see before deciding. */
export function retractionPreview(state: State, claim: Claim): string {
  const falling = [claim.id, ...dependentsOf(state, claim.id)];
  const suspended = falling.slice(1).map((id) => `${id} would be suspended: ${must(state.claims, id).title}`);
  const withdrawn = state.proofs
    .open()
    .filter((proof) => proof.status === 'in-review' && proof.cites.some((id) => falling.includes(id)))
    .map((proof) => `The proof of ${proof.claimId} now under review would be withdrawn`);
  const cancelled = state.jobs
    .open()
    .filter((job) => job.role === 'prover' && job.shown.some((id) => falling.includes(id)))
    .map((job) => `Would start afresh: ${job.label}`);
  return [...suspended, ...withdrawn, ...cancelled].join('\n') || 'Nothing else rests on it.';
}

export function hearChallenge(agenda: Agenda, claim: Claim): void {
  const { number, reason } = claim.challenge ?? { number: 0, reason: '' };
  const answer = agenda.gate(`retraction/${claimKey(claim)}/${number}`, () => ({
    kind: 'retraction',
    claimId: claim.id,
    question: `${claim.id} is challenged. Retract it?`,
    evidence: [
      { heading: claim.id, text: claim.statement },
      { heading: 'The challenge', text: reason },
      { heading: 'What would fall', text: retractionPreview(agenda.state, claim) },
    ],
    choices: [
      { id: 'retract', label: 'Retract it, and suspend all that uses it. History stays' },
      { id: 'keep', label: 'Keep it', needsNote: 'why the challenge fails' },
    ],
    recommended: 'retract',
  }));
  if (answer?.choice === 'retract') agenda.record(retraction(agenda.state, claim.id, reason));
  if (answer?.choice === 'keep') agenda.record({ type: 'challenge_dismissed', id: claim.id });
}

/** An external verdict on a proof that is already certified is an audit: clean, it adds backing; upheld, it is a challenge. */
export function hearLateVerdicts(agenda: Agenda): void {
  for (const proof of agenda.state.proofs.open().filter(({ status }) => status === 'certified')) {
    const claim = must(agenda.state.claims, proof.claimId);
    if (!isCitable(claim) || claim.proofId !== proof.id) continue;
    const review = runRound(agenda, proof);
    if (!review) continue;
    const externals = review.passes.filter((pass) => pass.external);
    const unheard = new Set(externals.slice(proof.externalsHeard).flatMap((pass) => pass.findings));
    const upheld = upheldIn(review).filter(({ finding }) => unheard.has(finding));
    const clean = externals.filter((pass) => pass.state === 'clean').length;
    const reason = paragraphs('Triage upheld an external finding.', ...upheld.map(findingText));
    agenda.record(
      { type: 'externals_heard', proofId: proof.id, heard: externals.length, clean },
      ...(upheld.length > 0 ? [{ type: 'claim_challenged', id: claim.id, reason } as const] : []),
    );
  }
}
