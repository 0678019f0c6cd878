import { type Job, type ReplyStep, stepText } from '../campaign/model/job.ts';
import { addresseesOf, isPart, nameSteps, parentsOf } from '../campaign/teams/steps.ts';
import { termsOf } from '../campaign/teams/terms.ts';
import { turnOf } from '../campaign/teams/turns.ts';
import { VERDICT_OUTCOMES } from '../campaign/teams/verdict.ts';
import { circularIn } from '../record/order.ts';
import { isClaim } from '../record/support.ts';
import { clip } from '../text/format.ts';
import { type Requirement, verdict } from './returns.ts';

const listed = (ids: string[]): string => clip(ids.join(', '), 300);

/** An agent cites only its own reply and what it was shown, so that no reply can break a process rule of the audit. */
function citationProblem(steps: ReplyStep[], job: Job): string | undefined {
  const own = new Set<string>();
  for (const { kind, local } of steps) {
    if (kind !== 'verdict' && own.has(local)) return `two of its steps have the id ${local}`;
    if (kind !== 'verdict') own.add(local);
  }
  const shown = new Set(job.shown.filter((id) => id !== job.claimId));
  for (const step of steps) {
    const unknown = parentsOf(step).filter((id) => !shown.has(id) && (id === step.local || !own.has(id)));
    if (unknown.length > 0)
      return `step ${step.local} cites ${listed(unknown)}, but may cite only steps that you were shown and other steps of your own`;
  }
  const circular = circularIn(nameSteps(turnOf(job.id), steps), parentsOf).map(({ local }) => local);
  return circular.length > 0 ? `its citations go in a circle, among ${listed(circular)}` : undefined;
}

function redirectProblem(steps: ReplyStep[]): string | undefined {
  const redirect = steps.find(({ kind }) => kind === 'redirect');
  return redirect && `step ${redirect.local} is a redirect, which only R may write`;
}

function briefingProblem(steps: ReplyStep[], job: Job): string | undefined {
  const { solvers = [], opens, notes } = termsOf(job);
  const briefed = new Set(steps.flatMap(addresseesOf));
  const stranger = [...briefed].find((lane) => !solvers.includes(lane));
  if (stranger) return `it briefs ${clip(stranger, 40)}, but your solvers are ${solvers.join(', ')}`;
  if (opens && !steps.some((step) => isPart(step, 'problem'))) return 'it needs a step with part="problem"';
  if (opens && briefed.size < solvers.length)
    return `it must brief each of ${solvers.join(', ')}, with to="S1" and so on`;
  if (briefed.size === 0) return 'it has neither a verdict nor a brief';
  if (!opens && !steps.some(({ kind }) => kind === 'redirect')) return 'new briefs need a redirect step that says why';
  const kept = steps.filter((step) => isPart(step, 'notes'));
  const [only] = kept;
  return notes && !(only && kept.length === 1 && stepText(only).length <= notes)
    ? `it needs exactly one step with part="notes", of at most ${notes} characters`
    : undefined;
}

function conclusionProblem(steps: ReplyStep[], job: Job): string | undefined {
  const ending = steps.findLast(({ kind }) => kind === 'verdict');
  if (steps.some((step) => addresseesOf(step).length > 0))
    return termsOf(job).solvers?.length
      ? 'it has both a verdict and briefs'
      : 'no round is left, so it may brief nobody';
  const decides = ending?.outcome === 'proved' || ending?.outcome === 'refuted';
  if (decides && !steps.some(({ uses }) => uses.some((id) => /^S\d-/.test(id))))
    return "its verdict must list in `uses` the solvers' steps that it rests on";
  return verdict(...VERDICT_OUTCOMES)(steps, job);
}

export const rootReturn: Requirement = (steps, job) => {
  const { solvers = [], opens } = termsOf(job);
  const concludes = steps.some(({ kind }) => kind === 'verdict');
  if (opens && concludes) return 'it has a verdict before any solver has worked';
  const problem = concludes || solvers.length === 0 ? conclusionProblem : briefingProblem;
  return citationProblem(steps, job) ?? problem(steps, job);
};

export const solverReturn: Requirement = (written, job) => {
  // The newest steps of a continued reply are handed over twice.
  const steps = [...new Map(written.map((step) => [step.id, step])).values()];
  const { upheld } = termsOf(job);
  const outcomes = ['complete', 'partial', 'no-progress', ...(upheld ? ['continue'] : [])];
  const problem = citationProblem(steps, job) ?? redirectProblem(steps) ?? verdict(...outcomes)(steps, job);
  if (problem) return problem;
  const own = new Set(steps.map(({ local }) => local));
  const hasty =
    upheld && steps.filter(isClaim).find(({ uses }) => uses.some((id) => own.has(id) || !upheld.includes(id)));
  if (hasty)
    return `step ${hasty.local} uses a step that has not been upheld; write it again with status="open" and no \`uses\`, and prove it once the check is back`;
  const ending = steps.findLast(({ kind }) => kind === 'verdict');
  const claims = new Set(steps.filter(isClaim).map(({ local }) => local));
  return ending?.outcome === 'complete' && !ending.uses.some((id) => claims.has(id) || !own.has(id))
    ? 'a complete verdict must list in `uses` the lemma that reaches the target; the proof belongs in lemmas'
    : undefined;
};

export const checkerReturn: Requirement = (steps, job) => {
  const checks = steps.filter(({ kind }) => kind === 'check');
  const vague = checks.find(
    ({ about, outcome, status }) =>
      about.length === 0 || status !== 'proved' || (outcome !== 'upheld' && outcome !== 'fails'),
  );
  if (vague) return `check ${vague.local} needs \`about\`, an outcome of upheld or fails, and no status`;
  const { examine = [] } = termsOf(job);
  const ruled = new Set(nameSteps(turnOf(job.id), steps).flatMap(({ kind, about }) => (kind === 'check' ? about : [])));
  const skipped = examine.filter((id) => !ruled.has(id));
  if (skipped.length > 0) return `it has no check about ${listed(skipped)}`;
  return citationProblem(steps, job) ?? redirectProblem(steps);
};
