import { dirname, join } from 'node:path';
import { conditionsOf } from '../../campaign/certification/dependencies.ts';
import { doubtOf } from '../../campaign/certification/freeze.ts';
import type { Severity } from '../../campaign/certification/model.ts';
import { type CitationStatus, citationStatuses } from '../../campaign/review/citations.ts';
import {
  doubtedLabels,
  findingsIn,
  isLive,
  type PaperFinding,
  refereedKeys,
  settledIn,
} from '../../campaign/review/findings.ts';
import type { Item, Paper } from '../../campaign/review/model.ts';
import { locateIn, overlaps, spansOf } from '../../campaign/review/place.ts';
import { Submissions } from '../../campaign/review/submissions.ts';
import type { State } from '../../campaign/state.ts';
import { paragraphs } from '../../text/format.ts';
import { type Place, placeAt } from '../../text/traced.ts';

export type ItemStatus = 'pending' | 'unproved' | 'passed' | 'minor' | 'major' | 'conditional' | 'frozen';

export interface ReportedFinding extends Place {
  id: string;
  /** The item that it is in. */
  label: string;
  class: string;
  severity: Severity;
  quote: string;
  summary: string;
  text: string;
  /** False if its quotation is not in the paper, so that the line is only that of its item. */
  isPlaced: boolean;
  /** The other places of the same defect. */
  alsoAt: Place[];
  /** Why the person dismissed it. */
  reason?: string;
}

export interface ReportedItem extends Place {
  label: string;
  form: Item['form'];
  kind: string;
  name: string;
  status: ItemStatus;
  proofs: Place[];
  uses: string[];
  restsOn: string[];
  cites: string[];
  /** Where it went to five referees. */
  claimId?: string;
  /** If it is conditional, all that it takes on trust. */
  assumes: string[];
  /** Why its certificate cannot be relied on just now, which leaves it pending. */
  doubt?: string;
  findings: ReportedFinding[];
}

export interface PaperReport {
  paper: string;
  title: string;
  status: 'pending' | 'findings' | 'passed';
  /** A definition or a stretch of running text is among them only while a finding stands in it. */
  statements: ReportedItem[];
  citations: { key: string; entry: string; usedBy: string[]; status: CitationStatus }[];
  dangling: (Place & { label: string })[];
  cycles: string[][];
  unread: string[];
  /** The person must rule on these. */
  undecided: ReportedFinding[];
  dismissed: ReportedFinding[];
  /** Both Triages found these right, and harmless. */
  misprints: ReportedFinding[];
  /** Results that the paper uses and that no referee could check. */
  assumptions: ReportedFinding[];
  /** Those that stood before the last edit, at their old places. */
  gone: ReportedFinding[];
}

function placeIn({ body }: Paper, offset: number): Place {
  return placeAt(body, offset) ?? { file: '', line: 1 };
}

export function pathOf({ paper }: Pick<PaperReport, 'paper'>, { file }: Place): string {
  return join(dirname(paper), file);
}

function reported(paper: Paper, finding: PaperFinding): ReportedFinding {
  const { id, item, span, severity, quote, summary, reason, merged } = finding;
  const place = placeIn(paper, (span ?? item).start);
  const texts = [finding, ...merged].flatMap(({ report, rulings }) => [
    report,
    ...rulings.map((text) => `Triage, ${text}`),
  ]);
  const others = merged.flatMap((other) => (other.span ? [placeIn(paper, other.span.start)] : []));
  return {
    ...{ id, label: item.label, ...place, class: finding.class, severity, quote, summary },
    text: paragraphs(...new Set(texts)) || summary,
    isPlaced: span !== undefined,
    alsoAt: others.filter(({ file, line }) => file !== place.file || line !== place.line),
    reason,
  };
}

function statusOf(item: Item, findings: PaperFinding[], isRefereed: boolean): ItemStatus {
  const upheld = findings.filter(({ standing }) => standing === 'upheld');
  if (upheld.length > 0) return upheld.every(({ severity }) => severity === 'minor') ? 'minor' : 'major';
  if (item.form === 'statement' && item.proofs.length === 0) return 'unproved';
  return isRefereed && !findings.some(isLive) ? 'passed' : 'pending';
}

