import { BadInput } from '../../errors.ts';
import { paragraphs, titled, withLowerHeadings } from '../../text/format.ts';
import type { Claim, Core } from '../model/claim.ts';

const HEADINGS: Record<'statement' | keyof Core, string> = {
  statement: 'STATEMENT',
  definitions: 'DEFINITIONS',
  quantifiers: 'QUANTIFIER ORDER',
  conventions: 'CONVENTIONS',
  solution: 'WHAT COUNTS AS A SOLUTION',
  known: 'KNOWN RESULTS',
};

export const FULL_PROOF = 'A complete proof of the statement exactly as it is written above.';

/** Referees read this as part of the Contract, where all else is granted. */
export const CONTEXT_HEADING = `THE DOCUMENT AROUND THE STATEMENT. It is here only to fix what the statement means: use its notation, \
definitions and standing hypotheses. Nothing that it asserts is granted. Its other theorems, lemmas, remarks and \
arguments have not been refereed, so a proof that needs one must prove it, cite a published source, or declare it as an \
assumption.`;

export const EMPTY_CORE: Core = { definitions: '', quantifiers: '', conventions: '', solution: FULL_PROOF, known: '' };

type Pinned = Pick<Claim, 'statement' | 'core'>;

/** The fixed core, as models and the person read it. Bundles are hashed, so this layout is part of the stored format. */
export function coreText({ statement, core }: Pinned): string {
  const parts = { statement, ...core };
  const names = Object.keys(HEADINGS) as (keyof typeof HEADINGS)[];
  return paragraphs(...names.map((name) => titled(`## ${HEADINGS[name]}`, withLowerHeadings(parts[name]))));
}

/** Reads back a core that the person has edited. */
export function parseCore(text: string): Pinned {
  const [before = '', ...pieces] = text.split(new RegExp(`^## +(${Object.values(HEADINGS).join('|')}) *$`, 'im'));
  if (before.trim())
    throw new BadInput('The edited Contract has text before its first heading; begin with "## STATEMENT".');
  const under = (heading: string): string =>
    paragraphs(
      ...pieces.map((piece, index) => index % 2 === 1 && pieces[index - 1]?.toUpperCase() === heading && piece.trim()),
    );
  const statement = under(HEADINGS.statement);
  if (!statement) throw new BadInput('The edited Contract has no statement; write it under "## STATEMENT".');
  const core = {
    definitions: under(HEADINGS.definitions),
    quantifiers: under(HEADINGS.quantifiers),
    conventions: under(HEADINGS.conventions),
    solution: under(HEADINGS.solution) || FULL_PROOF,
    known: under(HEADINGS.known),
  };
  return { statement, core };
}

type Part = keyof typeof HEADINGS;

export function partsChanged(
  old: Pinned,
  changed: Pinned,
): { part: Part; heading: string; before: string; after: string }[] {
  const textOf = ({ statement, core }: Pinned, part: Part): string => (part === 'statement' ? statement : core[part]);
  return (Object.keys(HEADINGS) as Part[])
    .map((part) => ({ part, heading: HEADINGS[part], before: textOf(old, part), after: textOf(changed, part) }))
    .filter(({ before, after }) => before !== after);
}

/** A statement made from another speaks its language, but has its own quantifiers and its own test of success. */
export function inheritedCore({ core }: Pinned, quantifiers = ''): Core {
  return { ...core, quantifiers, solution: FULL_PROOF };
}
