import { oneLine, paragraphs } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { locateQuote } from '../../text/quotation.ts';
import type { Agenda } from '../agenda.ts';
import { findingsForReviser, findingText } from '../certification/findings.ts';
import type { Proof } from '../certification/model.ts';
import { referee } from '../certification/referee.ts';
import { fatalError, reviewOf, upheldIn } from '../certification/review.ts';
import { submit } from '../certification/submission.ts';
import { flagMismatches } from '../ladder/mismatch.ts';
import { REVISIONS_PER_ATTEMPT } from '../limits.ts';
import type { Attempt, Claim, Ending, KeptLemma } from '../model/claim.ts';
import { type Job, stepText } from '../model/job.ts';
import { readMissing, readResults } from '../replies.ts';
import { requestSources, wantedIn } from '../sources/requests.ts';
import type { State } from '../state.ts';
import { type Draft, draftProof, shortfallOf } from './draft.ts';
import { lemmasToKeep, withLemmasCertified } from './lemmas.ts';
import { cardsQuotedBy, makeCards } from './quotations.ts';
import { revisedSteps } from './steps.ts';

function endAttempt(agenda: Agenda, claim: Claim, number: number, ending: Ending, lemmas: KeptLemma[] = []): undefined {
  agenda.record({ type: 'attempt_ended', claimId: claim.id, number, ...ending, lemmas });
}

/** Files what authors asked for and what they read. Returns whether that is done. */
function fileSources(agenda: Agenda, claim: Claim, jobs: Job[]): boolean {
  return jobs.every((job) => requestSources(agenda, job.id, claim.id, wantedIn(job)) && makeCards(agenda, job));
}

function shownTo(state: State, jobs: Job[]): string[] {
  return [...jobs.flatMap((job) => job.shown), ...cardsQuotedBy(state, jobs)];
}

function takeDraft(agenda: Agenda, claim: Claim, { number }: Attempt, { steps, jobs, shortfall }: Draft): undefined {
  const { state } = agenda;
  if (!fileSources(agenda, claim, jobs) || !flagMismatches(agenda, claim, jobs)) return;
  const shown = shownTo(state, jobs);
  const proof = shortfall ? { failure: shortfall } : withLemmasCertified(agenda, steps, shown);
  if (!proof) return;
  if ('steps' in proof)
    return agenda.record(submit(state, claim, { attempt: number, revision: 0, own: false, ...proof }));
  const ending = { reason: proof.failure, missing: readMissing(jobs, steps), jobKeys: jobs.map(({ id }) => id) };
  return endAttempt(agenda, claim, number, ending, lemmasToKeep(state, claim, steps, shown, readResults(jobs, steps)));
}

/** The lemmas of a rejected proof that no finding touches. A finding with no place in the text may touch any. */
function sparedLemmas(state: State, claim: Claim, proof: Proof): KeptLemma[] {
  if (proof.own || claim.attemptLimit === 0) return [];
  const places = reviewOf(state, proof)
    .findings.filter(({ standing }) => standing !== 'dismissed')
    .map(({ finding }) => proof.steps.filter((step) => locateQuote(stepText(step), finding.quote, { ellipsis: true })));
  if (places.length === 0 || places.some((steps) => steps.length === 0)) return [];
  const steps = proof.steps.map((step) => (places.flat().includes(step) ? { ...step, proved: false } : step));
  return lemmasToKeep(state, claim, steps, proof.cites, []);
}

