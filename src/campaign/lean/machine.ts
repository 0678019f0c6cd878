import type { Agenda } from '../agenda.ts';
import { isCitable } from '../model/claim.ts';
import { must } from '../state.ts';
import { badgeOf } from './badge.ts';
import { isPinned } from './model.ts';
import { proveInLean } from './proof.ts';
import { lookForLean } from './runs.ts';
import { pinStatement } from './statement.ts';

/** No other machine reads what this one does, so it never holds up a rung. */
export function formalize(agenda: Agenda): void {
  const { state, campaign } = agenda;
  if (campaign.policy.formalize) {
    const fresh = state.claims.all().find(({ id, status }) => status === 'frozen' && !state.formalizations.get(id));
    if (fresh) agenda.record({ type: 'formalization_requested', claimId: fresh.id });
  }
  const rows = state.formalizations.open().filter(({ id }) => isCitable(state.claims.get(id)));
  if (rows[0]) lookForLean(agenda, rows[0].id);
  for (const row of rows) {
    if (!row.toolchain || row.missing !== undefined || badgeOf(row)) continue;
    (isPinned(row) ? proveInLean : pinStatement)(agenda, must(state.claims, row.id), row);
  }
}
