import type { News } from '../campaign/model/campaign.ts';
import { BadInput, messageOf, Waiting } from '../errors.ts';
import { explained } from '../store/disk.ts';
import { oneLine } from '../text/format.ts';
import { plain, plainJson } from '../text/terminal.ts';

export const EXIT = { done: 0, no: 1, badInput: 2, waiting: 3 } as const;

export interface JsonOption {
  json?: boolean;
}

/** The command's result: one JSON value with `--json`, and otherwise text that cannot steer the terminal. */
export function print({ json }: JsonOption, value: unknown, text: () => string): void {
  process.stdout.write(`${json ? plainJson(value) : plain(text()).trimEnd()}\n`);
}

export function progress(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

export function showNews({ at, text, alert }: News): void {
  progress(`${new Date(at).toTimeString().slice(0, 8)}  ${oneLine(text, 400)}`);
  if (alert && process.stderr.isTTY) process.stderr.write('\x07');
}

export async function reportingErrors(work: () => Promise<unknown>): Promise<void> {
  // A closed pipe or a lost terminal must not end a run that is spending money.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    await work();
  } catch (thrown) {
    const error = explained(thrown);
    const isExpected = error instanceof BadInput || error instanceof Waiting;
    progress(`belay: ${isExpected || !process.env.BELAY_DEBUG ? messageOf(error) : (error as Error).stack}`);
    process.exitCode = error instanceof BadInput ? EXIT.badInput : error instanceof Waiting ? EXIT.waiting : EXIT.no;
    if (!(error instanceof BadInput) && process.argv.includes('--json'))
      print({ json: true }, { error: messageOf(error) }, String);
  }
}
