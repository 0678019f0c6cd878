import { paragraphs, titled } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { coreText } from '../contract/core.ts';
import type { Claim } from '../model/claim.ts';
import { rulesOf } from '../rules.ts';
import { must, type State } from '../state.ts';
import type { NewProof, ProofStep } from './model.ts';

export const END_MARKER = '### END OF ARTIFACT ###';

/** Text inside a prompt cannot pose as a step, a finding or an end marker. Nothing else is touched. */
export function inert(text: string): string {
  return text
    .replace(/<(?=\/?(?:step|statement|argument|quote|finding|tool|script|output)[\s>])/gi, '‹')
    .replace(/(END\sOF)\s(ARTIFACT)/gi, '$1·$2');
}

/** A step as a model is shown it. An attribute with no value is left out. */
export function stepElement(
  attributes: Record<string, string | undefined>,
  fields: [tag: string, text: string][],
): string {
  const written = Object.entries(attributes).flatMap(([name, value]) => (value ? [`${name}="${value}"`] : []));
  const body = fields.map(([tag, text]) => `<${tag}>${inert(text)}</${tag.split(' ')[0]}>`);
  return [`<step ${written.join(' ')}>`, ...body, '</step>'].join('\n');
}

function stepMarkup({ id, kind, proved, uses, statement, argument, runs = [] }: ProofStep): string {
  return stepElement({ id, kind, status: proved ? undefined : 'open', uses: uses.join(' ') }, [
    ['statement', statement],
    ['argument', argument],
    ...runs.flatMap(({ script, output }): [string, string][] => [
      ['script', `\n${script}\n`],
      ['output captured-by="Belay"', `\n${output}\n`],
    ]),
  ]);
}

export function stepsMarkup(steps: ProofStep[]): string {
  return steps.map(stepMarkup).join('\n');
}

/** A frozen result as it may be cited: its statement, with whatever of its Contract differs from the reader's. */
export function citedResult(cited: Claim, reader: Claim): string {
  const own = (part: 'definitions' | 'conventions'): string | undefined =>
    cited.core[part] === reader.core[part] ? undefined : cited.core[part];
  return paragraphs(
    `### ${cited.id}\n${cited.statement}`,
    titled(`Definitions of ${cited.id}:`, own('definitions')),
    titled(`Conventions of ${cited.id}:`, own('conventions')),
  );
}

/** All that a referee sees. It is hashed, so a change to this layout needs a new version of the rules. */
export function bundleText(state: State, claim: Claim, proof: Pick<NewProof, 'rules' | 'steps' | 'cites'>): string {
  const { steps, cites } = proof;
  const results = cites.flatMap((id) => state.claims.get(id) ?? []);
  const cards = cites.filter((id) => !state.claims.get(id)).map((id) => must(state.cards, id));
  return paragraphs(
    `# CONTRACT\n\n${inert(coreText(claim))}`,
    titled(
      '# CERTIFIED RESULTS THAT THE PROOF CITES\n',
      inert(paragraphs(...results.map((cited) => citedResult(cited, claim)))),
    ),
    titled(
      '# SOURCE CARDS THAT THE PROOF CITES\n',
      inert(paragraphs(...cards.map((card) => `### ${card.id}\n${card.text}`))),
    ),
    `# ${rulesOf(proof).proofHeading}\n\n${stepsMarkup(steps)}\n${END_MARKER}`,
  );
}

/** A tally belongs to this. It covers the rules, so that no pass counts under another version than its own. */
export function bundleHash(bundle: string, { rules }: Pick<NewProof, 'rules'>): string {
  return shortHash(rules === 1 ? bundle : `${rules}\n${bundle}`);
}

/** Whether the proof's parts still make the bundle that its referees were given. */
export function isIntact(state: State, proof: NewProof): boolean {
  return bundleHash(bundleText(state, must(state.claims, proof.claimId), proof), proof) === proof.hash;
}
