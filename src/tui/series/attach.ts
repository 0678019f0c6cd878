import { SeriesTable } from '../../series/table.ts';
import { livenessOf } from '../../store/lock.ts';
import { withPurse } from '../../store/purse.ts';
import { type AttachOptions, attach } from '../attach.ts';
import { show } from '../show.ts';
import { TableScreen } from './table-screen.ts';

const READ_EVERY_MS = 1000;

/** Shows the table of a series, and each member that the person opens from it, until they detach. It stops nothing. */
export function attachSeries(dir: string, options: AttachOptions): Promise<void> {
  return withPurse(dir, async (purse) => {
    const table = new SeriesTable(purse);
    const screen = new TableScreen(await table.read(), livenessOf(dir).state);
    const refresh = (): Promise<void> =>
      table.read().then((status) => screen.update(status, livenessOf(dir).state), screen.complain);
    for (;;) {
      const timer = setInterval(refresh, READ_EVERY_MS);
      screen.chosen = undefined;
      await show(screen).finally(() => clearInterval(timer));
      if (!screen.chosen) return;
      await attach(screen.chosen, options).catch(screen.complain);
      await refresh();
    }
  });
}
