import { idPrefix } from '../../record/graph.ts';
import { paragraphs } from '../../text/format.ts';
import { type Job, type ReplyStep, stepText, verdictOf } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import type { State } from '../state.ts';
import { hasMark } from './marks.ts';
import type { ProofStep } from './model.ts';

/** Ideas, requests and text outside steps are remarks. They stay in the record and never reach a referee. */
export function isPartOfProof(step: ReplyStep): step is ReplyStep & Pick<ProofStep, 'kind'> {
  return ['lemma', 'computation', 'verdict'].includes(step.kind) && step.status !== 'superseded';
}

export function remarkText(step: ReplyStep): string {
  return paragraphs(stepText(step), ...Object.values(step.extra));
}

/** Whatever is marked outside the proof's own text, and may be about this step. A remark that names no step is about all. */
export function markedRemarks(job: Job, step: ReplyStep): string[] {
  // Only the last verdict enters the proof.
  const last = verdictOf(job);
  const isRemark = (other: ReplyStep): boolean => (other.kind === 'verdict' ? other !== last : !isPartOfProof(other));
  const all = job.steps.filter((other) => isRemark(other) && other.status !== 'superseded');
  const mentioned = new Set(all.flatMap(({ about, uses }) => [...about, ...uses]));
  const proved = new Set(
    job.steps.filter((other) => mentioned.has(other.local) && isPartOfProof(other)).map(({ local }) => local),
  );
  const remarks = all.filter((remark) => {
    const named = [...remark.about, ...remark.uses].filter((id) => proved.has(id));
    return (
      named.length === 0 || named.includes(step.local) || step.uses.includes(remark.local) || step.kind === 'verdict'
    );
  });
  return [...job.turns.map(({ aside = '' }) => aside), ...Object.values(step.extra), ...remarks.map(remarkText)].filter(
    hasMark,
  );
}

/** The step, with those of the texts that hold a mark. */
export function withRemarks(step: ProofStep, texts: string[]): ProofStep {
  const marked = texts.filter(hasMark);
  return marked.length > 0 ? { ...step, remarks: [...new Set([...(step.remarks ?? []), ...marked])] } : step;
}

/** Older rules dropped the marks that stood beside a step. They are still in its author's reply. */
export function withOlderRemarks(state: State, steps: ProofStep[]): ProofStep[] {
  // Each job is read once, since it may hold thousands of steps.
  const older = [...new Set(steps.flatMap(({ origins }) => origins.map(idPrefix)))]
    .flatMap((callId) => state.jobs.get(state.calls.get(callId)?.jobKey ?? '') ?? [])
    .filter((job) => !job.turns.every((turn) => rulesOf(turn).marksAnywhere));
  const sources = new Map(older.flatMap((job) => job.steps.map((written) => [written.id, { job, written }])));
  return steps.map((step) => {
    const texts = step.origins
      .flatMap((origin) => sources.get(origin) ?? [])
      .flatMap(({ job, written }) => [
        ...markedRemarks(job, written),
        ...(written.statement === step.statement ? [] : [written.statement]),
      ]);
    return withRemarks(step, texts);
  });
}

/** A lemma that is taken out of its proof takes with it what the verdict admits about it by name. */
export function withAdmissionsOf(verdict: ProofStep | undefined, step: ProofStep): ProofStep {
  const sentences = verdict ? stepText(verdict).split(/(?<=[.!?])\s+(?!\[|[^[\]]{0,300}\])/) : [];
  const names = (sentence: string): boolean =>
    /\b(?:step|lemma)/i.test(sentence) && sentence.split(/[^\w.']+|\.(?!\w)/).includes(step.id);
  return withRemarks(step, sentences.filter(names));
}