function revise(agenda: Agenda, claim: Claim, proof: Proof, versions: Proof[]): undefined {
  const { state, campaign } = agenda;
  const review = reviewOf(state, proof);
  const upheld = upheldIn(review);
  const faults =
    proof.defects.length > 0 ? proof.defects.join(' ') : paragraphs(...upheld.slice(0, 3).map(findingText));
  const end = (reason: string, rest: Partial<Ending> = {}): undefined => {
    const jobKeys = proof.authors.flatMap((id) => state.calls.get(id)?.jobKey ?? []);
    endAttempt(agenda, claim, proof.attempt, { reason, jobKeys, ...rest }, sparedLemmas(state, claim, proof));
  };
  const fatal = fatalError(review);
  if (!campaign.repair || proof.steps.every((step) => !step.argument)) return end(faults);
  if (fatal) return end(`Two referees found the same critical error. ${findingText(fatal)}`);
  if (proof.revision >= REVISIONS_PER_ATTEMPT) {
    const oldest = new Set(
      versions.slice(0, 1).flatMap((first) => upheldIn(reviewOf(state, first)).map(({ finding }) => finding.id)),
    );
    const survivor = upheld.find(({ finding }) => oldest.has(finding.id));
    return end(`Three revisions did not repair it. ${faults}`, { survivingDefect: survivor && findingText(survivor) });
  }

  const lastRefereed = versions.findLast((version) => version.defects.length === 0);
  const standing = findingsForReviser(lastRefereed ? upheldIn(reviewOf(state, lastRefereed)) : []);
  const findings = {
    ...standing,
    text: paragraphs(standing.text, ...proof.defects.map((defect) => `Found by code: ${defect}`)),
  };
  const job = agenda.job({
    key: `reviser/${proof.hash}/${shortHash(findings.text)}/attempt-${proof.attempt}-${proof.revision + 1}`,
    role: 'reviser',
    label: `Revise the proof of ${claim.id}`,
    claimId: claim.id,
    proofId: proof.id,
    given: () => ({ findings }),
  });
  if (!job || !fileSources(agenda, claim, [job])) return;
  const shortfall = shortfallOf(job, 'The Reviser could not repair it, ');
  if (shortfall) return end(paragraphs(shortfall, oneLine(faults, 600)), { missing: readMissing([job], []) });
  const steps = revisedSteps(state, proof.steps, job);
  const alsoCites = proof.cites.filter((id) => state.cards.get(id) && (proof.own || proof.carried.length > 0));
  const revised = { attempt: proof.attempt, revision: proof.revision + 1, own: proof.own, steps, alsoCites };
  return agenda.record(submit(state, claim, { ...revised, shown: [...proof.cites, ...shownTo(state, [job])] }));
}

/** Whether a Prover that is still wanted was shown a result that has since fallen. */
function buildsOnFallen({ state, jobKeys }: Agenda, claim: Claim): boolean {
  const hasFallen = (id: string): boolean =>
    ['retracted', 'suspended', 'superseded'].includes(state.claims.get(id)?.status ?? '');
  return state.jobs
    .open()
    .some(
      (job) => job.role === 'prover' && job.claimId === claim.id && jobKeys.has(job.id) && job.shown.some(hasFallen),
    );
}

function advanceProof(agenda: Agenda, claim: Claim, versions: Proof[]): void {
  const proof = versions.at(-1) as Proof;
  if (proof.status === 'in-review') referee(agenda, claim, proof);
  else if (proof.status === 'rejected') revise(agenda, claim, proof, versions);
  else endAttempt(agenda, claim, proof.attempt, { reason: 'A result that the proof cites has been retracted' });
}

/** Provers of a wave work side by side. Their proofs are then refereed one at a time, so that one success ends the spending. */
export function runAttempts(agenda: Agenda, claim: Claim): void {
  const proofs = agenda.state.proofs.of(claim.id);
  const versionsOf = ({ number }: Attempt): Proof[] => proofs.filter(({ attempt }) => attempt === number);
  const live = claim.attempts.filter(({ ended }) => !ended);
  const submitted = live.filter((attempt) => versionsOf(attempt).length > 0);
  const drafts = live
    .filter((attempt) => !submitted.includes(attempt))
    .map((attempt) => draftProof(agenda, claim, attempt));

  if (buildsOnFallen(agenda, claim)) {
    agenda.record({ type: 'claim_revived', id: claim.id, reason: 'a result that its Provers were shown has fallen' });
    return;
  }
  for (const attempt of submitted) advanceProof(agenda, claim, versionsOf(attempt));
  const [attempt] = live;
  const [draft] = drafts;
  if (attempt && draft && submitted.length === 0 && drafts.every(Boolean)) takeDraft(agenda, claim, attempt, draft);
}
