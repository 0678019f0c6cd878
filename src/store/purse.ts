import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { roundUsd } from '../campaign/work/budget.ts';
import { BadInput, codeOf, messageOf } from '../errors.ts';
import { isCampaign, isSeries, SERIES_FILE } from './layout.ts';
import { type Liveness, livenessOf } from './lock.ts';
import { type Database, openDatabase } from './sqlite.ts';

const FORMAT_VERSION = 1;

const SCHEMA = `
  CREATE TABLE terms (
    kind TEXT NOT NULL, capUsd REAL NOT NULL, settingsCapUsd REAL NOT NULL, paused INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE members (
    position INTEGER PRIMARY KEY, folder TEXT NOT NULL UNIQUE, id TEXT NOT NULL,
    spentUsd REAL NOT NULL, reservedUsd REAL NOT NULL, lostUsd REAL NOT NULL DEFAULT 0
  );
  CREATE TABLE calls (folder TEXT, provider TEXT, count INTEGER NOT NULL, PRIMARY KEY (provider, folder)) WITHOUT ROWID;
  PRAGMA user_version = ${FORMAT_VERSION};
`;

export type SeriesKind = 'sweep' | 'eval' | 'compare';

export interface Terms {
  kind: SeriesKind;
  capUsd: number;
  paused: boolean;
}

export interface Holding {
  spentUsd: number;
  reservedUsd: number;
}

export interface Entry {
  folder: string;
  /** What the person calls it. */
  id: string;
}

/**
 * The money of a series: its cap, and what each member holds of it. A member writes here before it writes to its own
 * log, so after any crash the purse counts too much rather than too little. Any number of processes may share it.
 */
export class Purse {
  constructor(
    readonly dir: string,
    private readonly db: Database,
  ) {}

  terms(): Terms {
    const row = this.db.prepare('SELECT kind, capUsd, paused FROM terms').get() as Terms;
    return { ...row, paused: Boolean(row.paused) };
  }

  setCap(capUsd: number): void {
    this.db.prepare('UPDATE terms SET capUsd = ?').run(capUsd);
  }

  /** A cap that the person set with `belay budget` stands until the settings name another. */
  followSettings(capUsd: number): void {
    this.db
      .prepare('UPDATE terms SET capUsd = @capUsd, settingsCapUsd = @capUsd WHERE settingsCapUsd != @capUsd')
      .run({ capUsd });
  }

  setPaused(paused: boolean): void {
    this.db.prepare('UPDATE terms SET paused = ?').run(Number(paused));
  }

  entries(): Entry[] {
    return this.db.prepare<[], Entry>('SELECT folder, id FROM members ORDER BY position').all();
  }

  dirs(): string[] {
    return this.entries().map(({ folder }) => join(this.dir, folder));
  }

  has(folder: string): boolean {
    return this.db.prepare('SELECT 1 FROM members WHERE folder = ?').get(folder) !== undefined;
  }

  /** A member that is here already keeps its place and its holding. */
  enter(members: (Entry & Holding)[]): void {
    const insert = this.db.prepare(
      'INSERT OR IGNORE INTO members (folder, id, spentUsd, reservedUsd) VALUES (@folder, @id, @spentUsd, @reservedUsd)',
    );
    this.atomically(() => {
      for (const member of members) insert.run(member);
    });
  }

  total(): Holding {
    const { spentUsd, reservedUsd } = this.db
      .prepare('SELECT total(spentUsd + lostUsd) AS spentUsd, total(reservedUsd) AS reservedUsd FROM members')
      .get() as Holding;
    return { spentUsd: roundUsd(spentUsd), reservedUsd: roundUsd(reservedUsd) };
  }

  /** What is neither spent nor reserved. */
  leftUsd(): number {
    const { spentUsd, reservedUsd } = this.total();
    return roundUsd(this.terms().capUsd - spentUsd - reservedUsd);
  }

  /** The folders of the members that hold a reservation. */
  reserving(): string[] {
    return this.db.prepare<[], string>('SELECT folder FROM members WHERE reservedUsd > 0').pluck().all();
  }

  /** A log that shows less than it once did was restored or made anew. What it has forgotten stays spent. */
  hold(folder: string, { spentUsd, reservedUsd }: Holding): void {
    this.db
      .prepare(
        `UPDATE members SET spentUsd = @spentUsd, reservedUsd = @reservedUsd,
           lostUsd = lostUsd + iif(@spentUsd < spentUsd, spentUsd + reservedUsd - @spentUsd, 0)
         WHERE folder = @folder AND (spentUsd != @spentUsd OR reservedUsd != @reservedUsd)`,
      )
      .run({ folder, spentUsd, reservedUsd });
  }

