import type { Handlers } from '../apply/handlers.ts';
import { type State, update } from '../state.ts';
import type { ImportEvent, Imported } from './model.ts';

function change(state: State, id: string, changed: (imported: Imported) => Partial<Imported>): void {
  update(state.cards, id, ({ imported }) => ({ imported: imported && { ...imported, ...changed(imported) } }));
}

export const importHandlers: Handlers<ImportEvent> = {
  import_renewed(state, { id, from, assumptions, backing = '' }) {
    change(state, id, ({ result }) => ({ from, assumptions, result: result && { ...result, backing } }));
  },
  import_vouched(state, { id }) {
    change(state, id, () => ({ vouched: true }));
    return { text: `You vouched for ${id}` };
  },
  import_submitted(state, { id, claimId }) {
    change(state, id, () => ({ refereedAs: claimId }));
  },
  import_confirmed(state, { id }) {
    change(state, id, () => ({ confirmed: true }));
    return { text: `The imported ${id} has passed the referees here` };
  },
};
