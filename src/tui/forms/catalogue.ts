import type { Command } from '../../campaign/commands/command.ts';
import { stepsOf } from '../../campaign/commands/index.ts';
import { BUDGET_STATES, type BudgetState, type Errand } from '../../campaign/model/campaign.ts';
import { STANDING_ORDERS } from '../../campaign/model/gate.ts';
import type { Subject } from '../page.ts';
import type { Watch } from '../watch.ts';
import type { Field, Form } from './form.ts';
import { runningForms } from './running.ts';
import { SPENDS, send } from './send.ts';
import { workingForms } from './working.ts';

type Maker = (...values: string[]) => Command | Promise<Command>;

const STAND_IN = 'A text that is still to be written.';
const ONLY_IN_REVIEW = ['dismiss', 'certify-statement'];
/** A review proves nothing, and its statements come from the paper alone. */
const NOT_IN_REVIEW = [
  ...['hint', 'strategist', 'weakener', 'refuter', 'add-rung', 'skip', 'submit', 'counterexample'],
  ...['certify', 'certify-verdict', 'correct', 'amend', 'repair'],
];
const FLOORS: Record<BudgetState, string> = {
  GREEN: 'go by the spending alone',
  AMBER: 'no new Provers; close what is open',
  RED: 'finish what runs, checkpoint and stop',
  RESERVE: 'emergency checkpoint only',
};

function orderOptions({ campaign }: Watch): Field['options'] {
  return Object.entries(STANDING_ORDERS).flatMap(([kind, choices]) => [
    ...choices.map((choice) => ({
      id: `${kind} ${choice}`,
      label: campaign.standingOrders[kind] === choice ? 'in force' : '',
    })),
    ...(campaign.standingOrders[kind] ? [{ id: kind, label: 'lift the order' }] : []),
  ]);
}