/** A certificate is shown only while the paper's present proofs of all that lies under it have one too, and no live finding. */
function addCertificates(state: State, paper: Paper, items: ReportedItem[], doubted: Set<string>): void {
  if (state.submissions.last(1).length === 0) return;
  const submissions = new Submissions(state, paper);
  const byLabel = new Map(items.map((item) => [item.label, item]));
  const isSound = (item: Item): boolean =>
    item.proofs.length === 0 || (!doubted.has(item.label) && submissions.certified(item) !== undefined);
  for (const item of paper.items.filter(({ proofs }) => proofs.length > 0)) {
    const [shown, claim] = [byLabel.get(item.label), submissions.certified(item)];
    if (shown) shown.claimId = submissions.of(item)?.claimId;
    if (shown?.status !== 'passed' || !claim || !submissions.under([submissions.hostOf(item).label]).every(isSound))
      continue;
    shown.doubt = doubtOf(state, claim);
    shown.status = shown.doubt ? 'pending' : claim.status === 'frozen' ? 'frozen' : 'conditional';
    shown.assumes = conditionsOf(state, claim);
  }
}

/** Fills in `restsOn`, going up from each doubt. */
function spreadDoubts(items: ReportedItem[]): void {
  const users = new Map<string, ReportedItem[]>(items.map(({ label }) => [label, []]));
  for (const item of items) for (const label of item.uses) users.get(label)?.push(item);
  for (const doubted of items.filter(({ status }) => ['unproved', 'minor', 'major'].includes(status))) {
    const above = new Set(users.get(doubted.label));
    for (const item of above) for (const user of users.get(item.label) ?? []) above.add(user);
    for (const item of above) if (item !== doubted) item.restsOn.push(doubted.label);
  }
}

/** The findings of the last text with other items that have no successor, once the new items have been refereed. */
function goneFrom(state: State, paper: Paper, now: PaperFinding[], refereed: Set<string>): ReportedFinding[] {
  const keys = paper.items.map(({ key }) => key).join();
  const before = state.editions.all().findLast((edition) => edition.keys.join() !== keys)?.paper;
  if (!before || paper.items.some(({ key }) => !refereed.has(key))) return [];
  const remains = (old: PaperFinding): boolean =>
    now.some(({ id, holder, span }) => {
      const place = span && holder.identity === old.holder.identity && locateIn(paper, spansOf(holder), old.quote);
      return id === old.id || (place && overlaps(place, span));
    });
  const earlier = [...findingsIn(state, before).values()].flat().filter(isLive);
  return earlier.filter((old) => !remains(old)).map((old) => reported(before, old));
}

/** Where a text of the paper stands, from the passes that cover its items. */
export function paperReport(state: State, paper: Paper): PaperReport {
  const findings = findingsIn(state, paper);
  const all = [...findings.values()].flat();
  const [refereed, statuses] = [refereedKeys(state), citationStatuses(state, paper)];
  const isSettled = settledIn(state, paper);
  const those = (some: PaperFinding[], wanted: PaperFinding['standing']): ReportedFinding[] =>
    some.filter(({ standing }) => standing === wanted).map((finding) => reported(paper, finding));
  const items = [...findings].map(([item, own]): ReportedItem => {
    const { label, form, kind, name, uses, cites } = item;
    return {
      ...{ label, kind, ...placeIn(paper, item.start), form, name },
      status: statusOf(item, own, isSettled(item)),
      proofs: item.proofs.map(({ start }) => placeIn(paper, start)),
      ...{ uses, restsOn: [], cites, assumes: [] },
      findings: those(own, 'upheld'),
    };
  });
  addCertificates(state, paper, items, doubtedLabels(findings));
  spreadDoubts(items);
  const users = new Map<string, string[]>(paper.citations.map(({ key }) => [key, []]));
  for (const { form, label, cites } of items) if (form !== 'text') for (const key of cites) users.get(key)?.push(label);
  const undecided = those(all, 'escalated');
  const isAtWork = [state.jobs, state.tasks, state.gates].some((table) => table.open().length > 0);
  const isInDoubt = undecided.length > 0 || items.some(({ doubt }) => doubt);
  const isPending = isInDoubt || isAtWork || paper.items.some(({ key }) => !refereed.has(key));
  const stillThere = all.filter((one) => isLive(one) || one.standing === 'dismissed');
  return {
    paper: paper.path,
    title: paper.title,
    status: isPending ? 'pending' : items.some((item) => item.findings.length > 0) ? 'findings' : 'passed',
    citations: paper.citations.map(({ key, entry }) => ({
      key,
      entry,
      usedBy: users.get(key) ?? [],
      status: statuses.get(key) ?? 'assumed',
    })),
    statements: items.filter((item) => item.form === 'statement' || item.findings.length > 0),
    dangling: paper.dangling.map(({ label, at }) => ({ label, ...placeIn(paper, at) })),
    cycles: paper.cycles.map(({ labels }) => labels),
    unread: paper.unread,
    undecided,
    dismissed: those(all, 'dismissed'),
    misprints: those(all, 'pedantic'),
    assumptions: those(all, 'assumed'),
    gone: goneFrom(state, paper, stillThere, refereed),
  };
}
