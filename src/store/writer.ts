import { join } from 'node:path';
import { objectionTo } from '../campaign/admission.ts';
import { apply, replay } from '../campaign/apply/index.ts';
import type { Event } from '../campaign/events.ts';
import { memoryState } from '../campaign/memory-state.ts';
import { LANES_SCHEMA, Lanes } from './lanes.ts';
import { DATABASE_FILE, isOnNetwork } from './layout.ts';
import { ReadOnce } from './read-once.ts';
import { SEARCH_SCHEMA, withSieves } from './search.ts';
import { type Database, openDatabase } from './sqlite.ts';
import { APPLICATION_ID, chainHash, FORMAT_VERSION, openChecked, Store } from './store.ts';
import { sqliteState, TABLES_SCHEMA, TABLES_VERSION } from './tables.ts';

const SCHEMA = `
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};
  CREATE TABLE events (seq INTEGER PRIMARY KEY, at TEXT NOT NULL, hash TEXT NOT NULL, body TEXT NOT NULL);
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  ${TABLES_SCHEMA}
  ${LANES_SCHEMA}
  ${SEARCH_SCHEMA}
  INSERT INTO meta VALUES ('tables', '${TABLES_VERSION}');
`;

export type Clock = () => number;

/** A campaign, for the one process that holds its lock. */
export class Writer extends Store {
  /** The last event that this writer knows of. If the log has gone past it, there is a second writer. */
  private known = this.head();
  private readonly lanes = new Lanes(this);
  private readonly readOnce: ReadOnce;
  private readonly inTransaction: (write: () => unknown) => unknown;

  constructor(
    dir: string,
    db: Database,
    readonly clock: Clock,
  ) {
    const rows = new ReadOnce(withSieves(db, sqliteState(db)));
    super(dir, db, rows.state);
    this.readOnce = rows;
    const atomically = db.transaction((write: () => unknown) => write()).immediate;
    this.inTransaction = (write) => rows.during(() => atomically(write));
  }

  /** The log's own time, which never runs backwards when the machine's clock is set. */
  now(): string {
    const last = this.prepared<[], string>('SELECT at FROM events ORDER BY seq DESC LIMIT 1').pluck().get() ?? '';
    const now = new Date(this.clock()).toISOString();
    return [now, last].sort()[1] as string;
  }

  /** All of it is stored, or none. Transactions may nest. */
  transaction<Result>(write: () => Result): Result {
    const before = this.known;
    try {
      return this.inTransaction(write) as Result;
    } catch (error) {
      this.known = before;
      throw error;
    }
  }

  /** Checks each event against the rules, logs it and applies it to the tables, all in one transaction. */
  append(...events: Event[]): void {
    if (events.length === 0) return;
    this.transaction(() => {
      if (this.head().hash !== this.known.hash) throw new Error('Another process has written to this campaign.');
      const insert = this.prepared('INSERT INTO events (seq, at, hash, body) VALUES (@seq, @at, @hash, @body)');
      for (const event of events) {
        const objection = objectionTo(this.state, event);
        if (objection) throw new Error(`Refused to record: ${objection.message}`);
        const row = { seq: this.known.seq + 1, at: this.now(), body: JSON.stringify(event) };
        this.known = { seq: row.seq, hash: chainHash(this.known.hash, row) };
        insert.run({ ...row, hash: this.known.hash });
        const logged = { seq: row.seq, at: row.at, event };
        apply(this.state, logged);
        this.lanes.note(this.state, logged);
      }
      this.setMeta('head', this.known.hash);
      // Only now, so that a campaign which was merely looked at still opens with the version that made it.
      if (this.db.pragma('user_version', { simple: true }) !== FORMAT_VERSION)
        this.db.pragma(`user_version = ${FORMAT_VERSION}`);
    });
  }

  setMeta(key: string, value: string): void {
    this.prepared('INSERT OR REPLACE INTO meta VALUES (?, ?)').run(key, value);
  }

  rebuildTables(): void {
    this.transaction(() => {
      this.db.exec(`DELETE FROM rows; ${LANES_SCHEMA} ${SEARCH_SCHEMA}`);
      this.readOnce.forget();
      // The campaign's row holds the whole ladder and changes at most events, so it is stored once, at the end.
      const state = { ...this.state, campaign: memoryState().campaign };
      for (const logged of this.events()) {
        replay(state, logged);
        this.lanes.note(state, logged);
      }
      for (const row of state.campaign.all()) this.state.campaign.put(row);
      this.setMeta('tables', String(TABLES_VERSION));
    });
  }
}

function makeDurable(dir: string, db: Database): Database {
  db.pragma('query_only = OFF');
  db.pragma(`journal_mode = ${isOnNetwork(dir) ? 'DELETE' : 'WAL'}`);
  db.pragma('synchronous = FULL');
  return db;
}

/** The caller holds the campaign's lock. */
export function openWriter(dir: string, clock: Clock = Date.now): Writer {
  const writer = new Writer(dir, makeDurable(dir, openChecked(dir)), clock);
  if (writer.hasOtherTables()) writer.rebuildTables();
  return writer;
}

/** A new, empty log in a folder that nobody else knows of yet. */
export function createWriter(dir: string, clock: Clock = Date.now): Writer {
  const db = makeDurable(dir, openDatabase(join(dir, DATABASE_FILE)));
  db.transaction(() => db.exec(SCHEMA))();
  return new Writer(dir, db, clock);
}
