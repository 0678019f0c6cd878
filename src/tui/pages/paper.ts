import { currentPaper } from '../../campaign/review/commands.ts';
import type { Paper } from '../../campaign/review/model.ts';
import { textAt } from '../../campaign/review/request.ts';
import { BadInput } from '../../errors.ts';
import {
  type ItemStatus,
  type PaperReport,
  paperReport,
  pathOf,
  type ReportedFinding,
  type ReportedItem,
} from '../../reports/review/index.ts';
import { proseOf } from '../../reports/review/prose.ts';
import { dependantsOf, kindBeside, tallyText } from '../../reports/review/text.ts';
import { plural } from '../../text/format.ts';
import type { Place } from '../../text/traced.ts';
import { span } from '../draw/lines.ts';
import { glyph, type Tone } from '../draw/look.ts';
import { keyFor } from '../input/keys.ts';
import type { Entry, Page, Pane, Sight } from '../page.ts';
import type { Watch } from '../watch.ts';
import { document, dotted, GAP, gist, link, prose, proseSection, remark, section } from './parts.ts';

const SIGNS: Record<ItemStatus, [symbol: string, tone?: Tone]> = {
  pending: [glyph.empty, 'dim'],
  unproved: ['-', 'urgent'],
  passed: [glyph.full],
  minor: ['!', 'urgent'],
  major: [glyph.cross, 'bad'],
  conditional: [glyph.hollow, 'urgent'],
  frozen: [glyph.square, 'good'],
};
const PROOF_EDGES = /^\\begin\{\w+\}|\\end\{\w+\}$/g;
const DEEPEST_INDENT = 12;

interface Reviewed {
  paper: Paper;
  report: PaperReport;
  items: Map<string, ReportedItem>;
}

const latest = new WeakMap<Watch, Reviewed & { version: number }>();

function reviewed(watch: Watch): Reviewed {
  const known = latest.get(watch);
  if (known?.version === watch.version) return known;
  const paper = currentPaper(watch.state);
  const report = paperReport(watch.state, paper);
  const fresh = {
    paper,
    report,
    items: new Map(report.statements.map((item) => [item.label, item])),
    version: watch.version,
  };
  latest.set(watch, fresh);
  return fresh;
}

function placeOf(report: PaperReport, place: Place): Place {
  return { file: pathOf(report, place), line: place.line };
}

function itemRow(watch: Watch, item: ReportedItem, depth = 0, note = ''): Entry {
  const { label, status, findings, restsOn, claimId } = item;
  const [symbol, tone] = SIGNS[status];
  const late: Entry['late'] = () => ({
    text: [
      span('  '.repeat(Math.min(depth, DEEPEST_INDENT))),
      span(symbol, tone),
      span(` ${label} `, 'bold'),
      span(kindBeside(item) + note, 'dim'),
    ],
    right: [span(restsOn.length > 0 ? `${plural(restsOn.length, 'doubt')} below  ` : '', 'urgent'), span(status, tone)],
  });
  const place = placeOf(reviewed(watch).report, findings[0] ?? item);
  return { key: label, open: { page: 'item', id: label }, label, place, claimId, clip: true, text: [], late };
}

function findingsAgainst(report: PaperReport, { label, findings }: ReportedItem): [word: string, ReportedFinding][] {
  const others = { undecided: report.undecided, dismissed: report.dismissed, misprint: report.misprints };
  return [
    ...findings.map((finding): [string, ReportedFinding] => [finding.severity, finding]),
    ...Object.entries(others).flatMap(([word, some]) =>
      some.flatMap((finding): [string, ReportedFinding][] => (finding.label === label ? [[word, finding]] : [])),
    ),
  ];
}

function findingEntries(watch: Watch, word: string, finding: ReportedFinding): Entry[] {
  const { id, file, line, quote, text, reason } = finding;
  const isLive = word !== 'dismissed' && word !== 'misprint';
  return [
    GAP,
    {
      key: id,
      findingId: id,
      form: isLive ? 'dismiss' : undefined,
      place: placeOf(reviewed(watch).report, finding),
      source: () => text,
      text: [span(dotted(word, `${file}:${line}`, id), isLive ? 'bad' : 'dim')],
      right: isLive ? [span(`${keyFor('open')} dismisses it`, 'dim')] : [],
    },
    ...(quote ? [{ lead: [span('at ', 'dim')], text: [gist(watch, quote, 'bold')] }] : []),
    ...prose(watch, text),
    ...(reason ? [remark(`Your reason: ${reason}`)] : []),
  ];
}

