import { shortHash } from '../../text/hash.ts';
import type { Span } from '../../text/traced.ts';
import { gateFor, type State } from '../state.ts';
import type { Item, Paper, PlacedFinding } from './model.ts';
import { locateIn, overlaps, spansOf } from './place.ts';
import { textAt } from './request.ts';

/** A finding as it bears on one text of the paper, with the person's word on it. */
export interface PaperFinding extends Omit<PlacedFinding, 'standing' | 'keys'> {
  standing: PlacedFinding['standing'] | 'dismissed';
  item: Item;
  /** Nothing, if its quotation is not in the paper. */
  span?: Span;
  /** Why the person dismissed it. */
  reason?: string;
  /** Those that are the same defect. */
  merged: PaperFinding[];
}

/** A finding that code makes, with no referee. */
export function foundByCode(item: Item, quote: string, summary: string, kind: PlacedFinding['class']): PlacedFinding {
  const id = `X${shortHash(item.identity + quote).slice(0, 5)}`;
  const ruling = { standing: 'upheld', severity: 'major' } as const;
  return {
    id,
    class: kind,
    keys: [item.key],
    quote,
    summary,
    report: '',
    rulings: [],
    same: [],
    gateKey: id,
    ...ruling,
  };
}

function circles(paper: Paper): PlacedFinding[] {
  const items = new Map(paper.items.map((item) => [item.label, item]));
  return paper.cycles.flatMap(({ labels, from, reference }) => {
    const summary = `The argument is circular: ${labels.join(', ')} use each other.`;
    const item = items.get(from);
    return item ? [foundByCode(item, textAt(paper, reference), summary, 'B')] : [];
  });
}

function withPerson(state: State, paper: Paper, found: PaperFinding): PaperFinding {
  const { item, span, standing } = found;
  if (standing !== 'upheld' && standing !== 'escalated') return found;
  const dismissal = state.dismissals.of(item.identity).find(({ findingId, quote }) => {
    const place = span && locateIn(paper, spansOf(item), quote);
    return findingId === found.id || (place && overlaps(place, span));
  });
  if (dismissal) return { ...found, standing: 'dismissed', reason: dismissal.reason };
  return gateFor(state, found.gateKey)?.answer?.choice === 'uphold' ? { ...found, standing: 'upheld' } : found;
}

function merged(findings: PaperFinding[]): PaperFinding[] {
  const kept: PaperFinding[] = [];
  for (const one of findings.toSorted((a, b) => Number(b.severity === 'major') - Number(a.severity === 'major'))) {
    const isSame = (other: PaperFinding): boolean =>
      other.standing === one.standing &&
      (other.same.includes(one.id) ||
        one.same.includes(other.id) ||
        (one.span !== undefined && other.span !== undefined && overlaps(one.span, other.span)));
    const first = kept.find(isSame);
    if (first) first.merged.push(one);
    else kept.push(one);
  }
  return kept.sort((a, b) => (a.span ?? a.item).start - (b.span ?? b.item).start);
}

/** By item, the findings that bear on this text of the paper, whichever text they were raised against. */
export function findingsIn(state: State, paper: Paper): Map<Item, PaperFinding[]> {
  const byKey = new Map<string, PlacedFinding[]>(paper.items.map(({ key }) => [key, []]));
  for (const finding of [...state.portions.all().flatMap(({ findings }) => findings), ...circles(paper)])
    for (const key of finding.keys) byKey.get(key)?.push(finding);
  return new Map(
    paper.items.map((item) => {
      const found = (byKey.get(item.key) ?? []).map(({ keys: _keys, ...finding }) => {
        const span = locateIn(paper, spansOf(item), finding.quote);
        return withPerson(state, paper, { ...finding, item, span, merged: [] });
      });
      return [item, merged(found)];
    }),
  );
}

export function isLive({ standing }: PaperFinding): boolean {
  return standing === 'upheld' || standing === 'escalated';
}
