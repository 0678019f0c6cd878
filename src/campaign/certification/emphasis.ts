import { oneLine, paragraphs } from '../../text/format.ts';
import { PASSES } from '../limits.ts';
import type { SandboxOffer } from '../model/campaign.ts';
import { stepText } from '../model/job.ts';
import { rulesOf } from '../rules.ts';
import { inert } from './bundle.ts';
import type { NewProof } from './model.ts';

export const EMPHASES = [
  'general',
  'statement drift',
  'line by line',
  'hypotheses and citations',
  'counterexample to a step',
] as const;

/** The referee who may run scripts. */
export const HUNTING_SEAT = EMPHASES.indexOf('counterexample to a step') + 1;

const LANDMARK = 160;
/** How far a cut may move to fall between paragraphs or sentences. */
const SLACK = 400;

export function proofText({ steps }: Pick<NewProof, 'steps'>): string {
  return steps.map(stepText).join('\n');
}

export function isLong(proof: NewProof): boolean {
  return proof.steps.reduce((length, { argument }) => length + argument.length, 0) >= rulesOf(proof).longProof;
}

function cutAt(text: string, fifths: number): number {
  const place = Math.round((text.length * fifths) / PASSES);
  const ahead = fifths > 0 ? text.slice(place, place + SLACK) : '';
  const gap = /\n\s*\n/.exec(ahead) ?? /[.\n]\s/.exec(ahead);
  return gap ? place + gap.index + gap[0].length : place;
}

function emphasisFor(proof: NewProof, seat: number): string {
  const emphasis = `Your emphasis is number ${seat}: ${EMPHASES[seat - 1]}.`;
  if (!isLong(proof)) return emphasis;
  const text = proof.steps.map(({ argument }) => argument).join('\n\n');
  const share = text.slice(cutAt(text, seat - 1), cutAt(text, seat));
  const [start, end] = [share.slice(0, LANDMARK), share.slice(-LANDMARK)].map((words) => inert(oneLine(words)));
  return paragraphs(
    emphasis,
    `You also answer, sentence by sentence, for part ${seat} of the ${PASSES} equal parts of the proof's text.`,
    `It begins with: ${start}`,
    `It ends with: ${end}`,
  );
}

/** The only words in which the five passes differ. */
export function refereeTail(proof: NewProof, seat: number, sandbox?: SandboxOffer): string {
  return paragraphs(emphasisFor(proof, seat), seat === HUNTING_SEAT && sandbox?.text);
}
