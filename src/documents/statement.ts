import { basename, parse } from 'node:path';
import { CONTEXT_HEADING } from '../campaign/contract/core.ts';
import type { Posed } from '../campaign/model/campaign.ts';
import { BadInput } from '../errors.ts';
import { hasTitle } from '../latex/kinds.ts';
import { asPreamble } from '../latex/preamble.ts';
import { paragraphs, titled } from '../text/format.ts';
import { contains, type Span, Splice, type Traced } from '../text/traced.ts';
import { type Choice, isPart } from './choices.ts';
import { type Manuscript, type Part, without } from './manuscript.ts';
import { paragraphsIn } from './marks.ts';

/** Characters of a statement with its document, proofs not counted: some 120 printed pages. */
export const MAX_CONTEXT = 300_000;

const STATEMENT_NOTE = '[The statement stands here.]';
const PROOF_NOTE = '[A proof is left out here.]\n\n';
const CUT_NOTE = '\n\n[Text is left out here, for length.]\n\n';
const LAYOUT_LINE =
  /^[ \t]*\\(maketitle|tableofcontents|(new|clear)page|(small|med|big)skip|noindent|(vspace\*?|(this)?pagestyle|author|date|bibliography(style)?)\{[^{}\n]*\})[ \t]*$/gm;

export interface Statement {
  origin: Posed;
  manuscript: Manuscript;
  span: Span;
  /** The statement and its document are over `MAX_CONTEXT`, so that the context may lack something. */
  isOverLimit: boolean;
}

/** A part as it would be quoted: with its title, if it has one, and without a proof that stands in it. */
export function quotedPart({ body, parts }: Manuscript, part: Part): Traced {
  const proofs = parts.filter((each) => each.kind === 'proof' && contains(part.content, each));
  // Emphasis that closes late leaves the mark in the content.
  const needsName = hasTitle(part.name) && part.content.start > part.start;
  return new Splice()
    .add(needsName ? `${part.name}\n` : '')
    .add(without(body, part.content, proofs, '\n'))
    .done();
}

/** The stretches of proof that stay out of a statement's context. */
function proofsAround(manuscript: Manuscript, statement: Span): Span[] {
  return manuscript.parts.flatMap((part): Span[] => {
    if (part.kind !== 'proof') return [];
    // A claim in a proof is set up by the proof so far.
    if (part.start < statement.end && part.end > statement.start) return [{ start: statement.end, end: part.end }];
    if (part.form === 'block' || part.start >= statement.end) return [part];
    // Nothing marks where this proof ends, and a hypothesis for the statement may follow it.
    return part.form === 'run-in' ? paragraphsIn(manuscript, part, () => false).slice(0, 1) : [];
  });
}

function surroundings(manuscript: Manuscript, statement: Span): [before: string, after: string] {
  const { body } = manuscript;
  const proofs = proofsAround(manuscript, statement).filter(({ start, end }) => start < end);
  const text = (start: number, end: number): string =>
    without(body, { start, end }, proofs, PROOF_NOTE)
      .text.replace(LAYOUT_LINE, '')
      .replace(/\n\s*\n/g, '\n\n')
      .trim();
  return [text(0, statement.start), text(statement.end, body.text.length)];
}

/** The document's opening, where conventions are set, and the text nearest to the statement. */
function shortened([before, after]: [string, string]): [string, string] {
  const third = MAX_CONTEXT / 3;
  return [
    before.length > 2 * third ? before.slice(0, third) + CUT_NOTE + before.slice(-third) : before,
    after.length > third ? after.slice(0, third) + CUT_NOTE : after,
  ];
}

/** The chosen statement, word for word, with the rest of its document as context. */
export function statementOf(manuscript: Manuscript, choice: Choice): Statement {
  const { body, path, format } = manuscript;
  const span = choice === 'all' ? { start: 0, end: body.text.length } : choice;
  // LaTeX keeps a title outside the body.
  const title = format === 'latex' && manuscript.title && `Title: ${manuscript.title}`;
  const written = isPart(choice) ? quotedPart(manuscript, choice).text : body.text.slice(span.start, span.end).trim();
  if (!written) throw new BadInput(`The chosen statement in ${path} is empty; choose another, or give --lines.`);
  const posed = paragraphs(choice === 'all' && title, written);

  const around = surroundings(manuscript, span);
  const isOverLimit = posed.length + around.join('').length > MAX_CONTEXT;
  const [before, after] = isOverLimit ? shortened(around) : around;
  const opening = paragraphs(choice !== 'all' && title, before);
  const document = (opening || after) && paragraphs(opening, STATEMENT_NOTE, after);
  const preamble = manuscript.preamble(`${posed}\n${document}`, choice === 'all' ? 0 : span.end - 1);
  const macros = asPreamble(preamble.macros);
  const context = paragraphs(macros, preamble.environments.join('\n'), titled(`${CONTEXT_HEADING}\n`, document));
  const name = manuscript.title || parse(path).name;
  return { origin: { name, posed, context, macros, sourceName: basename(path) }, manuscript, span, isOverLimit };
}
