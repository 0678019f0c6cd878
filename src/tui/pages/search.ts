import { type Hit, search } from '../../store/search.ts';
import { oneLine } from '../../text/format.ts';
import { span } from '../draw/lines.ts';
import { glyph } from '../draw/look.ts';
import type { Entry, Page, Route } from '../page.ts';
import type { Watch } from '../watch.ts';
import { paperTexts } from './paper.ts';
import { document, link, orElse } from './parts.ts';

/** A page of results ends at either of these, so that a common word in long replies is answered at once. */
const MOST_HITS = 100;
const MOST_CHARACTERS = 500_000;

function placeOf({ name, row }: Hit): [open: Route, label: string] {
  switch (name) {
    case 'claims':
      return [{ page: 'claim', id: row.id }, row.id];
    case 'proofs':
      return [{ page: 'proof', id: row.id }, `proof of ${row.claimId}`];
    case 'gates':
      return [{ page: 'gate', id: row.id }, row.id];
    case 'cards':
      return [{ page: 'card', id: row.id }, row.id];
    case 'jobs': {
      const id = row.turns.at(-1)?.callId ?? '';
      return [{ page: 'call', id }, `${id} ${row.role}`];
    }
    case 'news':
      return [row.claimId ? { page: 'claim', id: row.claimId } : { page: 'news' }, 'change'];
  }
}

/** From the start of a word, and near enough to the match for one row to show it. */
function excerptOf({ text, at }: Pick<Hit, 'text' | 'at'>, before: number): string {
  const near = text.slice(Math.max(0, at - before), at);
  const lead = at <= before ? near : `${glyph.more}${near.replace(/^\S*\s+/, '')}`;
  return oneLine(lead + text.slice(at, at + 200));
}

export function searchPage(watch: Watch, route: Extract<Route, { page: 'search' }>, width: number): Page {
  const rows: Entry[] = [];
  const add = (open: Route, label: string, hit: Pick<Hit, 'text' | 'at'>): void => {
    const late: Entry['late'] = () => ({
      text: [span(`${label}  `, 'bold'), span(excerptOf(hit, width < 80 ? 8 : 30))],
    });
    rows.push(link(open, [], { key: String(rows.length), late }));
  };
  for (const { label, text } of watch.campaign.mode === 'review' && !route.from ? paperTexts(watch) : []) {
    const at = text.toLowerCase().indexOf(route.id.toLowerCase());
    if (at >= 0) add({ page: 'item', id: label }, label, { text, at });
  }
  let characters = 0;
  for (const hit of search(watch.store, route.id, route.from)) {
    if (rows.length >= MOST_HITS || characters > MOST_CHARACTERS) {
      rows.push(link({ ...route, from: hit.place }, [span('More results', 'accent')]));
      break;
    }
    add(...placeOf(hit), hit);
    characters += hit.text.length;
  }
  const title = `"${route.id}" in statements, proofs, gates, sources and replies`;
  return document('Search', title, () => orElse(rows, 'Nothing was found.'), { still: true });
}
