import { oneLine, plural } from '../../text/format.ts';
import { suspend } from '../apply/claims.ts';
import type { Handlers } from '../apply/handlers.ts';
import type { SourceEvent } from '../events.ts';
import { useId } from '../ids.ts';
import { HAS_IMPORTS } from '../imports/model.ts';
import { update } from '../state.ts';

export const sourceHandlers: Handlers<SourceEvent> = {
  source_requested(state, { key, request }) {
    state.done.put({ id: key });
    const earlier = state.requests.get(request.id);
    if (!earlier) state.requests.put({ ...request, status: 'queued' });
    else {
      const needs = [...new Set([...earlier.needs, ...request.needs])];
      state.requests.put({
        ...earlier,
        needs,
        deciding: earlier.deciding || request.deciding,
        assumed: earlier.assumed || request.assumed,
      });
    }
  },
  source_declined(state, { id }) {
    return { text: `Source declined: ${oneLine(update(state.requests, id, { status: 'declined' }).citation, 100)}` };
  },
  document_added(state, { document }) {
    useId(state, document.id);
    state.documents.put({ ...document, read: false });
    if (document.requestId) update(state.requests, document.requestId, { status: 'provided' });
    return { text: `Source received: ${document.name}` };
  },
  cards_added(state, { cards, documentId, lacks = [], whyNone }) {
    for (const { requestId, ...lack } of lacks)
      update(state.requests, requestId, (request) => ({
        status: 'provided' as const,
        lacks: [...(request.lacks ?? []), lack],
      }));
    for (const card of cards) {
      useId(state, card.id);
      state.cards.put(card);
      if (card.imported) state.done.put({ id: HAS_IMPORTS });
      if (card.requestId) update(state.requests, card.requestId, { status: 'provided' });
    }
    const document = documentId ? update(state.documents, documentId, { read: true, text: '' }) : undefined;
    if (document?.requestId && cards.length + lacks.length === 0) {
      update(state.requests, document.requestId, ({ misses = 0 }) => ({
        status: 'queued' as const,
        misses: misses + 1,
      }));
    }
    if (whyNone) return { text: `${document?.name} gave no card. ${oneLine(whyNone, 1200)}`, alert: 'wait' };
    const from = cards[0]?.imported?.from.name;
    if (from) return { text: `Imported as ${cards.map(({ id }) => id).join(', ')}: the results of "${from}"` };
    const text = `${plural(cards.length, 'source card')}${document ? ` from ${document.name}` : ''}`;
    return { text, alert: cards.length === 0 ? 'wait' : undefined };
  },
  card_challenged(state, { id, reason }, { seq }) {
    update(state.cards, id, { challenge: { number: seq, reason } });
    return { text: `The card ${id} is challenged: ${oneLine(reason, 160)}` };
  },
  card_kept(state, { id }) {
    update(state.cards, id, { challenge: undefined });
    return { text: `The challenge to ${id} is dismissed` };
  },
  card_withdrawn(state, { id, suspended }, { at }) {
    update(state.cards, id, { challenge: undefined, withdrawn: true });
    return { text: `The card ${id} is withdrawn${suspend(state, suspended, id, at)}`, alert: 'result' };
  },
};
