import { writeSync } from 'node:fs';
import { HAS_IMPORTS } from '../campaign/imports/model.ts';
import { hasStaleBadge } from '../orchestrator/lean-folder.ts';
import { openStore } from '../store/store.ts';
import { plainJson } from '../text/terminal.ts';
import { liveStatus } from './live-status.ts';

/** Up to here one write fits in any pipe, and setting up `process.stdout` can be skipped. */
const PIPE_BYTES = 4096;

/**
 * People run `status --json` from their tmux status line, so it is a small bundle of its own.
 * It says whether it printed; anything out of the ordinary is left to the whole program, which can explain it.
 */
export function printQuickly(dir: string): boolean {
  try {
    const store = openStore(dir);
    const status =
      !store.hasOtherTables() && !hasStaleBadge(store) && !store.state.done.get(HAS_IMPORTS) && liveStatus(store);
    store.close();
    if (!status) return false;
    const text = `${plainJson(status)}\n`;
    if (Buffer.byteLength(text) <= PIPE_BYTES) writeSync(1, text);
    else process.stdout.on('error', () => {}).write(text);
    return true;
  } catch {
    return false;
  }
}
