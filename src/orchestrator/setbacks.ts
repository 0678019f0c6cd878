import { cardsUsedBy, certifiedProof, conditionsOf, foundationsOf } from '../campaign/certification/dependencies.ts';
import { doubtOf } from '../campaign/certification/freeze.ts';
import { type ImportedCard, importedCards } from '../campaign/imports/cards.ts';
import { type Setback, setbackEvents } from '../campaign/imports/machine.ts';
import type { Imported } from '../campaign/imports/model.ts';
import { isCitable } from '../campaign/model/claim.ts';
import type { Card } from '../campaign/sources/model.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { messageOf } from '../errors.ts';
import { isWritable } from '../store/disk.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import type { Writer } from '../store/writer.ts';
import { oneLine } from '../text/format.ts';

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

/** It follows imports of imports too, since the campaigns between may not have been opened since. */
async function setbackOf(imported: Imported, seen: Set<string>): Promise<Setback | undefined> {
  const { from, id } = imported;
  if (seen.has(`${from.uuid}/${id}`)) return undefined;
  seen.add(`${from.uuid}/${id}`);
  const unreachable = (cause: string): { setback: Setback; under: Card[] } => {
    const reason = `A retraction in "${from.name}" would not be noticed: ${cause} If it has moved, name its place with \`belay build-on\`.`;
    return { setback: { kind: 'unreachable', reason }, under: [] };
  };
  const { setback, under } = await withStore(from.dir, (store) =>
    store.snapshot((state) =>
      campaignOf(state).uuid === from.uuid
        ? standingIn(state, imported)
        : unreachable(`${from.dir} holds another campaign.`),
    ),
  ).catch((error) => unreachable(messageOf(error)));
  let gravest = setback;
  for (const card of under) {
    const deeper = card.imported && !card.imported.confirmed && (await setbackOf(card.imported, seen));
    if (deeper && deeper.kind === 'fallen') return deeper;
    if (deeper && deeper.kind === 'doubted') gravest ??= deeper;
  }
  return gravest;
}

type News = { card: ImportedCard; setback: Setback }[];

async function unheardSetbacks(state: State): Promise<News> {
  const news: News = [];
  for (const card of importedCards(state)) {
    const setback = await setbackOf(card.imported, new Set());
    if (setback && setbackEvents(state, card, setback).length > 0) news.push({ card, setback });
  }
  return news;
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
