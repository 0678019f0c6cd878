import { BadInput } from '../errors.ts';
import { withStore } from '../store/open.ts';
import { hasTerminal } from '../text/terminal.ts';
import { Screen } from './screen.ts';
import { show } from './show.ts';
import { TICK_MS, Watch } from './watch.ts';

export interface AttachOptions {
  readonly: boolean;
}

/** Shows the campaign in `dir` until the person detaches or the terminal goes away. It stops nothing. */
export function attach(dir: string, { readonly }: AttachOptions): Promise<void> {
  if (!hasTerminal()) throw new BadInput('The screen needs a terminal; `belay status` needs none.');
  return withStore(dir, async (store) => {
    const watch = new Watch(store);
    const screen = new Screen(watch, readonly);
    const timer = setInterval(() => screen.tick(), TICK_MS);
    try {
      await show(screen);
    } finally {
      clearInterval(timer);
      watch.remember();
    }
  });
}
