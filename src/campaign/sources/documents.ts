import { BadInput } from '../../errors.ts';
import { shortHash } from '../../text/hash.ts';
import type { Document } from '../commands/command.ts';
import { required } from '../commands/lookup.ts';
import type { Event } from '../events.ts';
import { nextId } from '../ids.ts';
import type { State } from '../state.ts';

/** About 150 pages: a paper or a chapter, not a book. */
export const MAX_DOCUMENT_CHARACTERS = 500_000;

export function documentKey({ text }: Document): string {
  return `document/${shortHash(text.trim())}`;
}

/** With `asCard`, the person vouches for the text and it becomes a card as it stands. Otherwise a model makes cards from it. */
export function documentEvents(state: State, document: Document, asCard: boolean, requestId?: string): Event[] {
  const { name } = document;
  const text = required(document.text, `source ${name}`);
  if (text.length > MAX_DOCUMENT_CHARACTERS) {
    throw new BadInput(
      `${name} is over the limit of ${MAX_DOCUMENT_CHARACTERS} characters; give the chapter that is needed.`,
    );
  }
  const key = documentKey(document);
  if (state.done.get(key) && requestId === undefined)
    throw new BadInput(`The campaign already has the text of ${name}.`);
  const noted: Event = { type: 'noted', key, text: `You added ${name}` };
  if (asCard) return [noted, { type: 'cards_added', cards: [{ id: nextId(state, 'S'), citation: name, text }] }];
  return [noted, { type: 'document_added', document: { id: nextId(state, 'D'), name, text, requestId } }];
}
