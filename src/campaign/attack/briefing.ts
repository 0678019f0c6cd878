import { clip, oneLine, paragraphs, titled } from '../../text/format.ts';
import type { Claim } from '../model/claim.ts';
import { type Material, stepText, verdictOf } from '../model/job.ts';
import type { OutcomeOf } from '../replies.ts';
import { jobsOf, type State } from '../state.ts';

const RECENT_ATTEMPTS = 9;

export function descentText({ descent, parentId }: Claim): string {
  if (!descent) return '';
  const lines = [
    ['Depth', String(descent.depth)],
    ['Weakens', parentId],
    ['Axis', descent.axis],
    ['Gives up', descent.givesUp],
    ['Evades', descent.evades],
    ['Does not establish', descent.doesNotEstablish],
  ];
  return lines.flatMap(([name, text]) => (text ? [`${name}: ${text}`] : [])).join('\n');
}

/** Why each attempt ended. One from an earlier round is cut to a line. */
export function deadPlansText(claim: Claim): string {
  const dead = claim.attempts.slice(-RECENT_ATTEMPTS).flatMap(({ number, plan, ended }) => {
    if (!ended) return [];
    const heading = `Attempt ${number} (${plan ? oneLine(plan.text, 240) : 'no assigned plan'})`;
    return [
      number < claim.roundStart
        ? `${heading}: ${oneLine(ended.reason, 240)}`
        : `${heading}:\n${clip(ended.reason, 3000)}`,
    ];
  });
  return paragraphs(...dead);
}

/** The Refuter's conclusions on a claim. With `outcome`, only those that ended that way. */
export function refuterReports(state: State, claim: Claim, outcome?: OutcomeOf<'refuter'>): Material {
  const verdicts = jobsOf(state, 'refuter', claim.id)
    .slice(-3)
    .flatMap((job) => (job.status === 'done' && verdictOf(job)) || [])
    .filter((verdict) => !outcome || verdict.outcome === outcome);
  return {
    text: paragraphs(...verdicts.map((verdict) => titled(`${verdict.outcome}:`, clip(stepText(verdict), 4000)))),
    ids: verdicts.map((verdict) => verdict.id),
  };
}
