import { oneLine, paragraphs, titled } from '../../text/format.ts';
import { findingsIn, isLive } from '../review/findings.ts';
import { textAt } from '../review/request.ts';
import type { State } from '../state.ts';

const SHOWN = { statements: 150, findings: 60 };

/** In the review of a paper: its statements, and the findings that stand. */
export function paperSummary(state: State): string {
  const paper = state.editions.last(1)[0]?.paper;
  if (!paper) return '';
  const statements = paper.items.filter(({ form }) => form === 'statement').slice(0, SHOWN.statements);
  const findings = [...findingsIn(state, paper).values()].flat().filter(isLive).slice(0, SHOWN.findings);
  return paragraphs(
    titled(
      '## THE PAPER UNDER REVIEW (look up a label for its text, proof and findings)',
      statements.map((item) => `${item.label}: ${oneLine(textAt(paper, item), 200)}`).join('\n'),
    ),
    titled(
      '## FINDINGS AGAINST THE PAPER',
      findings
        .map(
          ({ id, item, severity, standing, summary }) =>
            `${id} (${item.label}; ${standing}, ${severity}): ${oneLine(summary, 400)}`,
        )
        .join('\n'),
    ),
  );
}

/** The part of the paper that has this label, if any has. */
export function paperEntry(state: State, label: string): string | undefined {
  const paper = state.editions.last(1)[0]?.paper;
  const item = paper?.items.find((one) => one.label === label);
  if (!paper || !item) return undefined;
  const findings = findingsIn(state, paper).get(item) ?? [];
  return paragraphs(
    ...[item, ...item.proofs].map((span) => textAt(paper, span)),
    ...findings.flatMap(({ id, standing, quote, report, rulings }) => [
      `${id}, ${standing}, at “${quote}”: ${report}`,
      ...rulings,
    ]),
  );
}
