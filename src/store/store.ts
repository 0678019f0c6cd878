import { join } from 'node:path';
import type { Statement } from 'better-sqlite3';
import type { Event, LoggedEvent } from '../campaign/events.ts';
import type { State } from '../campaign/state.ts';
import { BadInput, codeOf, messageOf } from '../errors.ts';
import { sha256 } from '../text/hash.ts';
import { EventParser } from './event-parser.ts';
import { DATABASE_FILE, isCampaign, isSeries } from './layout.ts';
import { type Database, openDatabase } from './sqlite.ts';
import { sqliteState, TABLES_VERSION } from './tables.ts';

export const FORMAT_VERSION = 2;
/** "Bely", in the header of the file. */
export const APPLICATION_ID = 0x42656c79;

/** An event as it is stored. `hash` covers the one before it, so that no part of history can change unnoticed. */
export interface EventRow {
  seq: number;
  at: string;
  body: Buffer;
  hash: string;
}

export function chainHash(
  previous: string,
  { seq, at, body }: Pick<EventRow, 'seq' | 'at'> & { body: Buffer | string },
): string {
  return sha256(`${previous}\n${seq}\n${at}\n`, body);
}

/** A campaign, for reading. Any number of these may be open beside the one writer. */
export class Store {
  private readonly statements = new Map<string, Statement>();

  constructor(
    readonly dir: string,
    readonly db: Database,
    readonly state: State = sqliteState(db),
  ) {}

  prepared<Values extends unknown[], Row = unknown>(sql: string): Statement<Values, Row> {
    if (!this.statements.has(sql)) this.statements.set(sql, this.db.prepare(sql));
    return this.statements.get(sql) as Statement<Values, Row>;
  }

  /** The last event. It changes exactly when the campaign does. */
  head(): { seq: number; hash: string } {
    const last = this.prepared<[], EventRow>('SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1').get();
    return last ?? { seq: 0, hash: '' };
  }

  hashAt(seq: number): string | undefined {
    return this.prepared<[number], string>('SELECT hash FROM events WHERE seq = ?').pluck().get(seq);
  }

  /** Read in pages, so that memory stays flat and the caller may use the database meanwhile. */
  *rows(afterSeq = 0): Generator<EventRow> {
    const page = this.prepared<[number], EventRow>(
      'SELECT seq, at, CAST(body AS BLOB) AS body, hash FROM events WHERE seq > ? ORDER BY seq LIMIT 64',
    );
    for (let rows = page.all(afterSeq); rows.length > 0; rows = page.all(rows.at(-1)?.seq ?? 0)) yield* rows;
  }

  *events(afterSeq = 0): Generator<LoggedEvent> {
    const parser = new EventParser();
    for (const { seq, at, body } of this.rows(afterSeq)) yield { seq, at, event: parser.parse(body) };
  }

  /** For a call's prompt and reply, by its `startSeq` and `endSeq`. */
  eventAt<Type extends Event['type']>(seq: number | undefined, type: Type): Extract<Event, { type: Type }> | undefined {
    const body = this.prepared<[number], string>('SELECT body FROM events WHERE seq = ?')
      .pluck()
      .get(seq ?? 0);
    const event = body === undefined ? undefined : JSON.parse(body);
    return event?.type === type ? event : undefined;
  }

  /** Bookkeeping that is no part of history, such as how far the files have been written. */
  meta(key: string): string | undefined {
    return this.prepared<[string], string>('SELECT value FROM meta WHERE key = ?').pluck().get(key);
  }

  sizeBytes(): number {
    const [pages = 0, size = 0] = ['page_count', 'page_size'].map(
      (name) => this.db.pragma(name, { simple: true }) as number,
    );
    return pages * size;
  }

  /** Whether its tables were made by a version of Belay whose rows have another shape. */
  hasOtherTables(): boolean {
    return this.meta('tables') !== String(TABLES_VERSION);
  }

  /** Several reads that see one moment. */
  snapshot<Result>(read: (state: State) => Result): Result {
    return this.db.transaction(() => read(this.state))();
  }

  close(): void {
    this.db.close();
  }
}

export function notACampaign(dir: string): BadInput {
  return new BadInput(`${dir} is not a campaign (it has no ${DATABASE_FILE}); make one with \`belay new\`.`);
}

/** The file may be sound, but SQLite cannot use it where it lies. */
export class Unopenable extends BadInput {}

/** Opens the file for reading only, and refuses one that this version must not touch. */
export function openChecked(dir: string): Database {
  if (isSeries(dir) && !isCampaign(dir))
    throw new BadInput(
      `${dir} holds many campaigns, and this is for one; name its folder, which \`belay status\` lists.`,
    );
  if (!isCampaign(dir)) throw notACampaign(dir);
  const path = join(dir, DATABASE_FILE);
  let db: Database | undefined;
  try {
    db = openDatabase(path, { fileMustExist: true, timeout: 30_000 });
    // Not opened read-only, since SQLite must be free to roll back what a crashed writer left.
    db.pragma('query_only = ON');
    if (db.pragma('application_id', { simple: true }) !== APPLICATION_ID)
      throw new BadInput(`${path} is not a Belay campaign; check the path.`);
    const version = db.pragma('user_version', { simple: true }) as number;
    if (version > FORMAT_VERSION) {
      throw new BadInput(
        `${path} has format ${version}, and this Belay reads up to ${FORMAT_VERSION}; upgrade Belay to open it.`,
      );
    }
    return db;
  } catch (error) {
    db?.close();
    if (!codeOf(error)?.startsWith('SQLITE_')) throw error;
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? ''))
      throw new BadInput(`${path} cannot be opened (${messageOf(error)}); \`belay restore\` brings back a checkpoint.`);
    throw new Unopenable(`${path} cannot be opened (${messageOf(error)}); check its permissions and its disk.`);
  }
}

export function openStore(dir: string): Store {
  return new Store(dir, openChecked(dir));
}
