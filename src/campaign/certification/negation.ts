import { isNo, isQuestion, withAnswer } from '../contract/question.ts';
import type { CallFinished, Event } from '../events.ts';
import { nextId } from '../ids.ts';
import type { Claim, NewClaim } from '../model/claim.ts';
import { verdictOf } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import type { State } from '../state.ts';
import { campaignOf, must } from '../state.ts';

const DISPROOF =
  'A complete disproof. An explicit counterexample must meet every hypothesis, and its failure must be confirmed by ' +
  'two independent methods, one of them exact. A script counts as evidence only where its captured output is shown.';

/** A counterexample is a proof of this claim, and needs the same five passes as any other. */
export function negationClaim(
  state: State,
  claim: Claim,
  attemptLimit: number,
  found?: { job: string; statement: string },
): NewClaim {
  const { quantifiers } = claim.core;
  const answers = rulesOf(campaignOf(state)).pinsAnswers && isQuestion(claim);
  const said = found?.statement ?? '';
  return {
    id: nextId(state, 'N'),
    kind: 'negation',
    title: answers ? `The answer to ${claim.id} is no` : `${claim.id} is false`,
    statement: answers
      ? withAnswer(claim.statement, isNo(said) ? said : `No. ${said}`.trim())
      : `The following statement is false.\n\n${claim.statement}`,
    core: {
      ...claim.core,
      quantifiers: quantifiers && `Of the statement that is denied: ${quantifiers}`,
      solution: DISPROOF,
    },
    answersNo: answers || undefined,
    pinned: true,
    parentId: claim.id,
    attemptLimit,
    sourceJob: found?.job,
  };
}

/** Recorded with the reply itself, so that nothing can freeze between a claimed counterexample and its hearing. */
export function negationClaimedIn(state: State, { id, reading }: CallFinished): Event[] {
  const job = must(state.jobs, must(state.calls, id).jobKey);
  const verdict = verdictOf({ steps: [...job.steps, ...reading.steps] });
  // One that proves a step of a sketch speaks only of that step, and one that is disproving cannot disprove again.
  const isAuthor =
    (job.role === 'prover' || job.role === 'reviser') &&
    !job.given.sketch &&
    must(state.claims, job.claimId).kind !== 'negation';
  if ((job.role !== 'refuter' && !isAuthor) || reading.next !== 'done' || verdict?.outcome !== 'falsified') return [];
  return [
    {
      type: 'claim_added',
      claim: negationClaim(state, must(state.claims, job.claimId), 0, { job: job.id, statement: verdict.statement }),
    },
  ];
}
