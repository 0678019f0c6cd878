import { cardsUsedBy, certifiedProof, conditionsOf, foundationsOf } from '../campaign/certification/dependencies.ts';
import { doubtOf } from '../campaign/certification/freeze.ts';
import { type ImportedCard, importedCards } from '../campaign/imports/cards.ts';
import { type Setback, setbackEvents } from '../campaign/imports/machine.ts';
import type { Imported, Provenance } from '../campaign/imports/model.ts';
import { isCitable } from '../campaign/model/claim.ts';
import type { Card } from '../campaign/sources/model.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { messageOf } from '../errors.ts';
import { isWritable } from '../store/disk.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import type { Writer } from '../store/writer.ts';
import { oneLine } from '../text/format.ts';
import { outdatedTest } from './outdated.ts';

/** Of campaigns that build on each other in turn. */
const MAX_DEPTH = 32;

/** How something stands in its own campaign, and the cards there that it rests on. */
function standingIn(state: State, { id, from, result, assumptions }: Imported): { setback?: Setback; under: Card[] } {
  const setback = (kind: Setback['kind'], what: string): { setback: Setback; under: Card[] } => ({
    setback: { kind, reason: `in "${from.name}", ${oneLine(what, 600)}` },
    under: [],
  });
  if (!result) {
    const card = state.cards.get(id);
    if (!card || card.withdrawn) return setback('fallen', `the card ${id} is withdrawn`);
    return {
      ...(card.challenge && setback('doubted', `the card ${id} is challenged: ${card.challenge.reason}`)),
      under: [card],
    };
  }
  const claim = state.claims.get(id);
  const proof = claim && isCitable(claim) ? certifiedProof(state, claim) : undefined;
  if (!claim || !proof) return setback('fallen', `${id} is now ${claim?.status ?? 'missing'}. ${claim?.reason ?? ''}`);
  if (claim.statement !== result.statement) return setback('fallen', `${id} now says something else`);
  const assumed = conditionsOf(state, claim).find((one) => !assumptions.includes(one));
  if (assumed) return setback('fallen', `${id} now assumes ${assumed}`);
  const doubt = doubtOf(state, claim);
  const doubted =
    doubt !== undefined && setback('doubted', claim.challenge ? `${doubt}: ${claim.challenge.reason}` : doubt);
  const proofs = [proof, ...foundationsOf(state, proof).flatMap((one) => certifiedProof(state, one) ?? [])];
  return { ...doubted, under: proofs.flatMap((one) => cardsUsedBy(state, one)) };
}

type Standing = ReturnType<typeof standingIn>;

/** How each of these stands in the one log that they all came from, which is opened once. */
function standingsIn(from: Provenance, all: Imported[]): Promise<Standing[]> {
  const unreachable = (cause: string): Standing[] => {
    const reason = `A retraction in "${from.name}" would not be noticed: ${cause} If it has moved, name its place with \`belay build-on\`.`;
    return all.map(() => ({ setback: { kind: 'unreachable', reason }, under: [] }));
  };
  return withStore(from.dir, async (store) => {
    if (campaignOf(store.state).uuid !== from.uuid) return unreachable(`${from.dir} holds another campaign.`);
    const isOutdated = await outdatedTest(store.state);
    const reason = (title: string): string =>
      `the paper "${from.name}" has changed, or has a finding, so that ${title} is no longer certified in it`;
    return store.snapshot((state) =>
      all.map((imported): Standing => {
        const { setback, under } = standingIn(state, imported);
        const isDoubted = !setback && imported.result && isOutdated(imported.id);
        return { under, setback: isDoubted ? { kind: 'doubted', reason: reason(imported.title) } : setback };
      }),
    );
  }).catch((error) => unreachable(messageOf(error)));
}

/** By card. It follows imports of imports too, since the campaigns between may not have been opened since. */
async function setbacksOf(cards: Card[], depth = 0): Promise<Map<string, Setback>> {
  const found = new Map<string, Setback>();
  const held = cards.filter((card): card is ImportedCard => card.imported !== undefined);
  const placeOf = ({ imported: { from } }: ImportedCard): string => `${from.uuid}/${from.dir}`;
  for (const [place, { imported }] of new Map(held.map((card) => [placeOf(card), card]))) {
    const fromThere = held.filter((card) => placeOf(card) === place);
    const standings = await standingsIn(
      imported.from,
      fromThere.map((card) => card.imported),
    );
    const below = new Map(standings.flatMap(({ under }) => under).map((card) => [card.id, card]));
    const unconfirmed = [...below.values()].filter((card) => !card.imported?.confirmed);
    const deeper = await setbacksOf(depth < MAX_DEPTH ? unconfirmed : [], depth + 1);
    for (const [index, { id }] of fromThere.entries()) {
      const { setback, under = [] } = standings[index] ?? {};
      const heard = under.flatMap((card) => deeper.get(card.id) ?? []).filter(({ kind }) => kind !== 'unreachable');
      const gravest = heard.find(({ kind }) => kind === 'fallen') ?? setback ?? heard[0];
      if (gravest) found.set(id, gravest);
    }
  }
  return found;
}

type News = { card: ImportedCard; setback: Setback }[];

async function unheardSetbacks(state: State): Promise<News> {
  const cards = importedCards(state);
  const setbacks = await setbacksOf(cards);
  return cards.flatMap((card) => {
    const setback = setbacks.get(card.id);
    return setback && setbackEvents(state, card, setback).length > 0 ? [{ card, setback }] : [];
  });
}

function record(writer: Writer, news: News): void {
  for (const { card, setback } of news) writer.append(...setbackEvents(writer.state, card, setback));
}

/** Looks at the campaigns that this one builds on, and records what has fallen or is in doubt there. */
export async function followImports(writer: Writer): Promise<void> {
  record(writer, await unheardSetbacks(writer.state));
}

/** The same, before a campaign is shown or changed with no orchestrator to do it. */
export async function noticeSetbacks(dir: string): Promise<void> {
  if (!isCampaign(dir) || !isWritable(dir)) return;
  const news = await withStore(dir, ({ state }) => unheardSetbacks(state));
  if (news.length === 0) return;
  const { whileIdle } = await import('../store/while-idle.ts');
  const { settle } = await import('../store/settle.ts');
  const { writeFiles } = await import('../folder/write.ts');
  whileIdle(dir, (writer) => {
    record(writer, news);
    settle(writer);
    writeFiles(writer);
  });
}
