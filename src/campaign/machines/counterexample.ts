import type { Agenda } from '../agenda.ts';
import { negationsOf } from '../certification/freeze.ts';
import { handIn } from '../certification/submission.ts';
import type { Event } from '../events.ts';
import { claimKey, nextId } from '../ids.ts';
import { ATTEMPTS_PER_ROUND } from '../limits.ts';
import { type Claim, isCitable } from '../model/claim.ts';
import type { Job, Material } from '../model/job.ts';
import { negationClaim } from '../negation.ts';
import { proofStepsOf } from '../proving/steps.ts';
import { must, type State } from '../state.ts';
import { rungClaim } from './ladder.ts';

export function refuterKey(claim: Claim, name: string): string {
  return `refuter/${claimKey(claim)}/${name}`;
}

/** Sets the Refuter on a claim. What it claims to have found becomes a statement of its own as its reply is recorded. */
export function refute(agenda: Agenda, claim: Claim, name: string, plan?: Material): Job | undefined {
  return agenda.job({
    key: refuterKey(claim, name),
    role: 'refuter',
    label: `Hunt a counterexample to ${claim.id}`,
    claimId: claim.id,
    given: () => ({ plan }),
  });
}

/** The sanity check: whether a bounded search has ended and left the claim standing. */
export function survivesRefuter(agenda: Agenda, claim: Claim): boolean {
  return refute(agenda, claim, 'sanity') !== undefined && !hasLiveCounterexample(agenda.state, claim);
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

/** A negation's first proof is the Refuter's own account, with the output that Belay captured. */
export function handInCounterexample(agenda: Agenda, negation: Claim): void {
  const job = must(agenda.state.jobs, negation.sourceJob ?? '');
  agenda.record(
    ...handIn(agenda.state, negation, { own: false, steps: proofStepsOf(agenda.state, job), shown: job.shown }),
  );
}

export function afterRefutation(agenda: Agenda, claim: Claim): void {
  const { state, campaign } = agenda;
  const root = must(state.claims, campaign.rootId);
  const negation = negationsOf(state, claim).findLast(isCitable);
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
