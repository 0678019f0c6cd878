import { BadInput } from '../errors.ts';
import { hasTerminal } from '../text/terminal.ts';
import { Display } from './display.ts';
import type { Layer } from './draw/frame.ts';
import { List, type Option } from './input/dialogs.ts';
import type { Scope } from './input/keys.ts';
import { show } from './show.ts';

export type { Option };

/** A dialog with nothing behind it. */
class Question extends Display {
  protected body(): Layer[] {
    return [];
  }
  protected scopes(): Scope[] {
    return [];
  }
  protected act(): void {}
  protected pasted(): void {}
  protected override dialogRoom(rows: number): number {
    return rows;
  }
}

type Answered = (answer: string | undefined) => void;

async function ask(open: (question: Question, done: Answered) => void): Promise<string | undefined> {
  if (!hasTerminal()) throw new BadInput('There is no terminal to ask in; `belay --help` lists the commands.');
  const question = new Question();
  let answer: string | undefined;
  open(question, (given) => {
    answer = given;
    question.terminal?.exit();
  });
  await show(question);
  return answer;
}

/** The id of the chosen option, or undefined when the person backs out. */
export function chooseOnScreen(title: string, options: Option[]): Promise<string | undefined> {
  return ask((question, done) => {
    question.dialog = new List(title, options, done);
  });
}

/** The path that the person typed, or undefined when they back out or type nothing. */
export function askForPath(question: string, text?: string, problem?: string): Promise<string | undefined> {
  return ask((display, done) => {
    if (problem) display.say(problem, 'bad');
    display.askText({
      title: 'Belay',
      question,
      text,
      isPath: true,
      close: (typed, accepted) => done((accepted && typed.trim()) || undefined),
    });
  });
}
