import { paragraphs, titled } from '../../text/format.ts';
import type { Material } from '../model/job.ts';
import { inert } from './bundle.ts';
import type { Finding } from './model.ts';
import type { RuledFinding } from './rulings.ts';

export const CLASS_NAMES: Record<Finding['class'], string> = {
  A: 'statement drift',
  B: 'critical error',
  C: 'justification gap',
  D: 'citation defect',
  E: 'unverifiable',
};

function findingMarkup(finding: Finding, index: number, ...more: (string | false | undefined)[]): string {
  const body = [
    finding.quote && `<quote>${inert(finding.quote)}</quote>`,
    ...[finding.text, ...more].map((text) => inert(text || '')),
  ];
  return `<finding id="F${index + 1}" class="${finding.class}">\n${body.filter(Boolean).join('\n')}\n</finding>`;
}

function history({ note, upheld }: Finding): string {
  const who = upheld?.by === 'person' ? 'The mathematician' : 'An editor';
  return paragraphs(
    note === 'earlier proof' && 'This was raised against an earlier text. Does it hold against the present one?',
    upheld && `${who} upheld it there${upheld.reason ? `, with this reason:\n${upheld.reason}` : '.'}`,
  );
}

/** What Triage is shown: no referee's name, and no other ruling on this text. */
export function findingsForTriage(findings: Finding[]): Material {
  return {
    text: findings
      .map((finding, index) =>
        findingMarkup(finding, index, history(finding), titled("The rest of this referee's report:", finding.report)),
      )
      .join('\n'),
    ids: findings.map(({ id }) => id),
  };
}

/** Why an upheld finding stands. */
export function reasonFor({ opinions, byPerson }: RuledFinding): string {
  const opinion = opinions.find(({ outcome }) => outcome === 'upheld') ?? opinions.find(({ mending }) => mending);
  return paragraphs(byPerson?.note, opinion?.reason);
}

export function findingsForReviser(upheld: RuledFinding[]): Material {
  const text = upheld.map((ruled, index) => findingMarkup(ruled.finding, index, titled('Upheld:', reasonFor(ruled))));
  return { text: text.join('\n'), ids: upheld.map(({ finding }) => finding.id) };
}

/** A finding with its rulings, for the person. */
export function findingText({ finding, opinions }: RuledFinding): string {
  return paragraphs(
    `Class ${finding.class}, ${CLASS_NAMES[finding.class]}${finding.quote ? `, at “${finding.quote}”` : ''}`,
    finding.text,
    finding.upheld && history(finding),
    ...opinions.map(({ outcome, reason }, index) => `Triage ${index + 1}, ${outcome}: ${reason}`),
  );
}
