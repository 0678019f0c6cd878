import { currentPaper } from '../../campaign/review/commands.ts';
import type { State } from '../../campaign/state.ts';
import { paragraphs } from '../../text/format.ts';
import type { Block, Section } from '../html/types.ts';
import { type PaperReport, paperReport, type ReportedFinding, type ReportedItem } from './index.ts';
import { proseOf } from './prose.ts';
import { dependantsOf, PASSED_MEANS, tallyText } from './text.ts';

function findingText({ id, file, line, quote, text, reason }: ReportedFinding, word: string): string {
  const at = quote && `> ${quote.replace(/\s+/g, ' ')}`;
  return paragraphs(
    `**${word}**, at \`${file}:${line}\` (${id})`,
    at,
    text,
    reason && `The author's reason: ${reason}`,
  );
}

function remarksOn(report: PaperReport, { label, findings, restsOn, cites, assumes, doubt }: ReportedItem): string {
  const own = (some: ReportedFinding[], word: string): string[] =>
    some.flatMap((finding) => (finding.label === label ? [findingText(finding, word)] : []));
  const listed = (words: string, labels: string[]): string | false =>
    labels.length > 0 && `${words}: ${labels.map((one) => `\`${one}\``).join(', ')}`;
  return paragraphs(
    doubt && `In doubt: ${doubt}.`,
    ...findings.map((finding) => findingText(finding, finding.severity === 'major' ? 'Major' : 'Minor')),
    ...own(report.undecided, 'Undecided'),
    ...own(report.dismissed, 'Dismissed'),
    ...own(report.misprints, 'Misprint'),
    listed('Rests on these doubts', restsOn),
    listed('What rests on it', dependantsOf(report, label)),
    listed('Cites', cites),
    listed('Assumes', assumes),
  );
}

/** The paper's statements for the exported page, each with its findings beside it. */
export function reviewSections(state: State): Section[] {
  const paper = currentPaper(state);
  const report = paperReport(state, paper);
  const items = new Map(paper.items.map((item) => [item.label, item]));
  const blocks = report.statements.flatMap((one): Block[] => {
    const item = items.get(one.label);
    const heading = `${one.status}: ${one.name}, ${one.label} (${one.file}:${one.line})`;
    return item
      ? [{ id: `item-${one.label}`, heading, text: proseOf(paper, item.content), beside: remarksOn(report, one) }]
      : [];
  });
  const works = report.citations.map(({ key, entry, status }) => `- **${status}**: \`${key}\` ${entry}`).join('\n');
  return [
    { heading: 'Review', note: `${tallyText(report)} ${PASSED_MEANS}`, blocks },
    { heading: 'Citations', blocks: works ? [{ heading: 'The works that the paper cites', text: works }] : [] },
  ];
}
