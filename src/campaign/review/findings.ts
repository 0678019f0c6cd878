import { shortHash } from '../../text/hash.ts';
import type { Span } from '../../text/traced.ts';
import { reviewOf, upheldIn } from '../certification/review.ts';
import { gateFor, jobsOf, type State } from '../state.ts';
import { lacksIn } from './citations.ts';
import { BY_CODE, dismissalOf } from './dismissals.ts';
import { carriedFrom, hearingOf, paperOf, placed, unruledIn } from './hearing.ts';
import type { Item, Paper, PlacedFinding } from './model.ts';
import { heirsOf, holderOf, locateIn, overlaps, passagesIn, spansOf } from './place.ts';
import { textAt } from './request.ts';
import { proofOf } from './submissions.ts';

/** A finding as it bears on one text of the paper, with the person's word on it. */
export interface PaperFinding extends Omit<PlacedFinding, 'standing' | 'keys'> {
  standing: PlacedFinding['standing'] | 'dismissed';
  item: Item;
  /** The item that holds its passage: `item`, or running text that `item` answers for. */
  holder: Item;
  /** Nothing, if its quotation is not in the paper. */
  span?: Span;
  /** The person upheld it. */
  byPerson?: boolean;
  /** Why the person dismissed it. */
  reason?: string;
  /** Those that are the same defect. */
  merged: PaperFinding[];
}

/** A finding that code makes, with no referee. */
function foundByCode(item: Item, quote: string, summary: string, kind: PlacedFinding['class']): PlacedFinding {
  const id = BY_CODE + shortHash(item.identity + quote + summary).slice(0, 5);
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

function misquotations(state: State, paper: Paper): PlacedFinding[] {
  return lacksIn(state, paper).flatMap(({ key, at, reason }) => {
    const holder = holderOf(paper, at);
    const summary = `[${key}] was read, and does not give what is taken from it: ${reason}`;
    return holder ? [foundByCode(holder.item, textAt(paper, at), summary, 'D')] : [];
  });
}

/** What ended a statement's certification, at that statement whatever it quotes. */
function fromCertifying(state: State, paper: Paper): PlacedFinding[] {
  const items = new Map(paper.items.map((item) => [item.key, item]));
  return state.submissions.all().flatMap((submission) => {
    const [item, proof] = [items.get(submission.key), proofOf(state, submission)];
    if (!item || proof?.status !== 'rejected') return [];
    const jobs = jobsOf(state, 'triage', proof.claimId);
    const upheld = upheldIn(reviewOf(state, proof)).map((ruled) => placed(paper, [item], jobs, ruled));
    const defects = proof.defects.length > 0 ? [foundByCode(item, '', proof.defects.join(' '), 'C')] : [];
    return [...defects, ...upheld.map((finding) => ({ ...finding, keys: [item.key] }))];
  });
}

export function refereedKeys(state: State): Set<string> {
  return new Set(state.portions.all().flatMap(({ status, keys }) => (status === 'closed' ? keys : [])));
}

/** Whether no referee or Triage has yet to speak on an item, on running text that it answers for, or on its earlier text. */
export function settledIn(state: State, paper: Paper): (item: Item) => boolean {
  const refereed = refereedKeys(state);
  const editions = new Map<string, Paper>();
  const waiting = new Set(
    state.portions.open().flatMap((portion) => {
      if (portion.status !== 'open') return [];
      const then = editions.get(portion.editionId) ?? paperOf(state, portion);
      editions.set(portion.editionId, then);
      const carried = carriedFrom(state, portion);
      const doubted = unruledIn(state, portion).flatMap((one) => [
        ...one.keys,
        ...(carried.has(one.finding.id) ? [] : heirsOf(then, paper, one)).map(({ key }) => key),
      ]);
      // With no quotation, the heirs are the same items as they now are.
      const unread = hearingOf(state, portion) ? [] : heirsOf(then, paper, { keys: portion.keys, quote: '' });
      return [...doubted, ...unread.map(({ key }) => key)];
    }),
  );
  const isWaiting = ({ key }: Item): boolean => !refereed.has(key) || waiting.has(key);
  const texts = paper.items.filter((item) => item.form === 'text' && isWaiting(item));
  return (item) => !isWaiting(item) && texts.every((text) => passagesIn(text, item).length === 0);
}

/** A finding in running text falls on the statements that answer for its passage, or that may, if it has no place. */
function atStatements(paper: Paper, found: PaperFinding): PaperFinding[] {
  const { holder, quote, span } = found;
  if (holder.form !== 'text') return [found];
  const moved = paper.items.flatMap((item): PaperFinding[] => {
    const passages = passagesIn(holder, item);
    const place = span && (passages.some((one) => overlaps(one, span)) ? span : locateIn(paper, passages, quote));
    return (span ? place : passages.length > 0) ? [{ ...found, item, span: place, merged: [] }] : [];
  });
  return span && moved.some((one) => one.span === span) ? moved : [found, ...moved];
}

function withPerson(state: State, paper: Paper, found: PaperFinding): PaperFinding {
  const { standing } = found;
  if (standing !== 'upheld' && standing !== 'escalated') return found;
  const dismissal = dismissalOf(state, paper, found);
  if (dismissal) return { ...found, standing: 'dismissed', reason: dismissal.reason };
  return gateFor(state, found.gateKey)?.answer?.choice === 'uphold'
    ? { ...found, standing: 'upheld', byPerson: true }
    : found;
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
  const raised = state.portions.all().flatMap(({ findings }) => findings);
  for (const finding of [...raised, ...circles(paper), ...misquotations(state, paper), ...fromCertifying(state, paper)])
    for (const key of finding.keys) byKey.get(key)?.push(finding);
  const byItem = new Map<Item, PaperFinding[]>(paper.items.map((item) => [item, []]));
  for (const item of paper.items)
    for (const { keys: _keys, ...finding } of byKey.get(item.key) ?? []) {
      const span = locateIn(paper, spansOf(item), finding.quote);
      const found = withPerson(state, paper, { ...finding, item, holder: item, span, merged: [] });
      for (const one of atStatements(paper, found)) byItem.get(one.item)?.push(one);
    }
  return new Map([...byItem].map(([item, found]) => [item, merged(found)]));
}

export function isLive({ standing }: PaperFinding): boolean {
  return standing === 'upheld' || standing === 'escalated';
}

/** The labels of the items that a live finding is in. One in a claim inside a proof counts against that proof. */
export function doubtedLabels(findings: Map<Item, PaperFinding[]>): Set<string> {
  return new Set([...findings].flatMap(([item, own]) => (own.some(isLive) ? (item.within ?? item.label) : [])));
}