/** A statement with its findings first. */
export function itemPage(watch: Watch, label: string): Page {
  const { paper, report, items } = reviewed(watch);
  const [item, written] = [items.get(label), paper.items.find((one) => one.label === label)];
  if (!item || !written) throw new BadInput(`${label} is no longer in the review.`);
  const rows = (title: string, labels: string[]): Entry[] =>
    section(
      title,
      labels
        .flatMap((other) => items.get(other) ?? [])
        .map((other) => ({ ...itemRow(watch, other), key: `${title}/${other.label}` })),
    );
  const entries = (): Entry[] => [
    ...findingsAgainst(report, item).flatMap(([word, finding]) => findingEntries(watch, word, finding)),
    ...proseSection(watch, item.name, proseOf(paper, written.content)),
    ...section('Five passes', item.claimId ? [link({ page: 'claim', id: item.claimId }, [span(item.claimId)])] : []),
    ...proseSection(watch, 'In doubt', item.doubt ?? ''),
    ...proseSection(watch, 'It assumes', item.assumes.join('\n')),
    ...rows('It rests on these doubts', item.restsOn),
    ...rows('It uses', item.uses),
    ...rows('What rests on it', dependantsOf(report, label)),
    ...written.proofs.flatMap((proof) => proseSection(watch, 'Proof', proseOf(paper, proof).replace(PROOF_EDGES, ''))),
  ];
  const title = dotted(label, item.status, `${item.file}:${item.line}`);
  const more = { label, place: placeOf(report, item.findings[0] ?? item), source: () => textAt(paper, written) };
  return document(label, title, entries, more);
}

/** Each statement over those that it uses. What has been drawn once is not drawn out again. */
export function treePage(watch: Watch): Page {
  const entries = (): Entry[] => {
    const { report, items } = reviewed(watch);
    const used = new Set(report.statements.flatMap(({ uses }) => uses));
    const tops = report.statements.filter(({ label }) => !used.has(label));
    // A circle has no top, so every statement is tried as one afterwards.
    const stack = [...tops, ...report.statements].map((item) => ({ item, depth: 0, above: '' })).reverse();
    const drawn = new Set<ReportedItem>();
    const rows: Entry[] = [];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const { item, depth, above } = next;
      const isDrawn = drawn.has(item);
      if (isDrawn && depth === 0) continue;
      const again = isDrawn && item.uses.length > 0 ? ', see above' : '';
      rows.push({ ...itemRow(watch, item, depth, again), key: `${above}/${item.label}` });
      drawn.add(item);
      const below = isDrawn ? [] : item.uses.flatMap((label) => items.get(label) ?? []);
      stack.push(...below.reverse().map((one) => ({ item: one, depth: depth + 1, above: item.label })));
    }
    return rows;
  };
  return document('Tree', 'What uses what', entries);
}

/** In a review, these stand in the overview for the chain and its selected statement. */
export function paperPanes(watch: Watch, sight: Sight): [table: Pane, selected: Pane] {
  const { paper, report, items } = reviewed(watch);
  const worst = report.statements.find(({ findings }) => findings.length > 0) ?? report.statements[0];
  const table = (): Entry[] => [
    link({ page: 'tree' }, [span('The dependency tree')]),
    ...report.statements.map((item) => ({ ...itemRow(watch, item), first: item === worst })),
  ];
  const label = (): string => sight.selected('chain')?.key ?? '';
  const selected = (): Entry[] => {
    const [item, written] = [items.get(label()), paper.items.find((one) => one.label === label())];
    if (!item || !written) return [remark(tallyText(report))];
    const findings = findingsAgainst(report, item).map(([word, { line, summary }]) => ({
      text: [span(`${word}, line ${line}: `, 'urgent'), gist(watch, summary)],
    }));
    return [...findings, ...(findings.length > 0 ? [GAP] : []), ...prose(watch, proseOf(paper, written.content))];
  };
  const title = (): string =>
    items.has(label()) ? dotted(label(), `${items.get(label())?.file}:${items.get(label())?.line}`) : 'Review';
  return [
    { id: 'chain', title: 'Statements', entries: table, leads: true, grows: true, rank: 8 },
    { id: 'statement', title, stamp: label, entries: selected, passive: true, rows: 7, least: 5 },
  ];
}

/** The paper's own text, by statement. A statement's proofs count as part of it. */
export function paperTexts(watch: Watch): { label: string; text: string }[] {
  const { paper, items } = reviewed(watch);
  return paper.items
    .filter(({ label }) => items.has(label))
    .map((item) => ({
      label: item.label,
      text: [item.label, ...[item, ...item.proofs].map((part) => textAt(paper, part))].join('\n'),
    }));
}

export function paperTally(watch: Watch): string {
  return tallyText(reviewed(watch).report);
}
