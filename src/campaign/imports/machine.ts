import { shortHash } from '../../text/hash.ts';
import type { Agenda } from '../agenda.ts';
import { withdrawal } from '../certification/dependencies.ts';
import type { Event } from '../events.ts';
import { isCitable } from '../model/claim.ts';
import { must, type State } from '../state.ts';
import type { ImportedCard } from './cards.ts';
import { fallKey, unreachableKey } from './model.ts';

/** What has become of an imported result in its own campaign. */
export interface Setback {
  kind: 'fallen' | 'doubted' | 'unreachable';
  reason: string;
}

/** Each setback is heard once. What was frozen here too does not fall on the other log's word, but is challenged. */
export function setbackEvents(state: State, { id, imported }: ImportedCard, { kind, reason }: Setback): Event[] {
  const falls = kind === 'fallen' && !imported.confirmed;
  const heardKey = falls ? fallKey(id) : `setback/${id}/${shortHash(reason)}`;
  const key = kind === 'unreachable' ? unreachableKey(imported.from) : heardKey;
  if (state.done.get(key) || must(state.cards, id).withdrawn) return [];
  if (kind === 'unreachable') return [{ type: 'noted', key, alert: 'wait', text: reason }];
  return [
    { type: 'noted', key, alert: 'result', text: `The imported ${id} ${falls ? 'falls' : 'is in doubt'}: ${reason}` },
    falls ? withdrawal(state, id, reason) : { type: 'card_challenged', id, reason },
  ];
}

/** An imported result that went to the referees here shares the fate of that claim. */
export function followRefereedImports(agenda: Agenda): void {
  const { state } = agenda;
  for (const { id, imported, withdrawn } of state.cards.open()) {
    const claim = state.claims.get(imported?.refereedAs ?? '');
    if (!imported || !claim || withdrawn) continue;
    const key = `rejected-import/${claim.id}`;
    const reason = `Refereed here as ${claim.id}, it is ${claim.status}. ${claim.reason ?? ''}`.trim();
    if (imported.confirmed) {
      if (claim.status !== 'frozen') agenda.record(withdrawal(state, id, reason));
    } else if (claim.status === 'frozen') agenda.record({ type: 'import_confirmed', id });
    else if (claim.status !== 'open' && !isCitable(claim) && !agenda.isDone(key))
      agenda.record({ type: 'noted', key, text: `${id} did not pass here` }, { type: 'card_challenged', id, reason });
  }
}

export function obstacleToConfirming(state: State, cardId: string): string | undefined {
  const { imported } = must(state.cards, cardId);
  const claim = state.claims.get(imported?.refereedAs ?? '');
  const isSame = claim?.importId === cardId && claim.statement === imported?.result?.statement;
  return isSame && claim.status === 'frozen' ? undefined : 'no claim that says the same is frozen';
}
