import { BadInput } from '../errors.ts';
import { withStore } from '../store/open.ts';
import { hasTerminal } from '../text/terminal.ts';
import type { Option } from './input/dialogs.ts';
import { Screen } from './screen.ts';
import { show } from './show.ts';
import { TICK_MS, Watch } from './watch.ts';

export interface AttachOptions {
  readonly: boolean;
  /** Commands that lead off this screen, for the caller to carry out. */
  exits?: Option[];
  greeting?: string;
}

/** Shows the campaign in `dir` until the person detaches or the terminal goes away. It stops nothing. Gives the exit that they chose, if any. */
export function attach(dir: string, { readonly, exits, greeting }: AttachOptions): Promise<string | undefined> {
  if (!hasTerminal()) throw new BadInput('The screen needs a terminal; `belay status` needs none.');
  return withStore(dir, async (store) => {
    const watch = new Watch(store);
    const screen = new Screen(watch, readonly, exits);
    if (greeting) screen.say(greeting);
    const timer = setInterval(() => screen.tick(), TICK_MS);
    try {
      await show(screen);
      return screen.exitTaken;
    } finally {
      clearInterval(timer);
      watch.remember();
    }
  });
}
