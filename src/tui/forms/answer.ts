import type { Choice, Gate } from '../../campaign/model/gate.ts';
import { choiceCost } from '../pages/gate.ts';
import type { Watch } from '../watch.ts';
import type { Field, Form } from './form.ts';
import { send } from './send.ts';

const RECORDED_EDIT = 'In the recording the draft was edited here, and the replay takes that version.';

export function answerForm(watch: Watch, gate: Gate, choice: Choice, answered: () => void): Form {
  const { needsNote } = choice;
  const recorded = watch.campaign.replay?.answers[gate.key];
  // A replay applies the recorded edit, so that is the text to confirm.
  const recordedEdit = recorded?.choice === choice.id ? recorded.edited : undefined;
  const draft = recordedEdit ?? choice.draft;
  const note: Field =
    needsNote && !recorded
      ? { name: 'Note', question: `Note: ${needsNote}`, isPath: gate.kind === 'source' }
      : { name: 'Note', onRequest: 'note' };
  const price = choiceCost(watch, choice);
  return {
    id: `${gate.id}/${choice.id}`,
    label: `${gate.id}: ${watch.math(choice.label)}`,
    caution: [recordedEdit && RECORDED_EDIT, price && `It leads to calls with ${price}.`].filter(Boolean).join(' '),
    fields: [
      note,
      ...(draft === undefined
        ? []
        : [
            {
              name: 'Text',
              initial: draft,
              long: true,
              onRequest: 'edit' as const,
              unchanged: recordedEdit && 'as recorded',
            },
          ]),
    ],
    async run(noted, text) {
      const edited = text === draft ? undefined : text;
      const words = await send(
        watch,
        { type: 'answer', gateId: gate.id, choice: choice.id, note: noted, edited },
        `${gate.id} is answered.`,
      );
      answered();
      return words;
    },
  };
}
