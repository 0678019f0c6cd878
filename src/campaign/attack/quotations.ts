import { locateQuote } from '../../text/quotation.ts';
import type { Agenda } from '../agenda.ts';
import { field, type Job, partsOf, toolRuns } from '../model/job.ts';
import { cardsFrom } from '../sources/cards.ts';
import type { State } from '../state.ts';

export function cardsQuotedBy(state: State, jobs: Job[]): string[] {
  const quoting = new Set(jobs.flatMap((job) => partsOf(job, 'card').map(({ id }) => id)));
  return quoting.size > 0 ? state.cards.all().flatMap(({ id, origin = '' }) => (quoting.has(origin) ? [id] : [])) : [];
}

/** Makes a card of each theorem that an author quotes from what Belay fetched for that author. Returns whether all are made. */
export function makeCards(agenda: Agenda, job: Job): boolean {
  const { state } = agenda;
  const uncarded = partsOf(job, 'card').filter(
    (step) => field(step, 'quote') && !state.cards.all().some(({ origin }) => origin === step.id),
  );
  for (const step of uncarded) {
    for (const { key } of toolRuns(job)) {
      const { text = '', retrieved: [address] = [] } = state.tasks.get(key)?.result ?? {};
      if (!address || !locateQuote(text, field(step, 'quote'))) continue;
      const cards = cardsFrom(state, { id: key, name: address, text }, { steps: [step] }).map((card) => ({
        ...card,
        text: `${card.text}\n\nRead at ${address}`,
        documentId: undefined,
        origin: step.id,
      }));
      agenda.record({ type: 'cards_added', cards });
      return false;
    }
  }
  return true;
}
