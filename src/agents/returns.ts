import { isObjection } from '../campaign/certification/passes.ts';
import { RULINGS } from '../campaign/certification/rulings.ts';
import { field, type Job, partsOf, type ReplyStep } from '../campaign/model/job.ts';
import {
  OUTCOMES,
  PLAN_CLASSES,
  readContract,
  readMenu,
  readPlans,
  readRanking,
  readRungs,
  readSelection,
} from '../campaign/replies.ts';
import type { Rules } from '../campaign/rules.ts';
import { oneLine } from '../text/format.ts';
import { locateQuote } from '../text/quotation.ts';

/** What is missing from a job's steps, in words that the model can act on, or nothing. */
export type Requirement = (steps: ReplyStep[], job: Job, rules?: Rules) => string | undefined;

/** A verdict, with one of these outcomes if any are given. Two that disagree are none. */
export function verdict(...outcomes: string[]): Requirement {
  return (steps) => {
    const stated = new Set(steps.filter((step) => step.kind === 'verdict').map((step) => step.outcome));
    if (stated.size === 0) return 'it has no verdict step';
    if (stated.size > 1) return 'it has verdicts that disagree';
    return outcomes.length === 0 || outcomes.some((outcome) => stated.has(outcome))
      ? undefined
      : `its verdict's outcome must be one of ${outcomes.join(', ')}`;
  };
}

export const proof: Requirement = (steps, job, rules) =>
  verdict(...OUTCOMES.prover.filter((outcome) => outcome !== 'falsified' || rules?.groundsAuthors))(steps, job);

export const report: Requirement = (steps, job) => {
  const ending = steps.find((step) => step.kind === 'verdict');
  const problem = verdict('clean', 'defects', 'truncated')(steps, job);
  if (problem || steps.some(isObjection)) return problem;
  return ending?.outcome === 'clean' && ending.status === 'proved'
    ? undefined
    : 'its verdict is not clean, yet it lists no finding';
};

export const rulings: Requirement = (steps) =>
  steps.some(
    (step) => step.kind === 'check' && step.about.length > 0 && RULINGS.some((ruling) => ruling === step.outcome),
  )
    ? undefined
    : `it needs a check for each finding, with about="F1" and an outcome of ${RULINGS.join(', ')}`;

export const refutation = verdict(...OUTCOMES.refuter);

export const selection: Requirement = (steps, job) =>
  readSelection(steps, job).length > 0 ? undefined : "its verdict's statement must name one of the results offered";

export const contract: Requirement = (steps) =>
  readContract({ steps }).readings.some(({ statement, degenerate }) => statement && !degenerate)
    ? undefined
    : 'it needs at least one step with part="reading" that is not degenerate';

export const ladder: Requirement = (steps, job) =>
  readRungs({ steps }).every((step) => step.statement) ? verdict()(steps, job) : 'each rung needs a statement';

export const plans: Requirement = (steps) => {
  const given = readPlans({ steps }).map((plan) => plan.class);
  const isWhole = given.length === PLAN_CLASSES.length && PLAN_CLASSES.every((name) => given.includes(name));
  return isWhole ? undefined : `it needs exactly six plans, one of each: ${PLAN_CLASSES.join(', ')}`;
};

export const menu: Requirement = (steps, job) => {
  const { obstruction, candidates } = readMenu({ steps });
  const offered = candidates.filter(({ discarded }) => !discarded);
  if (!obstruction) return 'it needs a step with part="obstruction"';
  if (offered.length < 5 || !offered.every(({ statement, axis, evades }) => statement && axis && evades)) {
    return 'it needs five to seven candidates, each with a statement, an axis and an <evades> field';
  }
  return verdict(...OUTCOMES.weakener)(steps, job);
};

/** Each step of this part quotes the job's document, and Belay finds the quotation there. */
export function quoting(part: string): Requirement {
  return (steps, job) => {
    const document = job.given.document?.text ?? '';
    const forged = partsOf({ steps }, part)
      .map((step) => field(step, 'quote'))
      .find((quote) => !quote || !locateQuote(document, quote));
    return forged !== undefined
      ? `this quotation is not in the document; copy it exactly as it stands there: "${oneLine(forged, 120)}"`
      : verdict('found', 'nothing')(steps, job);
  };
}

export const ranking: Requirement = (steps) =>
  readRanking({ steps }).length > 0 ? undefined : 'it needs a step with part="ranking" and about="Q1" for each problem';
