import type { Event } from '../events.ts';
import { nextId } from '../ids.ts';
import type { State } from '../state.ts';

export function hintEvents(state: State, text: string, claimId?: string): Event[] {
  return text.trim() ? [{ type: 'hint_given', hint: { id: nextId(state, 'H'), claimId, text: text.trim() } }] : [];
}

/** What to say of a hint that was taken while gates are open, since it answers none of them. */
export function hintNotice(state: State): string | undefined {
  const ids = state.gates.open().map(({ id }) => id);
  if (ids.length === 0) return undefined;
  return `The hint is kept. Work that waits at ${ids.join(', ')} starts only when you have answered there.`;
}
