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

export function runIn(heading: string): string {
  return `\\textbf{${escaped(heading)}} `;
}

/** A run-in heading of ours, with someone's text after it. */
export function lead(set: Setter, heading: string, text: string | undefined): string {
  return text ? `${runIn(heading)}${set(text)}` : '';
}

export function note(...parts: (string | false | undefined)[]): string {
  const body = paragraphs(...parts);
  return body && `{\\small\n${body}\n\\par}`;
}

export function heading(level: 'section' | 'subsection', words: string): string {
  return `\\${level}{${escaped(words)}}`;
}

/** The parts of a Contract that a reader needs, less those that were already given with `stated`. */
export function coreLatex(set: Setter, core: Core, stated?: Core): string {
  const parts = Object.entries(CORE_HEADINGS) as [keyof Core, string][];
  return paragraphs(...parts.map(([part, name]) => core[part] !== stated?.[part] && lead(set, name, core[part])));
}

/** Where a step's scripts go: it gives what stands in their place. */
export type ScriptPlacer = (runs: NonNullable<ProofStep['runs']>) => string;

export function scriptsLatex(runs: NonNullable<ProofStep['runs']>): string {
  return paragraphs(
    ...runs.flatMap(({ script, output }) => [
      verbatimLatex(script),
      'Its output, as Belay captured it:',
      verbatimLatex(output),
    ]),
  );
}

function stepLatex(set: Setter, step: ProofStep, isAlone: boolean, place: ScriptPlacer): string {
  const scripts = step.runs && place(step.runs);
  const uses = step.uses.length > 0 && `\\textup{(uses ${set(step.uses.join(', '))})}`;
  const head = (name: string): string => `${runIn(name)}${uses ? `${uses} ` : ''}`;
  if (!isRunningText(step))
    return paragraphs(head(`Step ${step.id}.`) + set(step.statement), set(step.argument), scripts);
  const isConclusion = step.kind === 'verdict' && step.origins.length > 0 && !isAlone;
  return paragraphs((isConclusion ? head('Conclusion.') : '') + set(step.argument), scripts);
}

/** `\leavevmode` keeps a text that opens with a bracket or a list from being taken for the environment's option. */
function environment(name: string, body: string, head = ''): string {
  return `\\begin{${name}}${head}\\leavevmode\n${body}\n\\end{${name}}`;
}

export function proofLatex(set: Setter, { id, steps }: Proof, place: ScriptPlacer = scriptsLatex): string {
  const setHere: Setter = (text) => set(text, id);
  return environment('proof', paragraphs(...steps.map((step) => stepLatex(setHere, step, steps.length === 1, place))));
}

export function statementLatex(set: Setter, kind: 'theorem' | 'conjecture', claim: Claim, remark = ''): string {
  // "root" is our own word, and means nothing in a paper.
  const name = [claim.id !== 'root' && escaped(claim.id), remark].filter(Boolean).join(', ');
  return environment(kind, set(claim.statement), `${name && `[${name}]`}\\label{${claim.id.replace(/\W/g, '')}}`);
}

/** A certified statement, and directly under it all that qualifies it. */
export function theoremLatex(set: Setter, { claim, conditions, doubt, limit, known }: Result, stated?: Core): string {
  return paragraphs(
    statementLatex(set, 'theorem', claim, claim.status === 'frozen' ? '' : 'conditional'),
    note(
      coreLatex(set, claim.core, stated),
      limit && set(limit),
      lead(set, 'Conditional on:', conditions.join('; ')),
      lead(set, 'In doubt:', doubt),
      lead(set, 'Reported to be in the literature already:', known),
    ),
  );
}

export function backingLatex({ backing }: Result): string {
  return `${escaped(capitalized(backing))}.`;
}
