import { oneLine, paragraphs, titled } from '../../text/format.ts';
import { shortHash } from '../../text/hash.ts';
import type { Agenda, GatePage } from '../agenda.ts';
import { coreText } from '../contract/core.ts';
import { claimKey } from '../ids.ts';
import type { Claim } from '../model/claim.ts';
import { type Job, stepText } from '../model/job.ts';
import { outcomeOf } from '../replies.ts';
import type { State } from '../state.ts';
import { sourceOfAxiom } from './axioms.ts';
import type { LeanFile, StatementRun } from './model.ts';
import { leanJob } from './runs.ts';
import { feedback } from './setbacks.ts';
import { disguiseIn, withoutComments } from './source.ts';

/** Either the two readings, or the `problem` that kept an edit from getting them. */
interface Trip {
  translation?: string;
  differences?: string;
  agrees?: boolean;
  problem?: string;
}

function textOf(job: Job): string {
  return paragraphs(...job.steps.map(stepText));
}

function axiomTexts(state: State, claim: Claim, run: StatementRun): { heading: string; text: string }[] {
  return run.axioms.map(({ name, type }) => ({
    heading: `Assumed without proof: ${name}`,
    text: paragraphs(`axiom ${name} : ${type}`, sourceOfAxiom(state, claim, name) ?? 'Nothing stands behind it.'),
  }));
}

/** One model reads the Lean without knowing what it should say; another holds that reading against the Contract. */
export function roundTrip(agenda: Agenda, claim: Claim, statement: LeanFile, run: StatementRun): Trip | undefined {
  const code = withoutComments(statement.text);
  const key = `${claimKey(claim)}/${shortHash(claim.question ? code + claim.statement : code)}`;
  const lean = paragraphs(titled('## THE FILE', code), titled('## `Goal` AS LEAN ELABORATED IT', run.goal));
  const translator = leanJob(agenda, {
    key: `translator/${key}`,
    role: 'translator',
    label: `Read the Lean statement of ${claim.id} back into English`,
    claimId: claim.id,
    given: () => ({ lean: { text: lean } }),
  });
  if (!translator) return undefined;
  const translation = textOf(translator);
  const comparer = leanJob(agenda, {
    key: `comparer/${key}`,
    role: 'comparer',
    label: `Compare the Lean statement of ${claim.id} with its Contract`,
    claimId: claim.id,
    given: () => ({
      lean: {
        text: paragraphs(
          lean,
          titled('## THE BACK-TRANSLATION', translation),
          ...axiomTexts(agenda.state, claim, run).map(({ heading, text }) => titled(`## ${heading}`, text)),
        ),
        ids: translator.steps.map(({ id }) => id),
      },
    }),
  });
  return comparer && { translation, differences: textOf(comparer), agrees: outcomeOf('comparer', comparer) === 'same' };
}

export function statementPage(
  state: State,
  claim: Claim,
  file: LeanFile,
  run: StatementRun,
  trip: Trip,
): GatePage<'lean-statement'> {
  const { problem, translation, differences, agrees } = trip;
  const disguise = disguiseIn(file.text);
  const none = problem ? 'Not made, since the statement cannot be used.' : 'Not made: no usable reply came.';
  const caution = `It holds \`${disguise}\`. Notation, macros and code that runs can make a statement mean something other than it reads.`;
  return {
    kind: 'lean-statement',
    claimId: claim.id,
    question: problem
      ? `Your Lean statement of ${claim.id} was not pinned: ${oneLine(problem, 300)} Edit it again?`
      : `Does this Lean statement say what the Contract of ${claim.id} says?`,
    evidence: [
      { heading: 'Contract', text: claim.statement },
      { heading: 'Lean', text: file.text },
      { heading: 'Back-translation', text: translation || none },
      { heading: 'Differences', text: differences || none },
      { heading: 'The goal as Lean elaborated it', text: run.goal },
      ...axiomTexts(state, claim, run),
      { heading: 'The whole Contract', text: coreText(claim) },
      { heading: 'Why it was not pinned', text: problem ? feedback(problem, run.remarks) : '' },
      { heading: 'Caution', text: disguise ? caution : '' },
    ].filter(({ text }) => text),
    choices: [
      { id: 'approve', label: 'Approve: pin this statement and prove it', draft: file.text, leadsTo: ['tactician'] },
      {
        id: 'redraft',
        label: 'Have it written again',
        needsNote: 'what to change',
        leadsTo: ['formalizer', 'translator', 'comparer'],
      },
      { id: 'decline', label: 'Do not formalize this statement' },
    ],
    recommended: agrees && translation && !disguise ? 'approve' : 'redraft',
  };
}
