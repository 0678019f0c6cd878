import { clip, oneLine, paragraphs, titled } from '../../text/format.ts';
import { GOALS_PER_WAVE } from '../limits.ts';
import type { Claim } from '../model/claim.ts';
import { type Job, type Material, type ReplyStep, stepText, verdictOf } from '../model/job.ts';
import { jobsOf, type State } from '../state.ts';
import { allFinished, howRunsEnded, scriptsOf } from './runs.ts';
import { runsNamedBy } from './steps.ts';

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
export function deadPlansText(claim: Claim, count = RECENT_ATTEMPTS): string {
  const dead = claim.attempts.slice(-count).flatMap(({ number, plan, ended }) => {
    if (!ended) return [];
    const lacked = (ended.missing ?? [])
      .slice(0, GOALS_PER_WAVE)
      .map(({ statement, why }) => `It lacked: ${paragraphs(clip(statement, 2000), clip(why, 1500))}`);
    const heading = `Attempt ${number} (${plan ? oneLine(plan.text, 240) : 'no assigned plan'})`;
    return [
      number < claim.roundStart
        ? `${heading}: ${oneLine(ended.reason, 240)}`
        : `${heading}:\n${paragraphs(clip(ended.reason, 3000), ...lacked)}`,
    ];
  });
  return paragraphs(...dead);
}

/** Every run is told of, since a verdict may speak of one that no step names. */
function verdictText(state: State, job: Job, verdict: ReplyStep): string {
  const runs = scriptsOf(job);
  const named = job.steps.flatMap((step) => (step.status === 'superseded' ? [] : runsNamedBy(job, step)));
  const isCutShort = verdict.outcome === 'no-counterexample' && !allFinished(state, named.length > 0 ? named : runs);
  const outcome = isCutShort ? 'An unfinished search' : verdict.outcome;
  return titled(`${outcome} (${howRunsEnded(state, runs)}):`, clip(stepText(verdict), 4000));
}

/** The Refuter's conclusions on a claim, each with how its runs ended. */
export function refuterReports(state: State, claim: Claim): Material {
  const reports = jobsOf(state, 'refuter', claim.id)
    .slice(-3)
    .flatMap((job) => {
      const verdict = job.status === 'done' && verdictOf(job);
      return verdict ? [{ id: verdict.id, text: verdictText(state, job, verdict) }] : [];
    });
  return { text: paragraphs(...reports.map(({ text }) => text)), ids: reports.map(({ id }) => id) };
}
