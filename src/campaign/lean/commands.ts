import { claimNamed } from '../commands/lookup.ts';
import type { Event } from '../events.ts';
import type { State } from '../state.ts';

export type LeanCommand = { type: 'formalize'; claimId: string };

export function leanCommandEvents(state: State, command: LeanCommand): Event[] {
  return [{ type: 'formalization_requested', claimId: claimNamed(state, command.claimId, 'frozen').id }];
}
