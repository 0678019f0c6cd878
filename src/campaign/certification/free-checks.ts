import { circularIn } from '../../record/order.ts';
import { oneLine } from '../../text/format.ts';
import { stepText } from '../model/job.ts';
import type { Rules } from '../rules.ts';
import { hasMark, marksIn } from './marks.ts';
import type { ProofStep } from './model.ts';

/** The argument of a step whose statement is about to give way to a pinned one. A mark in that statement must not go with it. */
export function argumentKeepingMarks(step: ProofStep, pinned: string): string {
  return hasMark(step.statement) && step.statement !== pinned ? stepText(step) : step.argument;
}

/** The passages in which a step, or a remark on it, admits a gap. */
export function gapsIn(step: ProofStep, rules: Rules): string[] {
  return [stepText(step), ...((rules.marksAnywhere && step.remarks) || [])]
    .flatMap((text) => marksIn(text, rules))
    .flatMap(({ kind, passage }) => (kind === 'gap' ? [passage] : []));
}

/** What code can see is wrong, so that no referee is paid to say it. */
export function freeChecks(steps: ProofStep[], mayCite: (id: string) => boolean, rules: Rules): string[] {
  const local = new Set(steps.map((step) => step.id));
  const defects: string[] = [];
  if (steps.every((step) => !/[\p{L}\p{N}]/u.test(step.argument))) return ['The proof is empty.'];
  if (local.size < steps.length) defects.push('Two steps have the same id.');
  for (const step of steps) {
    if (!step.proved) defects.push(`Step ${step.id} is not claimed as proved.`);
    if (gapsIn({ ...step, remarks: [] }, rules).length > 0) defects.push(`Step ${step.id} has a [GAP].`);
    for (const id of step.uses.filter((used) => !local.has(used) && !mayCite(used))) {
      defects.push(`Step ${step.id} cites ${id}, which is no step of the proof, frozen result or source card.`);
    }
  }
  const admitted = new Set(steps.flatMap((step) => gapsIn({ ...step, statement: '', argument: '' }, rules)));
  for (const remark of admitted) defects.push(`A remark admits a [GAP]: ${oneLine(remark, 600)}`);
  const circular = circularIn(steps, ({ uses }) => uses).map(({ id }) => id);
  if (circular.length > 0) defects.push(`The argument is circular in steps ${circular.join(', ')}.`);
  return defects;
}
