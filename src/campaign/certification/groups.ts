import { withoutSpace } from '../../text/format.ts';
import { locateQuote, type Span } from '../../text/quotation.ts';
import { rulesOf } from '../rules.ts';
import { proofText } from './emphasis.ts';
import type { Finding, Refereed } from './model.ts';
import type { RuledFinding } from './rulings.ts';

const PLACES_KEPT = 5000;
/** A review is worked out afresh at every look, and finding a quotation is the one dear part of that. */
const places = new Map<string, Span | undefined>();

function placeOf(proof: Refereed, quote: string): Span | undefined {
  const key = `${proof.hash}/${quote}`;
  if (places.size > PLACES_KEPT) places.clear();
  if (!places.has(key)) places.set(key, locateQuote(proofText(proof), quote));
  return places.get(key);
}

/** By id, the findings that count as the same: they quote the same place, use the same words, or a Triage says so. */
export function groupsOf(proof: Refereed, heard: Pick<RuledFinding, 'finding' | 'opinions'>[]): Map<string, Finding[]> {
  const groups = new Map(heard.map(({ finding }) => [finding.id, [finding]]));
  const join = (first: string, second: string): void => {
    const [a, b] = [groups.get(first), groups.get(second)];
    if (!a || !b || a === b) return;
    const both = [...a, ...b];
    for (const member of both) groups.set(member.id, both);
  };
  const firstToSay = new Map<string, string>();
  for (const { finding, opinions } of heard) {
    for (const id of opinions.flatMap(({ same }) => same)) join(finding.id, id);
    const words = [finding.quote, rulesOf(proof).failsClosed ? finding.text : ''].filter(Boolean).map(withoutSpace);
    for (const said of words) {
      join(firstToSay.get(said) ?? finding.id, finding.id);
      if (!firstToSay.has(said)) firstToSay.set(said, finding.id);
    }
  }
  const placed = heard.flatMap(({ finding: { id, quote } }) => {
    const place = quote && heard.length > 1 && placeOf(proof, quote);
    return place ? [{ id, ...place }] : [];
  });
  let furthest: (typeof placed)[number] | undefined;
  for (const place of placed.sort((a, b) => a.start - b.start)) {
    if (furthest && place.start < furthest.end) join(furthest.id, place.id);
    if (!furthest || place.end > furthest.end) furthest = place;
  }
  return groups;
}
