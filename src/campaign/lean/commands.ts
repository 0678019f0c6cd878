import { BadInput } from '../../errors.ts';
import { claimNamed } from '../commands/lookup.ts';
import type { Event } from '../events.ts';
import type { State } from '../state.ts';
import { badgeOf } from './badge.ts';

export type LeanCommand = { type: 'formalize'; claimId: string };

export function leanCommandEvents(state: State, command: LeanCommand): Event[] {
  const { id } = claimNamed(state, command.claimId, 'frozen', 'conditional');
  const row = state.formalizations.get(id);
  const mark = badgeOf(row);
  if (mark) throw new BadInput(`${id} is already ${mark}; its files are in lean/${id}/.`);
  if (row?.active && row.requests > 0 && row.missing === undefined)
    throw new BadInput(`${id} is already being formalized; \`belay attach\` shows how far it is.`);
  return [{ type: 'formalization_requested', claimId: id }];
}
