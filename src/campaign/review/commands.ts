import { BadInput } from '../../errors.ts';
import type { Finding } from '../certification/model.ts';
import { required } from '../commands/lookup.ts';
import type { Event } from '../events.ts';
import { nextId } from '../ids.ts';
import { campaignOf, type State } from '../state.ts';
import { findingsIn, isLive, type PaperFinding } from './findings.ts';
import { paperOf, refereeKey, unruledIn } from './hearing.ts';
import type { Item, Paper, Portion } from './model.ts';
import { heirsOf, locateIn, overlaps, spansOf } from './place.ts';
import { dealtIntoPortions } from './portions.ts';

export function currentPaper(state: State): Paper {
  const [edition] = state.editions.last(1);
  if (!edition) throw new BadInput('This campaign is not the review of a paper; start one with `belay review`.');
  return edition.paper;
}

/** A portion that has begun is paid for, and is kept while any of its items is in the paper, or any that it objects to. */
function isOutdated(state: State, portion: Portion, keys: Set<string>): boolean {
  const job = state.jobs.get(refereeKey(portion));
  const hasBegun = job !== undefined && (job.runningCall !== undefined || job.turns.length > 0);
  const isWanted = (key: string): boolean => keys.has(key);
  if (portion.status !== 'open') return false;
  if (!hasBegun) return !portion.keys.every(isWanted);
  return ![...portion.keys, ...unruledIn(state, portion).flatMap((one) => one.keys)].some(isWanted);
}

/** What reading this text would do: the portions that are no longer worth buying, and the items of the new ones. */
export function changesFor(state: State, paper: Paper): { outdated: Portion[]; due: Item[][] } {
  const keys = new Set(paper.items.map(({ key }) => key));
  const portions = state.portions.all().filter(({ status }) => status !== 'dropped');
  const outdated = portions.filter((portion) => isOutdated(state, portion, keys));
  const covered = new Set(portions.flatMap((portion) => (outdated.includes(portion) ? [] : portion.keys)));
  return { outdated, due: dealtIntoPortions(paper, covered) };
}

function asCarried({ id, class: kind, quote, report, summary, byPerson }: PaperFinding): Finding {
  const upheld = { by: byPerson ? 'person' : 'triage', reason: summary } as const;
  return { id, class: kind, quote, text: report, source: 'earlier', note: 'earlier proof', upheld, binding: byPerson };
}

/** A new referee's silence must not erase a finding whose passage still stands, so Triage rules on it again. */
function carriedInto(state: State, paper: Paper): (items: Item[]) => Finding[] {
  const [edition] = state.editions.last(1);
  const earlier = edition ? [...findingsIn(state, edition.paper).values()].flat() : [];
  const unheard = state.portions.open().flatMap(({ status, carried }) => (status === 'open' ? carried : []));
  const unruled = state.portions.open().flatMap((portion) =>
    (portion.status === 'open' ? unruledIn(state, portion) : []).map(({ finding, keys, quote }) => ({
      finding: { ...finding, quote, source: 'earlier', note: 'earlier proof' } as const,
      heirs: heirsOf(paperOf(state, portion), paper, { keys, quote }),
    })),
  );
  const keys = new Set(paper.items.map(({ key }) => key));
  const before = new Set(edition?.keys);
  const touched = paper.items.filter(({ key }) => !before.has(key)).flatMap(spansOf);
  // Of a defect at several places, one may be mended and another not.
  const eachPlace = (first: PaperFinding): PaperFinding[] => {
    const standing = [first, ...first.merged].filter(({ report, quote }) => report && locateIn(paper, touched, quote));
    return standing.filter(({ span }, index) =>
      standing.slice(0, index).every((other) => !span || !other.span || !overlaps(span, other.span)),
    );
  };
  const loose = earlier
    .filter((one) => isLive(one) && !keys.has(one.holder.key))
    .flatMap(eachPlace)
    .map(asCarried);
  return (items) => {
    const quoted = [...loose, ...unheard].filter(({ quote }) => locateIn(paper, items.flatMap(spansOf), quote));
    const inherited = unruled.flatMap(({ finding, heirs }) =>
      heirs.some((one) => items.includes(one)) ? finding : [],
    );
    return [...new Map([...quoted, ...inherited].map((finding) => [finding.id, finding])).values()];
  };
}

export function readPaperEvents(state: State, paper: Paper): Event[] {
  const { mode, rules } = campaignOf(state);
  if (mode !== 'review')
    throw new BadInput('This campaign is not the review of a paper; name a new folder with --dir.');
  if (JSON.stringify(state.editions.last(1)[0]?.paper) === JSON.stringify(paper)) return [];
  const { outdated, due } = changesFor(state, paper);
  const editionId = nextId(state, 'V');
  const carriedBy = carriedInto(state, paper);
  return [
    { type: 'paper_read', id: editionId, paper },
    ...outdated.map(({ id }): Event => ({ type: 'portion_dropped', id })),
    ...due.map((items, index): Event => {
      const keys = items.map(({ key }) => key);
      const portion = { id: nextId(state, 'B', index), editionId, rules, keys, carried: carriedBy(items) };
      return { type: 'portion_opened', portion };
    }),
  ];
}

export function dismissalEvents(state: State, findingId: string, why: string): Event[] {
  const reason = required(why, 'reason');
  const live = [...findingsIn(state, currentPaper(state)).values()].flat().filter(isLive);
  const named = live.filter(({ id }) => id.toUpperCase() === findingId.toUpperCase());
  if (named.length === 0)
    throw new BadInput(`No finding ${findingId} stands; the report gives each finding's id in square brackets.`);
  return named
    .flatMap((finding) => [finding, ...finding.merged])
    .map(({ id, holder, quote }) => ({
      type: 'finding_dismissed',
      dismissal: { findingId: id, identity: holder.identity, key: holder.key, quote, reason },
    }));
}
