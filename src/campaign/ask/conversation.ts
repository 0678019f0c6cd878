import { BadInput } from '../../errors.ts';
import { paragraphs, titled } from '../../text/format.ts';
import type { Agenda } from '../agenda.ts';
import type { Command } from '../commands/command.ts';
import type { Errand } from '../model/campaign.ts';
import { field, type Job, type ReplyStep, stepText, type Task } from '../model/job.ts';
import type { State } from '../state.ts';

export const MAX_QUESTION_CHARACTERS = 50_000;

const PROPOSALS = ['hint', 'rung', 'experiment'] as const;

/** Something that an answer suggests. Nothing comes of it until the person accepts it. */
export interface Proposal {
  id: string;
  kind: (typeof PROPOSALS)[number];
  claimId?: string;
  text: string;
  why: string;
  accepted: boolean;
}

export interface Exchange {
  id: string;
  question: string;
  /** Absent until it has come. */
  answer?: string;
  proposals: Proposal[];
}

export const questionKey = ({ id }: Pick<Errand, 'id'>): string => `colleague/${id}`;
export const acceptanceKey = (proposalId: string): string => `accepted/${proposalId}`;

/** The calls and look-ups that answer the person. They go on in a pause, and without the rest of the campaign. */
export function servesQuestion(work: Job | Task): boolean {
  return 'role' in work ? work.role === 'colleague' : work.tool === 'lookup';
}

export function answerQuestion(agenda: Agenda, errand: Errand): Job | undefined {
  return agenda.job({
    key: questionKey(errand),
    role: 'colleague',
    label: `Answer your question ${errand.id}`,
    claimId: errand.claimId,
    given: () => ({ note: { text: errand.text } }),
  });
}

export function questionsOf(state: State): Errand[] {
  return state.errands.all().filter(({ kind }) => kind === 'ask');
}

function proposedKind(step: ReplyStep): Proposal['kind'] | undefined {
  return step.statement ? PROPOSALS.find((kind) => kind === field(step, 'part').toLowerCase()) : undefined;
}

export function exchangeOf(state: State, { id, text: question }: Errand): Exchange {
  const job = state.jobs.get(questionKey({ id }));
  if (job?.status !== 'done') return { id, question, proposals: [] };
  const proposals = job.steps
    .flatMap((step) => {
      const kind = proposedKind(step);
      const claimId = step.about.find((named) => state.claims.get(named));
      return kind ? [{ kind, claimId, text: step.statement, why: step.argument }] : [];
    })
    .map((proposal, index) => {
      const name = `${id}.${index + 1}`;
      return { id: name, ...proposal, accepted: state.done.get(acceptanceKey(name)) !== undefined };
    });
  const last = job.turns.at(-1);
  const said = job.steps.filter((step) => !proposedKind(step)).map(stepText);
  const answer = paragraphs(
    paragraphs(last?.aside, ...said) || (proposals.length > 0 ? 'It has only proposals.' : 'No usable answer came.'),
    last?.stop === 'cut-off' && '(The answer was cut off at its output limit.)',
  );
  return { id, question, answer, proposals };
}

export function proposalHeading({ id, kind, claimId, accepted }: Proposal): string {
  const place = claimId ? ` ${kind === 'rung' ? 'before' : 'for'} ${claimId}` : '';
  return `${id}, ${accepted ? 'an accepted' : 'a proposed'} ${kind}${place}:`;
}

export function answerText({ answer = 'There is no answer yet.', proposals }: Exchange): string {
  return paragraphs(answer, ...proposals.map((one) => titled(proposalHeading(one), paragraphs(one.text, one.why))));
}

/** What accepting a proposal does: just what the person could have typed. */
export function commandProposed(state: State, name: string): { id: string; command: Command } {
  const errand = state.errands.get(name.toUpperCase().split('.')[0] ?? '');
  const proposal = errand && exchangeOf(state, errand).proposals.find(({ id }) => id === name.toUpperCase());
  if (!proposal) throw new BadInput(`There is no proposal ${name}; an answer lists its own, as E1.1 and so on.`);
  const { id, kind, claimId, text, accepted } = proposal;
  if (accepted) throw new BadInput(`${id} has been accepted already.`);
  const commands: Record<Proposal['kind'], Command> = {
    hint: { type: 'hint', text, claimId },
    rung: { type: 'add-rung', statement: text, before: claimId },
    experiment: { type: 'errand', kind: 'refuter', claimId: claimId ?? 'root', text },
  };
  return { id, command: commands[kind] };
}