/** A form for every command but `answer`, which has the gate's page, and `read-paper`. The type makes sure that none is left out. */
function commandForms(
  watch: Watch,
  { claimId = '', findingId, label }: Subject,
): Record<Exclude<Command['type'], 'answer' | 'read-paper'>, Form[]> {
  // The command's own rules judge the statement, with a stand-in for the texts that are still to be written.
  const rehearse = (make: Maker, id: string): void => {
    const command = make(id.trim(), STAND_IN, STAND_IN);
    if (command instanceof Promise || (command.type === 'errand' && command.kind === 'match')) return;
    stepsOf(watch.state, command);
  };
  const form = (id: string, label: string, fields: Field[], make: Maker, caution?: string): Form => ({
    id,
    label,
    fields: fields.map((field, index) =>
      index === 0 && field.name === claim.name && fields.length > 1
        ? { ...field, check: (id) => rehearse(make, id) }
        : field,
    ),
    caution,
    run: async (...values) => send(watch, await make(...values.map((value) => value.trim()))),
  });
  const claim: Field = { name: 'Statement', question: 'Which statement? Its id', initial: claimId };
  const long = (name: string): Field => ({ name, long: true });
  const errand = (id: string, kind: Exclude<Errand['kind'], 'ask'>, label: string, ...more: Field[]): Form =>
    form(id, label, [claim, ...more], (claimId, text) => ({ type: 'errand', kind, claimId, text }), SPENDS);
  const source = (id: string, label: string, asCard: boolean): Form =>
    form(id, label, [{ name: 'File', question: 'The path of a PDF or text file', isPath: true }], async (path) => ({
      type: 'add-source',
      document: await (await import('../../orchestrator/client.ts')).documentAt(path),
      asCard,
    }));
  const floors = BUDGET_STATES.map((id) => ({ id, label: FLOORS[id] }));
  return {
    hint: [
      form(
        'hint',
        'Give planners and Provers a hint',
        [{ ...claim, question: 'For which statement? Leave it empty for all' }, long('Hint')],
        (id, text) => ({ type: 'hint', text, claimId: id || undefined }),
        'A hint earns a failed statement fresh attempts.',
      ),
    ],
    dismiss: [
      form(
        'dismiss',
        'Dismiss a finding against the paper',
        [{ name: 'Finding', question: 'Dismiss which finding? Its id', initial: findingId }, { name: 'Reason' }],
        (findingId, reason) => ({ type: 'dismiss', findingId, reason }),
      ),
    ],
    'certify-statement': [
      form(
        'certify-statement',
        'Put a statement of the paper, and all that it uses, before five referees',
        [{ name: 'Label', initial: label }],
        (label) => ({ type: 'certify-statement', label }),
        SPENDS,
      ),
    ],
    pause: [
      form('pause', 'Let running calls finish, and start no more', [], () => ({ type: 'pause', paused: true })),
      form('resume', 'Go on after a pause', [], () => ({ type: 'pause', paused: false }), SPENDS),
    ],
    'set-cap': [
      form('cap', 'Set the spending cap', [{ name: 'Cap in dollars' }], async (text) => ({
        type: 'set-cap',
        capUsd: (await import('../../campaign/work/budget-gate.ts')).parseDollars(text),
      })),
    ],
    'set-floor': [
      form('budget', 'Set a stricter budget state', [{ name: 'State', options: floors }], (floor) => ({
        type: 'set-floor',
        floor: floor as BudgetState,
      })),
    ],
    order: [
      form(
        'order',
        'Leave a standing order for routine gates, or lift one',
        [{ name: 'Gate and answer', options: orderOptions(watch) }],
        (order) => {
          const [gateKind = '', choice] = order.split(' ');
          return { type: 'order', gateKind, choice };
        },
      ),
    ],
    errand: [
      errand('explain', 'explain', 'Ask a model to explain something; no referee sees the answer', {
        name: 'Question',
      }),
      errand('strategist', 'strategist', 'Call the Strategist'),
      errand('weakener', 'weakener', 'Call the Weakener'),
      errand('refuter', 'refuter', 'Call the Refuter', {
        name: 'Where to look',
        question: 'Where should it look? You may leave this empty',
      }),
      errand('match', 'match', 'Check that a card or frozen result gives what is assumed', {
        name: 'Id of the card or result',
      }),
    ],
    ...workingForms(watch, claimId),
    'add-rung': [
      form(
        'add-rung',
        'Add a rung to the ladder',
        [
          long('Its statement'),
          { name: 'Title' },
          { name: 'Before', question: 'Before which statement? Leave it empty for the top' },
        ],
        (statement, title, before) => ({
          type: 'add-rung',
          statement,
          title: title || undefined,
          before: before || undefined,
        }),
        SPENDS,
      ),
    ],
    skip: [
      form('skip', 'Set a statement aside', [claim, { name: 'Reason' }], (claimId, reason) => ({
        type: 'skip',
        claimId,
        reason,
      })),
    ],
    'submit-proof': [
      form(
        'submit',
        'Hand in your own proof, to be refereed',
        [claim, long('Proof')],
        (claimId, text) => ({ type: 'submit-proof', claimId, text }),
        SPENDS,
      ),
    ],
    counterexample: [
      form(
        'counterexample',
        'Hand in a counterexample, to be refereed',
        [claim, long('Counterexample')],
        (claimId, text) => ({ type: 'counterexample', claimId, text }),
        SPENDS,
      ),
    ],
    'certify-lemma': [
      form(
        'certify',
        'Send a kept lemma to the referees',
        [{ name: 'Lemma', question: 'Which lemma? :library lists them' }],
        (lemmaId) => ({ type: 'certify-lemma', lemmaId }),
        SPENDS,
      ),
    ],
    correct: [
      form(
        'correct',
        'Open a corrected statement beside a frozen one',
        [claim, long('The corrected statement')],
        (claimId, statement) => ({ type: 'correct', claimId, statement }),
        SPENDS,
      ),
    ],
    challenge: [
      form(
        'challenge',
        'Challenge a frozen statement',
        [claim, long('What is wrong')],
        (claimId, reason) => ({ type: 'challenge', claimId, reason }),
        'A gate then shows all that would fall with it.',
      ),
    ],
    'external-verdict': [
      form(
        'verdict',
        "Hand in an external referee's verdict",
        [claim, { name: 'Referee' }, long('Verdict')],
        (claimId, referee, text) => ({ type: 'external-verdict', claimId, text, referee: referee || undefined }),
        SPENDS,
      ),
    ],
    'add-source': [
      source('source', 'Add a paper, from which a model makes source cards', false),
      source('card', 'Add a source card that you vouch for', true),
    ],
    recheck: [
      form(
        'recheck',
        "Send today's referees an imported result, or one certified under older rules",
        [claim],
        (claimId) => ({
          type: 'recheck',
          claimId,
        }),
      ),
    ],
    'mark-read': [
      form('mark-read', 'Record that you have read a certified proof', [claim], (claimId) => ({
        type: 'mark-read',
        claimId,
      })),
    ],
    'set-repair': [
      form(
        'repair',
        'Let the Reviser repair the proof that you handed in',
        [],
        () => ({ type: 'set-repair', allowed: true }),
        SPENDS,
      ),
    ],
    'certify-verdict': [
      form(
        'certify-verdict',
        "Send R's verdict and its support to the referees",
        [],
        () => ({ type: 'certify-verdict' }),
        SPENDS,
      ),
    ],
    formalize: [
      form(
        'formalize',
        'Formalize a frozen statement in Lean',
        [claim],
        (claimId) => ({ type: 'formalize', claimId }),
        SPENDS,
      ),
    ],
  };
}

export function formsFor(watch: Watch, subject: Subject): Form[] {
  const forms = Object.values(commandForms(watch, subject)).flat();
  const isReview = watch.campaign.mode === 'review';
  return [
    ...runningForms(watch),
    ...forms.filter(({ id }) => !(isReview ? NOT_IN_REVIEW : ONLY_IN_REVIEW).includes(id)),
  ];
}