  /** For one who only reads the member's log, in case the purse is an older copy. It never lowers what is counted. */
  catchUp(folder: string, { spentUsd, reservedUsd }: Holding): void {
    this.db
      .prepare(
        'UPDATE members SET spentUsd = @spentUsd, reservedUsd = @reservedUsd WHERE folder = @folder AND spentUsd < @spentUsd',
      )
      .run({ folder, spentUsd, reservedUsd });
  }

  /** Adds a reservation to what the member holds, if that leaves `thenUsd` over. Says whether it did. */
  reserve(folder: string, holding: Holding, reserveUsd: number, thenUsd: number): boolean {
    return this.atomically(() => {
      this.hold(folder, holding);
      if (roundUsd(reserveUsd + thenUsd) > this.leftUsd()) return false;
      this.hold(folder, { ...holding, reservedUsd: roundUsd(holding.reservedUsd + reserveUsd) });
      return true;
    });
  }

  /** For a provider that has no price: all members' calls together, if this one makes `count`. They are noted if they do not pass `most`. */
  countCalls(folder: string, provider: string, count: number, most: number): number {
    return this.atomically(() => {
      const ofOthers = this.db.prepare('SELECT total(count) FROM calls WHERE provider = ? AND folder != ?').pluck();
      const inAll = count + (ofOthers.get(provider, folder) as number);
      if (inAll <= most) this.db.prepare('INSERT OR REPLACE INTO calls VALUES (?, ?, ?)').run(folder, provider, count);
      return inAll;
    });
  }

  close(): void {
    this.db.close();
  }

  private atomically<Result>(write: () => Result): Result {
    return this.db.transaction(write).immediate();
  }
}

/** With `first`, a folder that has no purse gets one on those terms. */
export function openPurse(dir: string, first?: Omit<Terms, 'paused'>): Purse {
  const path = join(dir, SERIES_FILE);
  let db: Database | undefined;
  try {
    db = openDatabase(path, { fileMustExist: !first, timeout: 30_000 });
    // With SQLite's usual journal, which works on a network, and refuses to write once the file has been moved or deleted.
    db.pragma('synchronous = FULL');
    if (first) begin(db, first);
    const version = db.pragma('user_version', { simple: true });
    if (version !== FORMAT_VERSION)
      throw new BadInput(
        `${path} has format ${version}, and this Belay reads ${FORMAT_VERSION}; upgrade Belay, or run the command that made it again.`,
      );
    return new Purse(resolve(dir), db);
  } catch (error) {
    db?.close();
    if (!codeOf(error)?.startsWith('SQLITE_')) throw error;
    const remedy = /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')
      ? 'remove it and run the command that made it again, which counts the spending anew'
      : 'check its permissions and its disk';
    throw new BadInput(`${path} cannot be opened (${messageOf(error)}); ${remedy}.`);
  }
}

function begin(db: Database, terms: Omit<Terms, 'paused'>): void {
  db.transaction(() => {
    if (db.pragma('user_version', { simple: true }) !== 0) return;
    db.exec(SCHEMA);
    db.prepare('INSERT INTO terms (kind, capUsd, settingsCapUsd) VALUES (@kind, @capUsd, @capUsd)').run(terms);
  }).immediate();
}

export async function withPurse<Result>(dir: string, use: (purse: Purse) => Result | Promise<Result>): Promise<Result> {
  const purse = openPurse(dir);
  try {
    return await use(purse);
  } finally {
    purse.close();
  }
}

/** The purse that a campaign spends from, if it is a member of a series. The caller closes it. */
export function purseAround(dir: string): { purse: Purse; folder: string } | undefined {
  const place = realpathSync(dir);
  if (!isSeries(dirname(place))) return undefined;
  const [purse, folder] = [openPurse(dirname(place)), basename(place)];
  return purse.has(folder) ? { purse, folder } : void purse.close();
}

/** A member that its running series has put down is looked after all the same, and must not be shown as stopped. */
export function livenessWithSeries(dir: string): Liveness['state'] {
  const own = livenessOf(dir).state;
  const membership = own === 'stopped' && existsSync(dir) ? purseAround(dir) : undefined;
  membership?.purse.close();
  return membership ? livenessOf(membership.purse.dir).state : own;
}

/** The members of a series, or the one campaign in a folder, or none. */
export async function campaignsIn(dir: string): Promise<string[]> {
  return (isSeries(dir) ? await withPurse(dir, (purse) => purse.dirs()) : [dir]).filter(isCampaign);
}
