import { exchangeOf, proposalHeading, questionsOf } from '../../campaign/ask/conversation.ts';
import type { Command } from '../../campaign/commands/command.ts';
import { coreText } from '../../campaign/contract/core.ts';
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

/** For the selected statement, or else the conjecture. */
function amendForm({ dir, state, campaign }: Watch, claimId: string): Form[] {
  const claim = state.claims.get(claimId || campaign.rootId);
  if (!claim?.pinned) return [];
  const initial = coreText({ statement: claim.question ?? claim.statement, core: claim.core });
  const run = async (edited: string): Promise<string> => {
    const { id } = await (await import('../../orchestrator/amend.ts')).proposeAmendment(dir, claim.id, edited);
    return `Nothing has changed yet: ${id} shows what would fall.`;
  };
  const fields = [{ name: `The Contract of ${claim.id}`, initial, long: true, unchanged: 'as it stands' }];
  const caution = 'A gate then shows all that would fall.';
  return [{ id: 'amend', label: `Amend the Contract of ${claim.id}`, caution, fields, run }];
}

export function workingForms(watch: Watch, claimId: string, send: Send): Record<'ask' | 'accept' | 'amend', Form[]> {
  return {
    ask: [askForm(watch)],
    accept: acceptForms(watch, send),
    amend: amendForm(watch, claimId),
  };
}
