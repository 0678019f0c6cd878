import type { Proof, ProofStep } from '../../campaign/certification/model.ts';
import type { Claim, Core } from '../../campaign/model/claim.ts';
import { escaped } from '../../latex/paper/characters.ts';
import { verbatimLatex } from '../../latex/paper/to-latex.ts';
import { capitalized, paragraphs } from '../../text/format.ts';
import { isRunningText, type Result } from '../results.ts';
import type { Setter } from './typeset.ts';

const CORE_HEADINGS: Partial<Record<keyof Core, string>> = {
  definitions: 'Definitions.',
  quantifiers: 'Quantifiers.',
  conventions: 'Conventions.',
  known: 'Known results, used without proof.',
};

/** A run-in heading of ours, with someone's text after it. */
export function lead(set: Setter, heading: string, text: string | undefined): string {
  return text ? `\\belaylead{${escaped(heading)}}${set(text)}` : '';
}

export function note(...parts: (string | false | undefined)[]): string {
  const body = paragraphs(...parts);
  return body && `\\begin{belaynote}\n${body}\n\\end{belaynote}`;
}

export function heading(level: 'section' | 'subsection', words: string): string {
  return `\\${level}{${escaped(words)}}`;
}

/** The parts of a Contract that a reader needs, less those that were already given with `stated`. */
export function coreLatex(set: Setter, core: Core, stated?: Core): string {
  const parts = Object.entries(CORE_HEADINGS) as [keyof Core, string][];
  return paragraphs(...parts.map(([part, name]) => core[part] !== stated?.[part] && lead(set, name, core[part])));
}

export function statementLatex(set: Setter, name: string, claim: Claim): string {
  return `\\belaylead{${escaped(`${name} ${claim.id}.`)}}${set(claim.statement)}`;
}

function stepLatex(set: Setter, step: ProofStep, isAlone: boolean): string {
  const runs = (step.runs ?? []).flatMap(({ script, output }) => [
    verbatimLatex(script),
    'Its output, as Belay captured it:',
    verbatimLatex(output),
  ]);
  const uses = step.uses.length > 0 ? ` (uses ${step.uses.join(', ')})` : '';
  const isConclusion = step.kind === 'verdict' && step.origins.length > 0 && !isAlone;
  if (!isRunningText(step))
    return paragraphs(
      lead(set, `Step ${step.id}${uses}.`, step.statement || ' '),
      `\\begin{belayindent}${set(step.argument)}\\end{belayindent}`,
      ...runs,
    );
  return paragraphs(isConclusion ? lead(set, `Conclusion${uses}.`, step.argument) : set(step.argument), ...runs);
}

export function proofLatex(set: Setter, { steps }: Proof): string {
  const body = paragraphs(...steps.map((step) => stepLatex(set, step, steps.length === 1)));
  return `\\par\\medskip\\noindent\\textit{Proof.}\\enspace ${body}\n\\belayqed`;
}

/** A certified statement, and directly under it all that qualifies it. */
export function theoremLatex(set: Setter, { claim, conditions, doubt, limit, backing }: Result, stated?: Core): string {
  return paragraphs(
    statementLatex(set, claim.status === 'frozen' ? 'Theorem' : 'Conditional theorem', claim),
    note(
      coreLatex(set, claim.core, stated),
      limit && set(limit),
      lead(set, 'Conditional on:', conditions.join('; ')),
      lead(set, 'In doubt:', doubt),
      `\\belaylead{Backing.}${escaped(capitalized(backing))}.`,
    ),
  );
}
