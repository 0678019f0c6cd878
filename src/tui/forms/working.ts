import { exchangeOf, proposalHeading, questionsOf } from '../../campaign/ask/conversation.ts';
import { coreText } from '../../campaign/contract/core.ts';
import { importedCards } from '../../campaign/imports/cards.ts';
import { isOnTheirWord } from '../../campaign/imports/model.ts';
import { withHome } from '../../system/files.ts';
import { oneLine } from '../../text/format.ts';
import type { Watch } from '../watch.ts';
import type { Form } from './form.ts';
import { SPENDS, send } from './send.ts';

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

function acceptForms(watch: Watch): Form[] {
  const { state } = watch;
  return questionsOf(state)
    .slice(-RECENT_ANSWERS)
    .flatMap((errand) => exchangeOf(state, errand).proposals)
    .filter(({ accepted }) => !accepted)
    .map((proposal) => ({
      id: `accept ${proposal.id}`,
      label: `Accept ${proposalHeading(proposal)} ${oneLine(proposal.text, 300)}`,
      caution: SPENDS,
      run: () => send(watch, { type: 'accept', proposalId: proposal.id }),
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

function materialForm(watch: Watch): Form {
  return {
    id: 'material',
    label: 'Add data or code that scripts may read',
    caution: 'It is copied into the campaign, and models can read all of it.',
    fields: [{ name: 'Path', question: 'The path of a file or folder', isPath: true }],
    async run(path) {
      const { copyMaterial, gatherMaterial } = await import('../../orchestrator/material.ts');
      const gathered = gatherMaterial(path.trim());
      const leftOut = gathered.leftOut.length > 0 ? ` Left out: ${oneLine(gathered.leftOut.join(', '), 100)}.` : '';
      return send(watch, copyMaterial(gathered, watch.dir), `Scripts can read ${gathered.name}.${leftOut}`);
    },
  };
}

function importForm(watch: Watch): Form {
  return {
    id: 'build-on',
    label: 'Let it cite the frozen results of an earlier campaign',
    fields: [{ name: 'Folder', question: 'The folder of that campaign', isPath: true }],
    opens: { page: 'library' },
    async run(path) {
      const { command, doubts } = await (await import('../../orchestrator/imports.ts')).importFrom([
        withHome(path.trim()),
      ]);
      return send(watch, command, ['Its results are imported.', ...doubts].join(' '));
    },
  };
}

function vouchForms(watch: Watch): Form[] {
  const { state } = watch;
  const theirs = importedCards(state).filter(({ imported }) => isOnTheirWord(imported));
  const options = [
    ...theirs.map(({ id, citation }) => ({ id, label: citation })),
    { id: 'all', label: 'all of these' },
  ];
  const form: Form = {
    id: 'vouch',
    label: "Take a result of someone else's campaign on your own word",
    caution: 'What cites it can then be frozen, with no referee here having read its proof.',
    fields: [{ name: 'Result', options }],
    run: (cardId) => send(watch, { type: 'vouch', cardId }),
  };
  return theirs.length > 0 ? [form] : [];
}

type Covered = 'ask' | 'accept' | 'amend' | 'add-material' | 'import' | 'vouch';

export function workingForms(watch: Watch, claimId: string): Record<Covered, Form[]> {
  return {
    ask: [askForm(watch)],
    accept: acceptForms(watch),
    amend: amendForm(watch, claimId),
    'add-material': [materialForm(watch)],
    import: [importForm(watch)],
    vouch: vouchForms(watch),
  };
}
