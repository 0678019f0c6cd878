import type { Agenda } from '../agenda.ts';
import { nextId } from '../ids.ts';
import type { Candidate, Claim, Weakening } from '../model/claim.ts';

/** Adds a job's candidates to the weakening pool, once. Returns whether they are in. */
export function pool(
  agenda: Agenda,
  claim: Claim,
  sourceJob: string,
  candidates: Candidate[],
  obstruction?: string,
): boolean {
  if (agenda.isDone(`pooled/${sourceJob}`)) return true;
  const ids = new Map(candidates.map(({ local }, index) => [local, nextId(agenda.state, 'W', index)]));
  const weakenings = candidates.map(
    (candidate, index): Weakening => ({
      id: nextId(agenda.state, 'W', index),
      claimId: claim.id,
      sourceJob,
      ...candidate,
      axis: candidate.axis || 'unnamed',
      implies: candidate.implies.flatMap((local) => ids.get(local) ?? []),
    }),
  );
  agenda.record({ type: 'weakenings_pooled', claimId: claim.id, sourceJob, weakenings, obstruction });
  return false;
}
