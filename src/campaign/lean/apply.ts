import type { Handlers } from '../apply/handlers.ts';
import type { LeanEvent } from './model.ts';

export const leanHandlers: Handlers<LeanEvent> = {
  formalization_requested(state, { claimId }) {
    state.formalizations.put({ id: claimId, active: true });
  },
};
