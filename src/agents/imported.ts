import { type ImportedCard, importedCards } from '../campaign/imports/cards.ts';
import { conditionsOfCard } from '../campaign/imports/model.ts';
import { resultText } from '../campaign/imports/offer.ts';
import type { Claim } from '../campaign/model/claim.ts';
import type { Material } from '../campaign/model/job.ts';
import { isUsable } from '../campaign/sources/model.ts';
import type { State } from '../campaign/state.ts';
import { paragraphs } from '../text/format.ts';

/** Of the results that nobody has named, the last that fit in this. */
const SHOWN_CHARACTERS = 400_000;

/** The results of one campaign often share a long text of definitions, which is shown once. */
function entry(card: ImportedCard, earlier: ImportedCard[]): string {
  const { id, result } = card.imported;
  const definitions = result?.core.definitions;
  const twin = definitions && earlier.find(({ imported }) => imported.result?.core.definitions === definitions);
  const text =
    result && twin
      ? resultText(id, { ...result, core: { ...result.core, definitions: `As for ${twin.id}.` } })
      : card.text;
  const note = conditionsOfCard(card).length > 0 && '(Conditional: whatever cites it is conditional too.)';
  return paragraphs(`### ${card.id}\n${text}`, note);
}

/** The results of earlier campaigns, as those who may cite them see them. `named` ids are always shown. */
export function importedResults(state: State, reader: Claim, named: Set<string>): Material {
  const cards = importedCards(state).filter(
    (card) => card.imported.result && isUsable(card) && card.id !== reader.importId,
  );
  const chosen: ImportedCard[] = [];
  let room = SHOWN_CHARACTERS;
  for (const card of cards.toReversed()) {
    const { length } = entry(card, chosen);
    if (length > room && !named.has(card.id)) continue;
    room -= length;
    chosen.unshift(card);
  }
  return {
    text: paragraphs(...chosen.map((card, index) => entry(card, chosen.slice(0, index)))),
    ids: chosen.map(({ id }) => id),
  };
}
