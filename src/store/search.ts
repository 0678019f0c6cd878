import type { Statement } from 'better-sqlite3';
import { stepText } from '../campaign/model/job.ts';
import type { State, Table } from '../campaign/state.ts';
import type { Database } from './sqlite.ts';
import type { Store } from './store.ts';

/**
 * Each row that can be searched has a sieve: a Bloom filter of the runs of letters in its text. A search reads only the
 * rows whose sieve has every run of the query. SQLite's own trigram index would cost each append far more.
 */
export const SEARCH_SCHEMA = `
  DROP TABLE IF EXISTS sieves;
  CREATE TABLE sieves (name TEXT NOT NULL, id TEXT NOT NULL, bits BLOB NOT NULL, UNIQUE (name, id));
`;

type RowOf<Name extends keyof State> = NonNullable<ReturnType<State[Name]['get']>>;
type Searched = 'claims' | 'proofs' | 'gates' | 'cards' | 'jobs' | 'news';

/** In the order of a search's results. A change here needs a new `TABLES_VERSION`. */
const TEXTS: { [Name in Searched]: (row: RowOf<Name>) => string[] } = {
  claims: ({ id, title, statement, core }) => [id, title, statement, ...Object.values(core)],
  proofs: ({ steps }) => steps.map(stepText),
  gates: ({ id, question, evidence }) => [id, question, ...evidence.map(({ text }) => text)],
  cards: ({ id, citation, text }) => [`${id} ${citation}`, text],
  jobs: ({ label, turns, steps }) => turns.slice(-1).flatMap(({ callId }) => [callId, label, ...steps.map(stepText)]),
  news: ({ text }) => [text],
};
const SEARCHED = Object.keys(TEXTS) as Searched[];

/** Short runs serve short queries. Long ones tell a phrase from the common syllables that it is made of. */
const RUN_LENGTHS = [3, 6];
const MOST_RUNS_ASKED = 16;
/** SQL reads a byte as a character, which works below 128. */
const BITS_IN_BYTE = 7;

function textOf(name: Searched, row: unknown): string {
  return TEXTS[name](row as never).join('\n');
}

/** Gives each run's byte, to be taken modulo a sieve's length, and its bit there. */
function forEachRun(lowerCase: string, visit: (byte: number, bit: number) => void): void {
  for (const length of RUN_LENGTHS) {
    for (let start = 0; start + length <= lowerCase.length; start++) {
      let hash = length;
      for (let at = start; at < start + length; at++) hash = Math.imul(hash ^ lowerCase.charCodeAt(at), 0x9e3779b1);
      hash = (hash ^ (hash >>> 15)) & 0x3fffffff;
      visit(hash >>> 6, 1 << (hash % BITS_IN_BYTE));
    }
  }
}

function sieveOf(text: string): Buffer {
  const bits = Buffer.alloc(64 + (text.length >>> 2));
  forEachRun(text.toLowerCase(), (byte, bit) => {
    (bits[byte % bits.length] as number) |= bit;
  });
  return bits;
}

/** The same tables, whose rows get their sieves as they are put. */
export function withSieves(db: Database, state: State): State {
  // Prepared late, since a campaign of an earlier version has no sieves until its tables are rebuilt.
  let put: Statement | undefined;
  const sieved = (name: Searched, table: Table<{ id: string }>): Table<{ id: string }> => ({
    ...table,
    put(row) {
      // A proof's steps never change, and are not even fetched unless they are asked for.
      const text = name === 'proofs' && table.get(row.id) ? '' : textOf(name, row);
      table.put(row);
      put ??= db.prepare('INSERT INTO sieves VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET bits = excluded.bits');
      if (text) put.run(name, row.id, sieveOf(text));
    },
  });
  return { ...state, ...Object.fromEntries(SEARCHED.map((name) => [name, sieved(name, state[name])])) };
}

/** `place` orders the hits, and stays the same while the campaign grows. */
export type Hit = {
  [Name in Searched]: { name: Name; row: RowOf<Name>; text: string; at: number; place: number };
}[Searched];

/** Every row from a place on whose text holds the query, in either case. Rows are read only as hits are asked for. */
export function* search(store: Store, query: string, from = 0): Generator<Hit> {
  const wanted = query.toLowerCase();
  const tests: string[] = [];
  forEachRun(wanted, (byte, bit) => tests.push(`unicode(substr(bits, ${byte} % length(bits) + 1, 1)) & ${bit}`));
  const rank = `CASE name ${SEARCHED.map((name, index) => `WHEN '${name}' THEN ${index}`).join(' ')} END`;
  const candidates = store.db
    .prepare<[number], { name: Searched; id: string; place: number }>(
      `SELECT name, id, (${rank} << 40) + rowid AS place FROM sieves
       WHERE ${[...tests.reverse().slice(0, MOST_RUNS_ASKED), 'place >= ?'].join(' AND ')} ORDER BY place`,
    )
    .iterate(from);
  for (const { name, id, place } of candidates) {
    const row = store.state[name].get(id);
    const text = row ? textOf(name, row) : '';
    const at = text.toLowerCase().indexOf(wanted);
    if (at >= 0) yield { name, row, text, at, place } as Hit;
  }
}
