import { clip, paragraphs } from '../../text/format.ts';
import type { Event } from '../events.ts';
import type { Remark } from './model.ts';

const MAX_FEEDBACK = 16_000;

/** What Lean said, for a model or the person. */
export function feedback(reason: string, remarks: Remark[]): string {
  return clip(paragraphs(reason, ...remarks.map(({ text }) => text)), MAX_FEEDBACK);
}

export function gaveUp(claimId: string, what: string): Event {
  const reason = `not formalized: ${what}. This is not a refutation, and its status stands. Edit the files in lean/${claimId}/, or try again with \`belay formalize\``;
  return { type: 'formalization_stopped', claimId, reason, alert: true };
}

/** The person is at work on the file, so nothing is bought and no alert is sent. */
export function leftToPerson(claimId: string, problem: string): Event {
  const reason = `${problem} Save it again, or hand it to the models with \`belay formalize\``;
  return { type: 'formalization_stopped', claimId, reason, alert: false };
}
