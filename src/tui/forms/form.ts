import { oneLine, plural } from '../../text/format.ts';
import type { Display } from '../display.ts';
import { type Line, span } from '../draw/lines.ts';
import { confirmation, Menu, type Option } from '../input/dialogs.ts';
import type { Route } from '../page.ts';

export interface Field {
  name: string;
  /** Asked in place of the name. */
  question?: string;
  initial?: string;
  /** What the confirmation says of a long text that was left as it was. */
  unchanged?: string;
  long?: boolean;
  isPath?: boolean;
  options?: Option[];
  /** Throws if the form would be refused for this value, before the person writes the rest. */
  check?(value: string): void;
  /** It is asked only when the person presses this key at the confirmation. */
  onRequest?: 'edit' | 'note';
}

/** Something that changes the campaign. Its fields are asked in turn, and nothing is done until the person confirms. */
export interface Form {
  id: string;
  label: string;
  /** What the person should know before confirming. */
  caution?: string;
  fields?: Field[];
  /** The page on which its result will appear. */
  opens?: Route;
  /** Gives the words for its success, or throws. */
  run(...values: string[]): Promise<string>;
}

function summary({ name, initial, long, unchanged = 'as drafted' }: Field, value: string): Line {
  const size =
    long && value.length > 200
      ? ` (${plural(value.trim().split('\n').length, 'line')}, ${value.length} characters)`
      : '';
  const shown = long && initial && value === initial ? unchanged : oneLine(value, 160) || 'none';
  return [
    span(`${name}${long && initial && value !== initial ? ', as you edited it' : ''}${size}: `, 'dim'),
    span(shown),
  ];
}

/** Takes the person through forms, and keeps what they wrote in any that was closed or refused. */
export class FormRunner {
  private readonly unsent = new Map<string, string[]>();

  constructor(private readonly display: Display) {}

  /** `pasted` fills the first field. `edit` opens the text that would otherwise wait to be asked for. */
  begin(form: Form, start: { pasted?: string; edit?: boolean } = {}): void {
    const { display } = this;
    const { fields = [] } = form;
    const key = JSON.stringify([form.id, form.label, fields.map(({ initial }) => initial)]);
    const values = this.unsent.get(key) ?? fields.map(({ initial = '' }) => initial);
    this.unsent.set(key, values);

    const ask = (index: number, then: () => void, otherwise?: () => void): void => {
      const { name, question = name, long, isPath, options, check } = fields[index] as Field;
      const close = (value: string | undefined, accepted: boolean): void => {
        display.dialog = undefined;
        values[index] = value ?? values[index] ?? '';
        try {
          if (accepted) check?.(values[index]);
        } catch (error) {
          display.complain(error);
          ask(index, then, otherwise);
          return;
        }
        (accepted ? then : otherwise)?.();
      };
      if (options) display.dialog = new Menu(question, options, (id) => close(id, id !== undefined));
      else display.askText({ title: question, text: values[index], long, isPath, close });
    };
    const askFrom = (start: number): void => {
      const index = fields.findIndex((field, place) => place >= start && !field.onRequest);
      if (index < 0) confirm();
      else ask(index, () => askFrom(index + 1));
    };
    const again = (test: (field: Field) => unknown): (() => void) | undefined => {
      const index = fields.findIndex(test);
      return index < 0 ? undefined : () => ask(index, confirm, confirm);
    };
    const edit = again(({ long }) => long);
    const send = (): void => {
      display.dialog = undefined;
      display.say('Working...', 'dim');
      form.run(...values).then((words) => {
        this.unsent.delete(key);
        display.say(words, 'good');
      }, display.complain);
    };
    const confirm = (): void => {
      const text = [
        [span(form.label, 'bold')],
        ...(form.caution ? [[span(form.caution)]] : []),
        ...fields.flatMap((field, index) =>
          field.onRequest && !values[index] ? [] : [summary(field, values[index] ?? '')],
        ),
      ];
      const cancel = (): void => {
        display.dialog = undefined;
      };
      const note = again(({ onRequest }) => onRequest === 'note');
      display.dialog = confirmation('Confirm', text, { accept: send, cancel, edit, note });
    };

    if (start.pasted !== undefined) values[0] = start.pasted.replace(/\r\n?/g, '\n');
    if (start.edit && edit)
      ask(
        fields.findIndex(({ long }) => long),
        () => askFrom(0),
      );
    else askFrom(start.pasted === undefined ? 0 : 1);
  }
}
