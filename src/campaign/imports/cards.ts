import { paragraphs, titled } from '../../text/format.ts';
import { citableIdsIn } from '../ids.ts';
import type { Card } from '../sources/model.ts';
import type { State } from '../state.ts';
import { conditionsOfCard, HAS_IMPORTS, type Imported } from './model.ts';

export type ImportedCard = Card & { imported: Imported };

/** Those that have not been withdrawn. */
export function importedCards(state: State): ImportedCard[] {
  if (!state.done.get(HAS_IMPORTS)) return [];
  return state.cards.all().filter((card): card is ImportedCard => card.imported !== undefined && !card.withdrawn);
}

/** The person's own proof cites the imported results that it names, by their ids here or there. If it names none, it cites all. */
export function importsCitedBy(state: State, text: string): string[] {
  const ids = citableIdsIn(text);
  const results = importedCards(state).filter(({ imported }) => imported.result);
  const named = results.filter(({ id, imported }) => ids.includes(id) || ids.includes(imported.id));
  return (named.length > 0 ? named : results).map(({ id }) => id);
}

/** Where a card came from and what backs it, for the person. Empty unless it is imported. */
export function originText(card: Card): string {
  if (!card.imported) return '';
  const { from, id, result, vouched, refereedAs, confirmed } = card.imported;
  return paragraphs(
    [
      `Imported: ${id} of ${from.isOwn ? 'your' : "someone else's"} campaign "${from.name}" in ${from.dir}, whose log passed the audit up to event ${from.lastEvent.seq}.`,
      result && `Backing there: ${result.backing}.`,
      vouched && 'You have vouched for it.',
      refereedAs && `It ${confirmed ? 'was frozen' : 'went to the referees'} here as ${refereedAs}.`,
      card.withdrawn && 'It is withdrawn here.',
    ]
      .filter(Boolean)
      .join('\n'),
    titled('Whatever cites it is conditional on:', conditionsOfCard(card).join('\n')),
  );
}
