import { exchangeOf, proposalHeading, questionsOf } from '../../campaign/ask/conversation.ts';
import type { Command } from '../../campaign/commands/command.ts';
import { oneLine } from '../../text/format.ts';
import type { Watch } from '../watch.ts';
import type { Form } from './form.ts';

type Send = (command: Command, words?: string) => Promise<string>;

/** The answers whose proposals are still offered. */
const RECENT_ANSWERS = 50;

function askForm({ dir }: Watch): Form {
  return {
    id: 'ask',
    label: 'Ask a model about the campaign; no referee sees the answer',
    caution: 'Its calls are paid from the budget.',
    fields: [{ name: 'Question' }],
    opens: { page: 'conversation' },
    async run(question) {
      const { id } = await (await import('../../orchestrator/ask.ts')).askQuestion(dir, question);
      return `${id} is answered.`;
    },
  };
}

function acceptForms({ state }: Watch, send: Send): Form[] {
  return questionsOf(state)
    .slice(-RECENT_ANSWERS)
    .flatMap((errand) => exchangeOf(state, errand).proposals)
    .filter(({ accepted }) => !accepted)
    .map((proposal) => ({
      id: `accept ${proposal.id}`,
      label: `Accept ${proposalHeading(proposal)} ${oneLine(proposal.text, 300)}`,
      caution: 'The calls that this leads to are paid from the budget.',
      run: () => send({ type: 'accept', proposalId: proposal.id }),
    }));
}

export function workingForms(watch: Watch, send: Send) {
  return {
    ask: [askForm(watch)],
    accept: acceptForms(watch, send),
  };
}
