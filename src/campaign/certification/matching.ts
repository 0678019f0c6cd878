import { shortHash } from '../../text/hash.ts';
import type { Agenda } from '../agenda.ts';
import { ANSWER_IN_PROOF, isNo } from '../contract/question.ts';
import type { Event } from '../events.ts';
import type { Claim } from '../model/claim.ts';
import type { Material } from '../model/job.ts';
import { outcomeOf } from '../replies.ts';
import { must, type State } from '../state.ts';
import { pinnedBy } from './bundle.ts';
import type { Proof } from './model.ts';

/** The question whether some evidence gives what is wanted. */
export interface Match {
  wanted: { id: string; text: string };
  evidence: { id: string; text: string };
}

/** Like a dismissal by Triage, a match is believed only when a second fresh reader agrees. */
function keysOf({ wanted, evidence }: Match): string[] {
  return [1, 2].map((number) => `matcher/${wanted.id}/${shortHash(evidence.text)}/opinion-${number}`);
}

function isMatched(state: State, match: Match): boolean {
  return keysOf(match).every((key) => outcomeOf('matcher', state.jobs.get(key)) === 'gives');
}

/** Whether the evidence gives it, or nothing while the readers are at work. */
export function askMatchers(agenda: Agenda, claim: Claim, label: string, match: Match): boolean | undefined {
  const { wanted, evidence } = match;
  const given = (): Record<string, Material> => ({
    assumption: { text: wanted.text },
    evidence: { text: evidence.text, ids: [evidence.id] },
  });
  for (const key of keysOf(match)) {
    const job = agenda.job({ key, role: 'matcher', label, claimId: claim.id, given });
    if (outcomeOf('matcher', job) !== 'gives') return job && false;
  }
  return true;
}

/** For a proof that answers a question, and a counterexample to that question: whether the one gives the other. */
export function answerMatch(state: State, proof: Proof, negation: Claim): Match | undefined {
  if (!proof.answer || proof.answer === ANSWER_IN_PROOF || !negation.answersNo || negation.parentId !== proof.claimId)
    return undefined;
  return {
    wanted: { id: shortHash(negation.statement), text: negation.statement },
    evidence: { id: proof.id, text: pinnedBy(must(state.claims, proof.claimId), proof).statement },
  };
}

/** Equal answers never conflict. */
export function isSameAnswer(state: State, proof: Proof, negation: Claim): boolean {
  const match = answerMatch(state, proof, negation);
  return match !== undefined && (isNo(proof.answer ?? '') || isMatched(state, match));
}

const SPARE = 'It gives the same answer as';

/** Ends a disproof that adds nothing to what is certified. */
export function spareEnding(negation: Claim, certified: Claim): Event {
  return { type: 'claim_closed', id: negation.id, status: 'set-aside', reason: `${SPARE} ${certified.id}` };
}

export function wasSpare({ status, reason = '' }: Claim): boolean {
  return status === 'set-aside' && reason.startsWith(SPARE);
}
