import { circularIn } from '../../record/order.ts';
import { clip, withoutSpace } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { stepText } from '../model/job.ts';
import type { Assumption, ProofStep } from './model.ts';

// `\[` opens a displayed formula, not a mark.
const GAP = /(?<!\\)\[\s*GAP(?![a-z])(?![^\]\n]{0,12}\]\()/i;
const ASSUMED = /(?<!\\)\[\s*(?:SOURCE[-_ ]BLOCKED|MEMORY)(?![a-z])\s*:?([^\]]{0,500})\]?/gi;

/** The argument of a step whose statement is about to give way to a pinned one. A mark in that statement must not go with it. */
export function argumentKeepingMarks(step: ProofStep, pinned: string): string {
  const isMarked = GAP.test(step.statement) || step.statement.search(ASSUMED) >= 0;
  return isMarked && step.statement !== pinned ? stepText(step) : step.argument;
}

/** What code can see is wrong, so that no referee is paid to say it. */
export function freeChecks(steps: ProofStep[], mayCite: (id: string) => boolean): string[] {
  const local = new Set(steps.map((step) => step.id));
  const defects: string[] = [];
  if (steps.every((step) => !/[\p{L}\p{N}]/u.test(step.argument))) return ['The proof is empty.'];
  if (local.size < steps.length) defects.push('Two steps have the same id.');
  for (const step of steps) {
    if (!step.proved) defects.push(`Step ${step.id} is not claimed as proved.`);
    if (GAP.test(stepText(step))) defects.push(`Step ${step.id} has a [GAP].`);
    for (const id of step.uses.filter((used) => !local.has(used) && !mayCite(used))) {
      defects.push(`Step ${step.id} cites ${id}, which is no step of the proof, frozen result or source card.`);
    }
  }
  const circular = circularIn(steps, ({ uses }) => uses).map(({ id }) => id);
  if (circular.length > 0) defects.push(`The argument is circular in steps ${circular.join(', ')}.`);
  return defects;
}

/** Long enough for any statement, short enough that many markers in one long step stay cheap. */
const ASSUMPTION_CONTEXT = 3000;

export function assumptionsOf(steps: ProofStep[]): Assumption[] {
  const found = steps.flatMap((step) => {
    const whole = stepText(step);
    return [...whole.matchAll(ASSUMED)].map((match) => {
      const reference = clip(match[1]?.trim() || 'an unnamed result', 300);
      const text = whole.slice(Math.max(0, match.index - ASSUMPTION_CONTEXT), match.index + ASSUMPTION_CONTEXT);
      return { id: shortHash(withoutSpace(reference + text)), reference, text, stepId: step.id };
    });
  });
  return [...new Map(found.map((assumption) => [assumption.id, assumption])).values()];
}
