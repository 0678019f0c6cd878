import { paragraphs } from '../../text/format.ts';
import type { Agenda, Offer } from '../agenda.ts';
import type { Event } from '../events.ts';
import { claimKey } from '../ids.ts';
import { ONE_RUNG } from '../ladder/rungs.ts';
import type { Claim } from '../model/claim.ts';
import { stepText, verdictOf } from '../model/job.ts';
import { readLift } from '../replies.ts';
import { must } from '../state.ts';
import { weakenedClaim } from './weakening-menu.ts';

const ADOPT: Offer<'lift'> = {
  id: 'adopt',
  label: 'Take the proposed target',
  leadsTo: ['drafter', 'scout', 'strategist', ...ONE_RUNG],
};

/** Runs the Lifter on a proved weakening, and asks where to go from there. */
export function lift(agenda: Agenda, claim: Claim): void {
  const { state, campaign } = agenda;
  const parent = must(state.claims, claim.parentId ?? campaign.rootId);
  const proof = must(state.proofs, claim.proofId ?? '');
  const key = `${claimKey(claim)}/${proof.hash}`;
  const job = agenda.job({
    key: `lifter/${key}`,
    role: 'lifter',
    label: `Lift ${claim.id} toward ${parent.id}`,
    claimId: claim.id,
    proofId: proof.id,
  });
  if (!job) return;
  const {
    uses,
    strongest,
    targets: [next],
  } = readLift(job);
  const verdict = verdictOf(job);
  const answer = agenda.gate(`lift/${key}`, () => ({
    kind: 'lift',
    claimId: claim.id,
    question: `${claim.id} is certified. What is the next target?`,
    evidence: [
      { heading: 'The target that the Lifter proposes', text: next ? stepText(next) : '' },
      {
        heading: 'Where the proof uses its restriction',
        text: paragraphs(...uses.flatMap(({ cost, quote, text }) => [`${cost}: “${quote}”`, text])),
      },
      {
        heading: 'The most that the proof shows (not refereed)',
        text: strongest,
      },
      { heading: `Against the obstruction of ${parent.id}`, text: verdict ? stepText(verdict) : '' },
    ].filter(({ text }) => text),
    choices: [
      ...(next ? [ADOPT] : []),
      {
        id: 'parent',
        label: `Go back to ${parent.id}, with ${claim.id} as a new lemma`,
        leadsTo: ['strategist', 'prover', ...ONE_RUNG],
      },
      { id: 'set-aside', label: `Set ${parent.id} aside; it stays open in the record` },
    ],
    recommended: next ? 'adopt' : 'parent',
  }));
  if (!answer) return;

  const events: Event[] = [{ type: 'follow_up_done', id: claim.id }];
  const isIdle = parent.attempts.every((attempt) => attempt.ended) && ['open', 'set-aside'].includes(parent.status);
  if (answer.choice === 'adopt' && next) {
    const target = { ...next, axis: `lifted from ${claim.id}`, givesUp: '', evades: next.argument };
    const addsDepth = (claim.descent?.depth ?? 0) > (parent.descent?.depth ?? 0);
    const before = campaign.ladder.includes(parent.id) ? parent.id : null;
    events.push({ type: 'claim_added', claim: weakenedClaim(state, parent, target, addsDepth), before });
  } else if (answer.choice === 'parent' && isIdle && (parent.attempts.length > 0 || parent.status !== 'open')) {
    events.push({ type: 'claim_revived', id: parent.id, reason: `${claim.id} is a new lemma` });
  } else if (answer.choice === 'set-aside' && parent.status === 'open') {
    events.push({
      type: 'claim_closed',
      id: parent.id,
      status: 'set-aside',
      reason: parent.obstruction ?? 'You set it aside',
    });
  }
  agenda.record(...events);
}
