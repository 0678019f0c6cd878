import { type Job, type Reading, type ReplyStep, stepText } from '../model/job.ts';
import type { RoleName } from '../model/role.ts';
import { rulesOf } from '../rules.ts';
import { jobsOf, must, type State } from '../state.ts';

/** The roles whose worth lies in being asked afresh, more than once. */
const INDEPENDENT: RoleName[] = ['verifier', 'triage', 'clerk', 'matcher'];

const lettersOf = (text = ''): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

function wordsOf(steps: ReplyStep[]): string {
  return lettersOf(steps.map((step) => `${step.outcome}${step.about}${stepText(step)}`).join(''));
}

/** A copy may have lost or gained some of the words around its steps. */
function isCopyOf({ steps, turns }: Job, reading: Reading): boolean {
  const [around, aroundCopy] = [lettersOf(turns.at(-1)?.aside), lettersOf(reading.aside)];
  return wordsOf(steps) === wordsOf(reading.steps) && (around.includes(aroundCopy) || aroundCopy.includes(around));
}

/** One answer that is pasted in twice is one reading, so the second copy is void. */
export function withoutRepeat(state: State, callId: string, reading: Reading): Reading {
  const { providerKind, role, claimId, jobKey } = must(state.calls, callId);
  if (providerKind !== 'relay' || reading.next !== 'done') return reading;
  if (!rulesOf(reading).refusesRepeats || !INDEPENDENT.includes(role)) return reading;
  const { proofId, portionId, given } = must(state.jobs, jobKey);
  const isOnSameMatter = (other: Job): boolean =>
    other.proofId === proofId &&
    other.portionId === portionId &&
    (role === 'triage' || JSON.stringify(other.given) === JSON.stringify(given));
  const original = jobsOf(state, role, claimId).find(
    (other) => other.status === 'done' && isOnSameMatter(other) && isCopyOf(other, reading),
  );
  const repeats = original?.turns.at(-1)?.callId;
  if (!repeats) return reading;
  const complaint = `it repeats the reply to ${repeats}, and each prompt needs a fresh chat`;
  return { ...reading, steps: [], next: 'retry', wasted: true, repeats, complaint };
}
