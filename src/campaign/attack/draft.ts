import { paragraphs } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Agenda } from '../agenda.ts';
import { stepsMarkup } from '../certification/bundle.ts';
import type { ProofStep } from '../certification/model.ts';
import { withRemarks } from '../certification/remarks.ts';
import { claimKey } from '../ids.ts';
import { OPEN_LEMMAS_PER_SKETCH } from '../limits.ts';
import type { Attempt, Claim } from '../model/claim.ts';
import { type Job, type Material, stepText, verdictOf } from '../model/job.ts';
import { outcomeOf } from '../replies.ts';
import { followsHarness } from './progress.ts';
import { proofStepsOf, provenLemma } from './steps.ts';

export interface Draft {
  steps: ProofStep[];
  jobs: Job[];
  /** Why it is not a complete proof, by its authors' own word. */
  shortfall?: string;
}

export function shortfallOf(job: Job, what = ''): string | undefined {
  const verdict = verdictOf(job);
  if (outcomeOf('prover', job) === 'complete') return undefined;
  return verdict ? `${what}${verdict.outcome}: ${stepText(verdict)}` : `${what}no usable reply`;
}

function outline(steps: ProofStep[]): string {
  return stepsMarkup(
    steps.map((step) => (step.proved && step.kind !== 'verdict' ? { ...step, argument: '(Proved.)' } : step)),
  );
}

/** One Prover's work on one attempt: a whole proof, or a sketch whose lemmas are then proved side by side. */
export function draftProof(agenda: Agenda, claim: Claim, attempt: Attempt): Draft | undefined {
  const { state, campaign } = agenda;
  // The first try has no Ledger to use, and the rules for keeping one cost a model strength (docs/figures.md).
  const isFirstTry =
    claim.id === campaign.rootId && attempt.number === 1 && !campaign.ladderApproved && !followsHarness(campaign);
  const ask = (part: string, label: string, sketch?: () => Material): Job | undefined =>
    agenda.job({
      key: `prover/${claimKey(claim)}/attempt-${attempt.number}${part}`,
      role: 'prover',
      label: `${label}, attempt ${attempt.number}`,
      claimId: claim.id,
      writesFreely: (isFirstTry && !sketch) || undefined,
      given: () => ({ plan: attempt.plan && { text: attempt.plan.text, ids: [attempt.plan.id] }, sketch: sketch?.() }),
    });
  const first = ask('', `Prove ${claim.id}`);
  if (!first) return undefined;
  const sketch = proofStepsOf(state, first);
  const openIds = new Set(first.steps.filter((step) => step.status === 'open').map((step) => step.id));
  const open = sketch.filter((step) => step.kind === 'lemma' && step.origins.some((id) => openIds.has(id)));
  const outcome = outcomeOf('prover', first);
  const isSketch = open.length > 0 && (outcome === 'complete' || outcome === 'partial');
  if (!isSketch) return { steps: sketch, jobs: [first], shortfall: shortfallOf(first) };
  if (open.length > OPEN_LEMMAS_PER_SKETCH) {
    return { steps: sketch, jobs: [first], shortfall: `The sketch has over ${OPEN_LEMMAS_PER_SKETCH} open lemmas` };
  }

  const ids = sketch.flatMap((step) => step.origins);
  const lemmaJobs = open.map((lemma) =>
    ask(
      `/lemma-${lemma.id}-${shortHash(lemma.statement).slice(0, 8)}`,
      `Prove step ${lemma.id} of ${claim.id}`,
      () => ({
        ids,
        text: paragraphs(outline(sketch), `Your task is step ${lemma.id} alone:\n${lemma.statement}`),
      }),
    ),
  );
  if (!lemmaJobs.every((job) => job !== undefined)) return undefined;
  const jobs = [first, ...lemmaJobs];
  const failures = lemmaJobs.flatMap((job, index) => shortfallOf(job, `Step ${open[index]?.id} is unproved, `) ?? []);
  const steps = sketch.flatMap((step) => {
    const job = lemmaJobs[open.indexOf(step)];
    if (!job) return [step];
    const proof = provenLemma(step, proofStepsOf(state, job));
    return shortfallOf(job) ? [...proof.slice(0, -1), step] : proof;
  });
  if (failures.length > 0 || !shortfallOf(first))
    return { steps, jobs, shortfall: paragraphs(...failures) || undefined };

  // The sketch did not claim that its lemmas suffice, and code will not claim it for the author.
  const closing = ask('/assembly', `Assemble the proof of ${claim.id}`, () => ({
    ids,
    text: paragraphs(
      outline(steps),
      'Every open lemma is now proved. Your task is the verdict alone: derive the statement from these steps.',
    ),
  }));
  if (!closing) return undefined;
  const earlier = steps.filter((step) => step.kind !== 'verdict');
  const written = proofStepsOf(state, closing);
  const restated = written.filter((step) => step.kind !== 'verdict' && earlier.some(({ id }) => id === step.id));
  const ending = written
    .filter((step) => !restated.includes(step))
    .map((step) => (step.kind === 'verdict' ? withRemarks({ ...step, id: 'end' }, restated.map(stepText)) : step));
  return { steps: [...earlier, ...ending], jobs: [...jobs, closing], shortfall: shortfallOf(closing) };
}
