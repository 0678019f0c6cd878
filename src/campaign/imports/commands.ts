import { BadInput } from '../../errors.ts';
import { oneLine, paragraphs, titled } from '../../text/format.ts';
import { handIn } from '../certification/submission.ts';
import type { Event } from '../events.ts';
import { nextId, withIdsRenamed } from '../ids.ts';
import type { NewClaim } from '../model/claim.ts';
import type { Card } from '../sources/model.ts';
import { campaignOf, must, type State } from '../state.ts';
import { type ImportedCard, importedCards } from './cards.ts';
import { fallKey, type Imported, isOnTheirWord, type Offered, unreachableKey } from './model.ts';

const MAX_IMPORTS = 2000;

type Step = (state: State) => Event[];

function cardFor(held: ImportedCard[], uuid: string, id: string): ImportedCard | undefined {
  return held.find(({ imported }) => imported.from.uuid === uuid && imported.id === id);
}

const originKey = ({ from, id }: Imported): string => `${from.uuid}/${id}`;

function citationOf({ from, id, title }: Imported): string {
  return `${oneLine(title, 200)} (${id} of ${from.isOwn ? 'your' : "someone else's"} campaign "${oneLine(from.name, 100)}")`;
}

/** By the result's campaign and id there, the cards that the person or the referees threw out here. */
function thrownOut(state: State): Map<string, Card> {
  const cards = state.cards.all().filter(({ id, withdrawn }) => withdrawn && !state.done.get(fallKey(id)));
  return new Map(cards.flatMap((card) => (card.imported ? [[originKey(card.imported), card]] : [])));
}

/** What the campaign has already is brought up to date, but never made worse here: that is a fall, and is noticed as one. */
export function importEvents(state: State, offers: Offered[], isRepeated = false): Event[] {
  const [held, refused] = [importedCards(state), thrownOut(state)];
  if (offers.some(({ from }) => from.uuid === campaignOf(state).uuid))
    throw new BadInput('A campaign cannot build on itself; name an earlier one.');
  const fresh = new Map<string, Offered>();
  const renewed = offers.flatMap((offer): Event[] => {
    const { from, assumptions, result } = offer;
    const card = cardFor(held, from.uuid, offer.id);
    if (!card && !(isRepeated && refused.has(originKey(offer)))) fresh.set(originKey(offer), offer);
    if (card?.text !== offer.text || !assumptions.every((one) => card.imported.assumptions.includes(one))) return [];
    const isOwn = card.imported.from.isOwn;
    // A copy of the user's own campaign may say where that has gone, but frees nothing.
    const isCopy = isOwn && !from.isOwn;
    if (isCopy && !state.done.get(unreachableKey(card.imported.from))) return [];
    const kept = isCopy ? card.imported.assumptions : assumptions;
    return [
      { type: 'import_renewed', id: card.id, from: { ...from, isOwn }, assumptions: kept, backing: result?.backing },
    ];
  });
  if (held.length + fresh.size > MAX_IMPORTS)
    throw new BadInput(`That is over the limit of ${MAX_IMPORTS} imported results; build on fewer campaigns.`);
  const cards = [...fresh.values()].map(
    ({ text, ...imported }, index): ImportedCard => ({
      id: nextId(state, 'S', index),
      citation: citationOf(imported),
      text,
      imported,
    }),
  );
  const doubts = cards.flatMap(({ id, imported }): Event[] => {
    const before = refused.get(originKey(imported));
    return before ? [{ type: 'card_challenged', id, reason: `It was withdrawn here before, as ${before.id}.` }] : [];
  });
  return [...renewed, ...(cards.length > 0 ? [{ type: 'cards_added', cards } as const] : []), ...doubts];
}

function importNamed(state: State, name: string): ImportedCard {
  const card = importedCards(state).find(({ id }) => id === name.toUpperCase());
  if (!card) throw new BadInput(`${name} is no imported result that stands; LEDGER.md lists them among the sources.`);
  return card;
}

export function vouchEvents(state: State, name: string): Event[] {
  const named = name.toLowerCase() === 'all' ? importedCards(state) : [importNamed(state, name)];
  const cards = named.filter(({ imported }) => isOnTheirWord(imported));
  if (cards.length === 0) throw new BadInput("Nothing of that rests on someone else's word, so it needs no vouching.");
  return cards.map(({ id }) => ({ type: 'import_vouched', id }));
}

function submission({ id, imported }: ImportedCard, names: Map<string, string>): Step[] {
  const { result, title } = imported;
  if (!result) return [];
  const { statement, core, setting, proof } = result;
  const definitions = paragraphs(core.definitions, titled('What the statement may refer to (not granted):', setting));
  const steps = proof.steps.map((step) => ({
    ...step,
    statement: withIdsRenamed(step.statement, names),
    argument: withIdsRenamed(step.argument, names),
    uses: step.uses.map((used) => names.get(used) ?? used),
  }));
  const added: Step = (state) => {
    const claim: NewClaim = {
      id: nextId(state, 'I'),
      kind: 'lemma',
      title: `The imported ${id}: ${oneLine(title, 60)}`,
      statement,
      core: { ...core, definitions },
      pinned: true,
      parentId: campaignOf(state).rootId,
      attemptLimit: 0,
      importId: id,
    };
    return [
      { type: 'claim_added', claim },
      { type: 'import_submitted', id, claimId: claim.id },
    ];
  };
  const handedIn: Step = (state) => {
    const claim = must(state.claims, must(state.cards, id).imported?.refereedAs ?? '');
    return handIn(state, claim, { own: false, steps, works: proof.works, shown: [], alsoCites: [...names.values()] });
  };
  return [added, handedIn];
}

/** Sends an imported result to this campaign's referees, with each result under it that rests on someone else's word. */
export function refereeImportSteps(state: State, name: string): Step[] {
  const [held, first] = [importedCards(state), importNamed(state, name)];
  const { result, refereedAs } = first.imported;
  if (!result) throw new BadInput(`${first.id} is a source card, and has no proof; read it, and then vouch for it.`);
  if (refereedAs) throw new BadInput(`${first.id} has already gone to the referees here, as ${refereedAs}.`);
  const sent = new Set([first]);
  const steps: Step[] = [];
  for (const card of sent) {
    const names = new Map<string, string>();
    for (const id of card.imported.result?.proof.cites ?? []) {
      const cited = cardFor(held, card.imported.from.uuid, id);
      if (!cited) throw new BadInput(`The proof of ${card.id} cites ${id} of its campaign, which does not stand here.`);
      names.set(id, cited.id);
      if (isOnTheirWord(cited.imported) && !cited.imported.refereedAs) sent.add(cited);
    }
    steps.push(...submission(card, names));
  }
  return steps;
}
