import { oneLine, paragraphs } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { serves } from '../attack/family.ts';
import { coreText } from '../contract/core.ts';
import { claimKey } from '../ids.ts';
import type { Outcome } from '../model/campaign.ts';
import type { Claim } from '../model/claim.ts';
import type { Evidence } from '../model/gate.ts';
import { stepText, verdictOf } from '../model/job.ts';
import { outcomeOf } from '../replies.ts';
import { scoutReport } from '../sources/scout-report.ts';
import { campaignOf, jobsOf, must, type State } from '../state.ts';
import { backingText } from './backing.ts';
import { doubtOf, negationsOf } from './freeze.ts';
import type { Proof } from './model.ts';
import { type Review, reviewOf, textbookIn } from './review.ts';

/** The frozen conjecture, or its frozen negation. No rung is ever this. */
function resolutionOf(state: State): Claim | undefined {
  const root = state.claims.get(campaignOf(state).rootId);
  return root && [root, ...negationsOf(state, root)].find((claim) => claim.status === 'frozen');
}

/** Each was put forward as following from the conjecture, so either it does not, or the proof is wrong. */
function refutedCases(state: State): Evidence[] {
  const refuted = state.claims
    .all()
    .filter((claim) => claim.status === 'refuted' && claim.kind !== 'negation' && !serves(claim));
  return refuted.map(({ id, statement }) => ({
    heading: `Beware: ${id} was refuted. Does the conjecture imply it?`,
    text: statement,
  }));
}

/** A direct proof can be frozen before the person has answered the Scout. */
function settledBefore(state: State): { warning: Evidence; report: Evidence } | undefined {
  const [first] = jobsOf(state, 'scout', campaignOf(state).rootId);
  if (!first || first.proofId || outcomeOf('scout', first) !== 'settled') return undefined;
  // The report runs to pages, which would bury what is to be signed.
  const verdict = verdictOf(first);
  return {
    warning: {
      heading: 'The Scout found it settled in the literature',
      text: paragraphs(verdict && stepText(verdict), 'Its whole report follows the proof.'),
    },
    report: { heading: "The Scout's report", text: scoutReport(state, first) },
  };
}

function refereesWords(review: Review): Evidence[] {
  const said = review.passes.map(({ id, proves }) => `Pass ${id}: ${proves}`);
  return [
    { heading: 'What each referee says that it proves', text: paragraphs(...said) },
    { heading: 'Let pass as textbook, with no check', text: paragraphs(...textbookIn(review)) },
  ].filter(({ text }) => text);
}

/** A proof of the answer "no" does not prove what was asked. */
export function resolutionWords(proof: Proof | undefined, outcome: Outcome): string {
  return proof?.answer ? `the question is answered (${oneLine(proof.answer, 200)})` : `the conjecture is ${outcome}`;
}

export function signOff(agenda: Agenda): void {
  const { state, campaign } = agenda;
  const isAlone = campaign.mode === 'verify' || campaign.mode === 'prove';
  if (isAlone && !campaign.asksSignature) return;
  const claim = resolutionOf(state);
  if (!claim) return;
  const proof = must(state.proofs, claim.proofId ?? '');
  // The likeliest thing to look like a breakthrough is a rediscovery, so the Scout searches for the technique.
  const search =
    !isAlone &&
    agenda.job({
      key: `scout/${claimKey(claim)}/${proof.hash}`,
      role: 'scout',
      label: `Search for the technique that proves ${claim.id}`,
      claimId: claim.id,
      proofId: proof.id,
    });
  if (search === undefined || campaign.outcome !== 'open' || doubtOf(state, claim)) return;
  const outcome = claim.kind === 'negation' ? 'refuted' : 'proved';
  const isAudited = proof.externalsClean > 0;
  const amended = campaign.amendments ? `/amended-${campaign.amendments}` : '';
  const settled = settledBefore(state);
  const answer = agenda.gate(`sign-off/${proof.hash}/${claim.challenges}/${proof.externalsClean}${amended}`, () => ({
    kind: 'sign-off',
    claimId: claim.id,
    question: `Sign that ${resolutionWords(proof, outcome)}?${isAudited ? '' : ' No external audit has been made yet.'}`,
    evidence: [
      ...(outcome === 'proved' ? refutedCases(state) : []),
      ...(settled ? [settled.warning] : []),
      { heading: 'As posed', text: campaign.posed },
      { heading: 'What is certified', text: coreText(claim) },
      { heading: 'What backs it', text: backingText(state, claim) },
      ...refereesWords(reviewOf(state, proof)),
      {
        heading: 'The proof',
        text: paragraphs(...proof.steps.map((step) => `Step ${step.id}. ${step.statement}\n${step.argument}`)),
      },
      ...(settled ? [settled.report] : []),
      {
        heading: 'Is the technique known?',
        text: search ? scoutReport(state, search) : 'No search of the literature has been made.',
      },
      {
        heading: 'An external audit',
        text: `Paste intermediates/${claim.id}-audit-prompt.txt into a fresh chat with another model, and save its answer as intermediates/${claim.id}-audit-response.md.`,
      },
    ],
    choices: [
      isAudited
        ? { id: 'sign', label: 'I have read the proof, and I sign' }
        : { id: 'waive', label: 'Sign without an external audit', needsNote: 'why you waive it' },
      { id: 'challenge', label: 'Challenge the proof', needsNote: 'what is wrong' },
    ],
  }));
  if (answer?.choice === 'challenge') agenda.record({ type: 'claim_challenged', id: claim.id, reason: answer.note });
  else if (answer) {
    const waiver = answer.choice === 'waive' ? answer.note : undefined;
    agenda.record({ type: 'outcome_signed', outcome, claimId: claim.id, waiver });
  }
}
