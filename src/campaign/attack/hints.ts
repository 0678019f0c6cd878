import type { Event } from '../events.ts';
import { nextId } from '../ids.ts';
import type { State } from '../state.ts';

export function hintEvents(state: State, text: string, claimId?: string): Event[] {
  return text.trim() ? [{ type: 'hint_given', hint: { id: nextId(state, 'H'), claimId, text: text.trim() } }] : [];
}
