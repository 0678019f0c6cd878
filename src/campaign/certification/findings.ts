import { paragraphs, titled } from '../../text/format.ts';
import type { Material } from '../model/job.ts';
import { inert } from './bundle.ts';
import type { Finding } from './model.ts';
import type { RuledFinding } from './triage.ts';

export const CLASS_NAMES: Record<Finding['class'], string> = {
  A: 'statement drift',
  B: 'critical error',
  C: 'justification gap',
  D: 'citation defect',
  E: 'unverifiable',
};

function findingMarkup(finding: Finding, index: number, ruling = ''): string {
  const age =
    finding.note === 'earlier proof' ? 'Raised against an earlier text. Does it hold against the present one?' : '';
  const body = [age, finding.quote && `<quote>${inert(finding.quote)}</quote>`, inert(finding.text), inert(ruling)];
  return `<finding id="F${index + 1}" class="${finding.class}">\n${body.filter(Boolean).join('\n')}\n</finding>`;
}

/** What Triage is shown: no referee's name, summary or confidence, and no other Triage's ruling. */
export function findingsForTriage(findings: Finding[]): Material {
  return {
    text: findings.map((finding, index) => findingMarkup(finding, index)).join('\n'),
    ids: findings.map(({ id }) => id),
  };
}

export function findingsForReviser(upheld: RuledFinding[]): Material {
  const text = upheld.map(({ finding, opinions }, index) =>
    findingMarkup(
      { ...finding, note: undefined },
      index,
      titled('Upheld:', opinions.find(({ outcome }) => outcome === 'upheld')?.reason),
    ),
  );
  return { text: text.join('\n'), ids: upheld.map(({ finding }) => finding.id) };
}

/** A finding with its rulings, for the person. */
export function findingText({ finding, opinions }: RuledFinding): string {
  return paragraphs(
    `Class ${finding.class}, ${CLASS_NAMES[finding.class]}${finding.quote ? `, at “${finding.quote}”` : ''}`,
    finding.text,
    ...opinions.map(({ outcome, reason }, index) => `Triage ${index + 1}, ${outcome}: ${reason}`),
  );
}
