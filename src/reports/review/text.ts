import { currentPaper } from '../../campaign/review/commands.ts';
import type { State } from '../../campaign/state.ts';
import { oneLine, paragraphs, plural, titled } from '../../text/format.ts';
import type { Place } from '../../text/traced.ts';
import { fenced, inline } from '../markdown.ts';
import { type ItemStatus, type PaperReport, paperReport, type ReportedFinding, type ReportedItem } from './index.ts';

const ORDER: ItemStatus[] = ['major', 'minor', 'pending', 'unproved', 'passed', 'conditional', 'frozen'];
const MOST_NAMED = 8;

export const PASSED_MEANS = '"passed" means that one referee, a language model, left no finding standing.';

function named(labels: string[]): string {
  const more = labels.length - MOST_NAMED;
  return labels.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function tallyText({ statements: items }: PaperReport): string {
  const statements = items.filter(({ form }) => form === 'statement');
  const counts = ORDER.flatMap((status) => {
    const count = statements.filter((item) => item.status === status).length;
    return count > 0 ? [`${count} ${status}`] : [];
  });
  const findings = new Set(items.flatMap((item) => item.findings.map(({ id }) => id))).size;
  const standing = findings === 1 ? '1 finding stands' : `${findings || 'No'} findings stand`;
  return `${plural(statements.length, 'statement')}: ${counts.join(', ')}. ${standing}.`;
}

export function dependantsOf({ statements }: PaperReport, label: string): string[] {
  return statements.filter(({ restsOn }) => restsOn.includes(label)).map((item) => item.label);
}

/** An item's kind, unless its label says it already, as "Lemma 2" does. */
export function kindBeside({ kind, label }: ReportedItem): string {
  return label.toLowerCase().startsWith(`${kind} `) ? '' : kind;
}

const indented = (text: string): string => text.replace(/^(?=.)/gm, '    ');

/** Each line that begins `file:line:` can be opened by an editor. `fileOf` names a file as the reader can reach it. */
export function reviewText(report: PaperReport, fileOf: (place: Place) => string): string {
  const at = (place: Place): string => `${fileOf(place)}:${place.line}`;
  const line = (finding: ReportedFinding, word: string): string =>
    `${at(finding)}: ${word}: ${oneLine(finding.summary)} [${finding.id}]`;
  const whole = (finding: ReportedFinding, word: string): string => {
    const { label, quote, isPlaced, alsoAt, text, summary } = finding;
    const dependants = dependantsOf(report, label);
    const details = [
      `In ${label}${quote && `, at “${oneLine(quote, 300)}”`}${isPlaced ? '' : ' (the line could not be found)'}`,
      alsoAt.length > 0 && `Also at ${alsoAt.map(at).join(', ')}`,
      dependants.length > 0 && `What rests on it: ${named(dependants)}`,
      text !== summary && text.replace(/\n\s*\n/g, '\n'),
    ];
    return `${line(finding, word)}\n${indented(details.filter(Boolean).join('\n'))}`;
  };
  const row = (item: ReportedItem): string => {
    const notes = [
      item.status === 'pending' && item.proofs.length > 0 && `proof at ${item.proofs.map(at).join(', ')}`,
      item.status === 'pending' && item.uses.length > 0 && `uses ${named(item.uses)}`,
      item.restsOn.length > 0 && `rests on ${named(item.restsOn)}`,
      item.assumes.length > 0 && `assumes ${item.assumes.map((one) => oneLine(one, 80)).join(' | ')}`,
      item.doubt && `in doubt: ${item.doubt}`,
      item.claimId && `five passes as ${item.claimId}`,
      item.cites.length > 0 && `cites ${named(item.cites)}`,
    ].filter(Boolean);
    return `${at(item)}: ${[`${item.status}: ${[kindBeside(item), item.label].filter(Boolean).join(' ')}`, ...notes].join('; ')}`;
  };
  const list = (heading: string, lines: string[]): string => titled(`${heading}\n`, lines.join('\n'));
  const findings = [
    ...new Map(report.statements.flatMap((item) => item.findings).map((one) => [one.id, one])).values(),
  ];
  const graded = ['major', 'minor'].flatMap((grade) => findings.filter(({ severity }) => severity === grade));
  const dangling = [...new Map(report.dangling.toReversed().map((one) => [one.label, one])).values()].reverse();
  return paragraphs(
    tallyText(report),
    report.unread.length > 0 &&
      `Not read, being outside the paper's folder: ${named(report.unread)}. With --allow-outside, referees see the macros and entries there.`,
    titled('FINDINGS\n', paragraphs(...graded.map((finding) => whole(finding, finding.severity)))),
    titled('FOR YOU TO DECIDE\n', paragraphs(...report.undecided.map((finding) => whole(finding, 'undecided')))),
    list(
      'GONE SINCE THE LAST EDIT',
      report.gone.map((one) => `  gone, from ${one.label}: ${oneLine(one.summary)} [${one.id}]`),
    ),
    list(
      'DISMISSED BY YOU',
      report.dismissed.map((one) => `${line(one, 'dismissed')}\n${indented(one.reason ?? '')}`),
    ),
    list(
      'MISPRINTS',
      report.misprints.map((finding) => line(finding, 'note')),
    ),
    list('STATEMENTS', report.statements.filter(({ form }) => form === 'statement').map(row)),
    list(
      'CIRCULAR DEPENDENCE',
      report.cycles.map((labels) => `  ${labels.join(', ')}`),
    ),
    list(
      'REFERENCES THAT DANGLE',
      dangling.map((one) => `${at(one)}: no label ${one.label} is in the paper`),
    ),
    list(
      'TAKEN ON TRUST',
      report.assumptions.map((finding) => line(finding, 'assumed')),
    ),
    list(
      'CITATIONS',
      report.citations.map(({ key, entry, usedBy, status }) => {
        const users = usedBy.length > 0 ? `; used by ${named(usedBy)}` : '';
        return `  ${status}: [${key}] ${oneLine(entry || '(no entry was found)', 100)}${users}`;
      }),
    ),
    report.statements.some(({ status }) => status === 'passed') && `${PASSED_MEANS} --certify LABEL asks five.`,
  );
}

/** For the campaign's folder. */
export function reviewFile(state: State): string {
  const report = paperReport(state, currentPaper(state));
  return paragraphs(`# Review of ${inline(report.paper)}`, fenced(reviewText(report, ({ file }) => file)));
}
