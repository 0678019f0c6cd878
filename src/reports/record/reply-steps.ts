import type { Proof } from '../../campaign/certification/model.ts';
import { isFinding, isObjection } from '../../campaign/certification/passes.ts';
import { RULINGS } from '../../campaign/certification/rulings.ts';
import type { CallFinished } from '../../campaign/events.ts';
import { field, type Job, type ReplyStep, stepText } from '../../campaign/model/job.ts';
import { rulesOf } from '../../campaign/rules.ts';
import { mergeSteps } from '../../campaign/work/apply.ts';
import { afterCited } from '../../record/order.ts';
import type { Step } from '../../record/types.ts';
import { locateQuote } from '../../text/quotation.ts';

/** What a reply's ids can name, beyond its own steps. */
export interface Surroundings {
  job: Job;
  /** The proof that the job was shown, with the record's id for each of its steps and the ids of its cards. */
  shown?: { proof: Proof; ids: Map<string, string>; cards: string[] };
  /** The record's steps for an id that the job was shown: a sketch's step, a finding, a result or a card. */
  resolve(id: string): string[];
}

/** `unresolved` keeps the citations that are no edge: those that name nothing shown, and those that close a circle. */
export type Drafted = Omit<Step, 'type' | 'lane' | 't'> & { unresolved?: string[] };

/** A step may cite those of its own reply that rank before it. A model may argue in a circle, but the record has none. */
function ranksOf(steps: ReplyStep[], named: Map<string, ReplyStep>): Map<ReplyStep, number> {
  const ordered = afterCited(steps, ({ uses, about }) => uses.concat(about).map((id) => named.get(id)));
  return new Map(ordered.map((step, rank) => [step, rank]));
}

export function distinct(ids: string[]): string[] {
  return ids.length > 1 ? [...new Set(ids)] : ids;
}

function refereeStep(step: ReplyStep, drafted: Drafted, around: Surroundings, counts: boolean): Drafted {
  const { proof, ids, cards } = around.shown as NonNullable<Surroundings['shown']>;
  if (isFinding(step, rulesOf(proof))) {
    const quote = field(step, 'quote');
    const quoted = proof.steps.find((one) => locateQuote(stepText(one), quote, { ellipsis: true }));
    const place = ids.get(quoted?.id ?? step.about.find((id) => ids.has(id)) ?? proof.steps.at(-1)?.id ?? '');
    const about = counts && place ? [place] : [];
    const argument = quote ? `At “${quote}”:\n\n${step.argument}` : step.argument;
    return { ...drafted, kind: 'objection', argument, parents: about, about, outcome: undefined };
  }
  if (step.kind !== 'verdict' || drafted.status === 'superseded') return { ...drafted, about: drafted.parents };
  // It keeps the referee's own word, which confirms nothing, until the pass is known to be clean.
  return { ...drafted, kind: 'check', parents: [...ids.values(), ...cards], about: undefined };
}

/** A reply's steps with their citations resolved. A step of a reply that was not accepted is superseded. */
export function stepsOfReply({ id: callId, reading, stop, text }: CallFinished, around: Surroundings): Drafted[] {
  const { job, shown } = around;
  const isAccepted = reading.next === 'done' || reading.next === 'continue';
  const isReferee = (job.role === 'verifier' || job.role === 'clerk') && shown !== undefined;
  // A referee's and an editor's ids speak of the proof; an author's speak first of the author's own steps.
  const own = isReferee || job.role === 'triage' ? [] : mergeSteps(job.steps, reading.steps);
  const named = new Map(own.map((step) => [step.local, step]));
  const ranks = ranksOf(reading.steps, named);

  const steps = reading.steps.map((step): Drafted => {
    const [used, examined, unresolved]: [string[], string[], string[]] = [[], [], []];
    const resolve = (id: string, into: string[]): void => {
      const [local, inProof] = [named.get(id), shown?.ids.get(id)];
      const before = into.length;
      if (!local) for (const found of inProof ? [inProof] : around.resolve(id)) into.push(found);
      else if ((ranks.get(local) ?? -1) < (ranks.get(step) as number)) into.push(local.id);
      if (into.length === before) unresolved.push(id);
    };
    const isRemark = (id: string): boolean => named.get(id)?.kind === 'idea' && step.kind !== 'idea';
    for (const id of step.uses) if (!isRemark(id)) resolve(id, used);
    for (const id of step.about) resolve(id, examined);
    for (const id of step.uses) if (isRemark(id)) resolve(id, examined);
    const parents = distinct(used.concat(examined));
    const { id, statement, argument, outcome } = step;
    const drafted: Drafted = {
      id,
      kind: step.kind === 'redirect' ? 'idea' : step.kind,
      status: isAccepted || isObjection(step) ? step.status : 'superseded',
      statement,
      argument,
      parents,
      // Only a referee's objection is a finding. Anyone else's cites what it speaks of, and does not contest it.
      about: step.kind === 'objection' ? [] : examined.filter((other) => !used.includes(other)),
      outcome,
      unresolved: unresolved.length > 0 ? unresolved : undefined,
    };
    if (isReferee) return refereeStep(step, drafted, around, isAccepted || stop === 'interrupted');
    if (job.role !== 'triage' || step.kind !== 'check') return drafted;
    const rules = isAccepted && RULINGS.some((ruling) => ruling === outcome);
    const about = step.about.filter((label) => /^F\d+$/i.test(label)).flatMap(around.resolve);
    return { ...drafted, status: rules ? 'proved' : 'superseded', parents: about, about };
  });

  const last = shown && [...shown.ids.values()].at(-1);
  if (!isReferee || isAccepted || stop === 'interrupted' || !text.trim() || !last) return steps;
  const statement = `A void pass (${reading.complaint}). All that it wrote goes to Triage as one finding.`;
  return [
    ...steps,
    { id: `${callId}-void`, kind: 'objection', status: 'open', statement, argument: text, parents: [last] },
  ];
}
