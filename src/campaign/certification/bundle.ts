import { oneLine, paragraphs, titled, withLowerHeadings } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import { coreText } from '../contract/core.ts';
import { withAnswer } from '../contract/question.ts';
import { citableIdsIn } from '../ids.ts';
import type { Claim } from '../model/claim.ts';
import { type Rules, rulesOf, TODAYS_RULES } from '../rules.ts';
import { campaignOf, must, type State } from '../state.ts';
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
  let [written, body] = ['', ''];
  for (const name in attributes) if (attributes[name]) written += `${written && ' '}${name}="${attributes[name]}"`;
  for (const [tag, text] of fields) body += `<${tag}>${inert(text)}</${tag.includes(' ') ? tag.split(' ')[0] : tag}>\n`;
  return `<step ${written}>\n${body}</step>`;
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

/** Steps never change, and a proof's are laid out again for each pass and each check. */
let lastMarkup: { steps: ProofStep[]; text: string } | undefined;

export function stepsMarkup(steps: ProofStep[]): string {
  if (lastMarkup?.steps !== steps) lastMarkup = { steps, text: steps.map(stepMarkup).join('\n') };
  return lastMarkup.text;
}

export const CITED_PARTS = {
  definitions: 'Definitions',
  quantifiers: 'Quantifiers',
  conventions: 'Conventions',
  known: 'Known results',
};

/** A frozen result as it may be cited. It means what its own Contract made it mean, whatever the reader's says. */
export function citedResult(cited: Claim, reader: Claim, rules: Rules = rulesOf({ rules: TODAYS_RULES })): string {
  const parts = Object.entries(CITED_PARTS).map(([key, name]) => {
    const part = key as keyof typeof CITED_PARTS;
    const [own, heading] = [cited.core[part], `${name} of ${cited.id}:`];
    if (own === reader.core[part]) return rules.keepsContext && own && `${heading} as in the Contract.`;
    if (rules.keepsContext) return titled(heading, own || 'None. Those of the Contract do not apply to it.');
    return (part === 'definitions' || part === 'conventions') && titled(heading, own);
  });
  const statement = rules.keepsContext ? withLowerHeadings(cited.statement) : cited.statement;
  return paragraphs(`### ${cited.id}\n${statement}`, ...parts);
}

/** A statement may say "the conjecture" or "it" in ways that no code can tell, so what it came from always goes with it. */
export function statementsSpokenOf(state: State, claim: Claim, cited: Claim[]): string {
  const { rootId } = campaignOf(state);
  const speakers = [claim, ...cited].filter(({ id, importId }) => id !== rootId && !importId);
  const ids = speakers.flatMap(({ parentId = rootId, statement }) => [rootId, parentId, ...citableIdsIn(statement)]);
  const present = [claim, ...cited].map(({ id }) => id);
  // A negation quotes what it denies.
  const spokenOf = [...new Set(ids)]
    .filter((id) => !present.includes(id) && !(claim.kind === 'negation' && id === claim.parentId))
    .flatMap((id) => state.claims.get(id) ?? [])
    .filter(({ pinned }) => pinned);
  const name = (id: string): string => (id === rootId ? 'The conjecture' : `The statement called ${id}`);
  return paragraphs(
    claim.id === rootId &&
      speakers.length > 0 &&
      'Where a cited result speaks of "the conjecture", it means the Contract\'s statement.',
    ...spokenOf.map(({ id, question, statement, core }) =>
      paragraphs(
        `${name(id)}:\n${withLowerHeadings(question ?? statement)}`,
        titled('Its quantifiers:', core.quantifiers),
      ),
    ),
  );
}

const ANSWER_CHECK =
  'The statement holds a question and the answer that is proposed. The answer must be definite, must settle all that ' +
  'is asked, and must be proved, along with anything else that the statement asserts.';

type Parts = Pick<NewProof, 'rules' | 'steps' | 'cites' | 'assumptions' | 'answer'>;

/** The statement and core that a proof is held to. */
export function pinnedBy(
  { question, statement, core }: Claim,
  { answer }: Pick<Parts, 'answer'>,
): Pick<Claim, 'statement' | 'core'> {
  if (answer === undefined) return { statement: question ?? statement, core };
  const solution = paragraphs(core.solution, ANSWER_CHECK);
  return { statement: withAnswer(question ?? statement, answer), core: { ...core, solution } };
}

/** All that a referee sees. It is hashed, so a change to this layout needs a new version of the rules. */
export function bundleText(state: State, claim: Claim, proof: Parts): string {
  const { steps, cites, assumptions } = proof;
  const rules = rulesOf(proof);
  const results = cites.flatMap((id) => state.claims.get(id) ?? []);
  const cards = cites.filter((id) => !state.claims.get(id)).map((id) => must(state.cards, id));
  const declared = new Set(assumptions.flatMap(({ reference, stepId }) => (stepId ? `- ${oneLine(reference)}` : [])));
  const section = (heading: string, text: string | false): string => titled(`# ${heading}\n`, inert(text || ''));
  return paragraphs(
    section('CONTRACT', coreText(pinnedBy(claim, proof))),
    section(
      'WHAT THE STATEMENTS MAY REFER TO (neither granted, nor to be proved here)',
      rules.keepsContext && statementsSpokenOf(state, claim, results),
    ),
    section(
      'CERTIFIED RESULTS THAT THE PROOF CITES',
      paragraphs(...results.map((cited) => citedResult(cited, claim, rules))),
    ),
    section('SOURCE CARDS THAT THE PROOF CITES', paragraphs(...cards.map((card) => `### ${card.id}\n${card.text}`))),
    section('DECLARED ASSUMPTIONS (works that nobody has read)', rules.assumesCitations && [...declared].join('\n')),
    `# ${rules.proofHeading}\n\n${stepsMarkup(steps)}\n${END_MARKER}`,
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
