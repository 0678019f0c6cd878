import type { Agenda, WantedJob } from '../agenda.ts';
import { negationsOf, refutationOf } from '../certification/freeze.ts';
import type { Finding } from '../certification/model.ts';
import { negationClaim } from '../certification/negation.ts';
import { handIn } from '../certification/submission.ts';
import type { Event } from '../events.ts';
import { claimKey, nextId } from '../ids.ts';
import { rungClaim } from '../ladder/rungs.ts';
import { ATTEMPTS_PER_ROUND } from '../limits.ts';
import { type Claim, isCitable, type NewClaim } from '../model/claim.ts';
import { field, type Job, type Material, secondsAsked, stepText, toolRuns } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import { must, type State } from '../state.ts';
import { proofStepsOf } from './steps.ts';

export function refuterJob(claim: NewClaim, name: string, plan?: Material): WantedJob {
  return {
    key: `refuter/${claimKey(claim)}/${name}`,
    role: 'refuter',
    label: `Hunt a counterexample to ${claim.id}`,
    claimId: claim.id,
    given: () => ({ plan }),
  };
}

/** Sets the Refuter on a claim. What it claims to have found becomes a statement of its own as its reply is recorded. */
export function refute(agenda: Agenda, claim: Claim, name: string, plan?: Material): Job | undefined {
  return agenda.job(refuterJob(claim, name, plan));
}

/** The sanity check: whether a bounded search has ended and left the claim standing. */
export function survivesRefuter(agenda: Agenda, claim: Claim): boolean {
  const hasEnded = refute(agenda, claim, 'sanity') !== undefined;
  return (hasEnded || longSearchOn(agenda.state, claim) !== undefined) && !hasLiveCounterexample(agenda.state, claim);
}

/** The sanity check, once it has asked for a search of hours. Other work then goes on beside it. */
export function longSearchOn(state: State, claim: Claim): Job | undefined {
  const job = state.jobs.get(refuterJob(claim, 'sanity').key);
  return job && toolRuns(job).some(({ name, input }) => secondsAsked({ tool: name, input })) ? job : undefined;
}

export function hasLiveCounterexample(state: State, claim: Claim): boolean {
  return negationsOf(state, claim).some((negation) => negation.status === 'open');
}

/** Every Refuter is heard to the end, whichever machine sent it and whatever has become the target since. */
export function hearCounterexamples(agenda: Agenda): void {
  const { state } = agenda;
  for (const job of state.jobs.open().filter(({ role }) => role === 'refuter')) {
    const claim = must(state.claims, job.claimId);
    if (claim.status === 'open' || isCitable(claim)) agenda.jobKeys.add(job.id);
  }
}

const ONE_METHOD: Finding = {
  id: 'one-method',
  class: 'C',
  quote: '',
  text:
    'The disproof does not set out two computations, one of them exact. The finding stands unless its text confirms ' +
    'the counterexample by two independent methods, one exact, or it is a general argument with no counterexample to confirm.',
  source: 'code',
  note: 'free check',
};

/** A negation's first proof is its finder's own account, with the output that Belay captured. */
export function handInCounterexample(agenda: Agenda, negation: Claim): void {
  const { state } = agenda;
  const job = must(state.jobs, negation.sourceJob ?? '');
  // The verdict's statement often names the counterexample, and the pinned statement is about to take its place.
  const steps = proofStepsOf(state, job).map((step) =>
    step.kind === 'verdict' ? { ...step, argument: stepText(step) } : step,
  );
  const methods = job.steps
    .filter((step) => step.kind === 'computation' && step.status !== 'superseded')
    .map((step) => field(step, 'method').toLowerCase());
  const isExact = (method: string): boolean =>
    rulesOf(agenda.campaign).failsClosed ? ['exact', 'symbolic'].includes(method) : method !== 'numeric';
  const isConfirmed = methods.length >= 2 && methods.some(isExact);
  agenda.record(
    ...handIn(state, negation, { own: false, steps, shown: job.shown, findings: isConfirmed ? [] : [ONE_METHOD] }),
  );
}

/** A counterexample that the free checks kept from every referee has not been heard, so only the person may put it aside. */
export function mayRejectCounterexample(agenda: Agenda, negation: Claim): boolean {
  const { state } = agenda;
  const proofs = state.proofs.of(negation.id);
  if (!negation.sourceJob || proofs.some((proof) => proof.defects.length === 0)) return true;
  const answer = agenda.gate(`counterexample/${claimKey(negation)}/unheard`, () => ({
    kind: 'counterexample',
    claimId: negation.id,
    question: `A model claims that ${negation.parentId} is false, but never wrote it up fit for a referee. Dismiss the claim?`,
    evidence: [
      { heading: 'What is wrong with it', text: proofs.at(-1)?.defects.join('\n') ?? '' },
      {
        heading: `As it was claimed (\`belay submit\` takes your own proof of ${negation.id})`,
        text: proofs[0]?.bundle ?? '',
      },
    ],
    choices: [{ id: 'dismiss', label: `Dismiss it, and let ${negation.parentId} go on` }],
  }));
  return answer !== undefined;
}

export function afterRefutation(agenda: Agenda, claim: Claim): void {
  const { state, campaign } = agenda;
  const root = must(state.claims, campaign.rootId);
  const negation = refutationOf(state, claim);
  const answer = agenda.gate(`counterexample/${claimKey(claim)}/${negation?.id}`, () => ({
    kind: 'counterexample',
    claimId: claim.id,
    question: `${claim.id} is false, by the certified ${negation?.id}. Is the conjecture false too, or was the rung wrong?`,
    evidence: [
      { heading: claim.id, text: claim.statement },
      { heading: 'The conjecture', text: root.statement },
      {
        heading: 'The counterexample',
        text: must(state.proofs, negation?.proofId ?? '')
          .steps.map((step) => step.argument)
          .join('\n\n'),
      },
    ],
    choices: [
      { id: 'negate', label: 'The conjecture implies it: certify that the conjecture is false', leadsTo: ['prover'] },
      { id: 'repair', label: 'Put a corrected rung in its place', needsNote: 'the corrected statement' },
      { id: 'drop', label: 'Drop the rung and climb on' },
    ],
    recommended: 'negate',
  }));
  if (!answer) return;
  const repaired = { title: `${claim.title}, corrected`, statement: answer.note, jump: false };
  const next: Record<string, Event[]> = {
    negate: [{ type: 'claim_added', claim: negationClaim(state, root, ATTEMPTS_PER_ROUND) }],
    repair: [{ type: 'claim_added', claim: rungClaim(nextId(state, 'I'), root, repaired), before: claim.id }],
  };
  agenda.record({ type: 'follow_up_done', id: claim.id }, ...(next[answer.choice] ?? []));
}
