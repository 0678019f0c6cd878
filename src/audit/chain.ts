import type { Violation } from '../record/types.ts';
import type { EventRow } from '../store/store.ts';
import { chainHash } from '../store/store.ts';

export const CUT_OFF = 'The log does not end where its writer last left it: events were cut off or rewritten.';

/** What is wrong with a row as the successor of another. */
export function brokenLink(previous: Pick<EventRow, 'seq' | 'at' | 'hash'>, row: EventRow): Violation | undefined {
  const message =
    (row.seq !== previous.seq + 1 && `The log jumps from event ${previous.seq} to event ${row.seq}.`) ||
    (row.hash !== chainHash(previous.hash, row) && `Event ${row.seq} does not match its hash: it was changed.`) ||
    (row.at < previous.at && `Event ${row.seq} is dated before the one that it follows.`);
  return message ? { rule: 'history', ids: [`event ${row.seq}`], message } : undefined;
}
