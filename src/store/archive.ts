import { stepsOfRound } from '../campaign/teams/steps.ts';
import { currentRound } from '../campaign/teams/turns.ts';
import type { Writer } from './writer.ts';

const MAX_QUERY_WORDS = 32;

/** The index is a temporary table: it is no part of the campaign, and each orchestrator builds it afresh from the steps. */
const SCHEMA = `
  CREATE VIRTUAL TABLE IF NOT EXISTS temp.archive
  USING fts5(id UNINDEXED, round UNINDEXED, statement, argument, tokenize = 'porter unicode61')`;

/** Adds the rounds that have ended since the last search. A round goes in whole, and never changes afterwards. */
function bringUpToDate({ db, state }: Writer): void {
  db.exec(SCHEMA);
  const last = db.prepare<[], number>('SELECT round FROM temp.archive ORDER BY rowid DESC LIMIT 1').pluck().get() ?? 0;
  const insert = db.prepare('INSERT INTO temp.archive VALUES (?, ?, ?, ?)');
  const current = currentRound(state);
  db.transaction(() => {
    for (let round = last + 1; round < current; round++) {
      for (const { id, statement, argument } of stepsOfRound(state, round)) insert.run(id, round, statement, argument);
    }
  })();
}

/** The ids of the steps that best match any of the words. Each word is quoted, so nothing in a query is search syntax. */
export function searchArchive(writer: Writer, query: string, limit: number): string[] {
  const words = [...new Set(query.match(/[\p{L}\p{N}]+/gu))].slice(0, MAX_QUERY_WORDS);
  if (words.length === 0) return [];
  bringUpToDate(writer);
  return writer.db
    .prepare<[string, number], string>(
      'SELECT id FROM temp.archive WHERE archive MATCH ? ORDER BY bm25(archive, 0, 0, 3, 1), rowid DESC LIMIT ?',
    )
    .pluck()
    .all(words.map((word) => `"${word}"`).join(' OR '), limit);
}
