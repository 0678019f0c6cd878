import { oneLine } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import { nextId } from '../ids.ts';
import type { Claim, Weakening } from '../model/claim.ts';
import { isYes, type ReplyStep } from '../model/job.ts';

/** Adds a job's candidates to the weakening pool, once. Returns whether they are in. */
export function pool(
  agenda: Agenda,
  claim: Claim,
  sourceJob: string,
  steps: ReplyStep[],
  obstruction?: string,
): boolean {
  if (agenda.isDone(`pooled/${sourceJob}`)) return true;
  const ids = new Map(steps.map((step, index) => [step.local, nextId(agenda.state, 'W', index)]));
  const weakenings = steps.map(
    (step, index): Weakening => ({
      id: nextId(agenda.state, 'W', index),
      claimId: claim.id,
      sourceJob,
      local: step.local,
      title: oneLine(step.extra.title ?? step.statement, 70),
      statement: step.statement,
      axis: step.extra.axis ?? 'unnamed',
      givesUp: step.extra.loses ?? '',
      evades: step.extra.evades ?? '',
      doesNotEstablish: step.extra.limit ?? '',
      assessment: step.argument,
      implies: (step.extra.implies ?? '').split(/[\s,]+/).flatMap((local) => ids.get(local) ?? []),
      discarded: isYes(step, 'discarded'),
    }),
  );
  agenda.record({ type: 'weakenings_pooled', claimId: claim.id, sourceJob, weakenings, obstruction });
  return false;
}
