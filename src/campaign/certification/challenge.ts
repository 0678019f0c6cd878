import { paragraphs } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { claimKey } from '../ids.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import type { ChoiceId } from '../model/gate.ts';
import { isSameWork } from '../sources/citations.ts';
import { must, type State } from '../state.ts';
import { workOf } from './assumptions.ts';
import { dependentsOf, retraction, withdrawal } from './dependencies.ts';
import { findingText } from './findings.ts';
import { type Pass, raisedBy } from './review.ts';
import { runRound } from './round.ts';
import type { RuledFinding } from './rulings.ts';

/** All that would fall with a claim, for the person to see before deciding. */
export function retractionPreview(state: State, fallen: { id: string }): string {
  const falling = [fallen.id, ...dependentsOf(state, fallen.id)];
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

interface Challenged {
  id: string;
  text: string;
  claimId?: string;
  reason: string;
}

function askToRetract(agenda: Agenda, key: string, challenged: Challenged): ChoiceId<'retraction'> | undefined {
  const { id, text, claimId, reason } = challenged;
  return agenda.gate(`retraction/${key}`, () => ({
    kind: 'retraction',
    claimId,
    question: `${id} is challenged. Retract it?`,
    evidence: [
      { heading: id, text },
      { heading: 'The challenge', text: reason },
      { heading: 'What would fall', text: retractionPreview(agenda.state, challenged) },
    ],
    choices: [
      { id: 'retract', label: 'Retract it, and suspend all that uses it. History stays' },
      { id: 'keep', label: 'Keep it', needsNote: 'why the challenge fails' },
    ],
    recommended: 'retract',
  }))?.choice;
}

export function hearChallenge(agenda: Agenda, claim: Claim): void {
  const { id, statement, challenge: { number, reason } = { number: 0, reason: '' } } = claim;
  const choice = askToRetract(agenda, `${claimKey(claim)}/${number}`, { id, text: statement, claimId: id, reason });
  if (choice === 'retract') agenda.record(retraction(agenda.state, id, reason));
  if (choice === 'keep') agenda.record({ type: 'challenge_dismissed', id });
}

export function hearCardChallenges(agenda: Agenda): void {
  for (const { id, text, challenge } of agenda.state.cards.open()) {
    if (!challenge) continue;
    const { number, reason } = challenge;
    const choice = askToRetract(agenda, `${id}/${number}`, { id, text, reason });
    if (choice === 'retract') agenda.record(withdrawal(agenda.state, id, reason));
    if (choice === 'keep') agenda.record({ type: 'card_kept', id });
  }
}

/** An external verdict on a proof that is already certified is an audit: clean, it adds backing; otherwise it is a challenge. */
export function hearLateVerdicts(agenda: Agenda): void {
  for (const proof of agenda.state.proofs.open().filter(({ status }) => status === 'certified')) {
    const claim = must(agenda.state.claims, proof.claimId);
    if (!isCitable(claim) || claim.proofId !== proof.id) continue;
    const review = runRound(agenda, proof);
    if (!review) continue;
    const externals = review.passes.filter((pass) => pass.external);
    const isAgainst = (ruled: RuledFinding): boolean =>
      ruled.standing === 'upheld' ||
      (ruled.standing === 'assumed' &&
        !proof.assumptions.some(({ reference }) => isSameWork(reference, workOf(ruled))));
    const against = (pass: Pass): RuledFinding[] => raisedBy(pass, review.findings).filter(isAgainst);
    const unheard = externals.slice(proof.externalsHeard).flatMap(against);
    const clean = externals.filter((pass) => pass.state === 'clean' && against(pass).length === 0).length;
    const lead = unheard.some(({ standing }) => standing === 'upheld')
      ? 'Triage upheld an external finding.'
      : 'An external verdict found a citation that nobody has read, and that the proof does not declare.';
    const reason = paragraphs(lead, ...unheard.map(findingText));
    agenda.record(
      { type: 'externals_heard', proofId: proof.id, heard: externals.length, clean },
      ...(unheard.length > 0 ? [{ type: 'claim_challenged', id: claim.id, reason } as const] : []),
    );
  }
}
