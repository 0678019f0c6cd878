import { parseRecord } from '../../record/jsonl.ts';
import type { RunRecord } from '../../record/types.ts';
import { readText } from '../../system/files.ts';

/** A JavaScript string holds about twice this. */
const MAX_RECORD_BYTES = 250_000_000;

export function recordAt(path: string): RunRecord {
  return parseRecord(readText(path, MAX_RECORD_BYTES));
}
