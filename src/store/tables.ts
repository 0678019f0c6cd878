import { type Index, makeState, type State, type Table } from '../campaign/state.ts';
import type { Database } from './sqlite.ts';

/** Raise it when the shape of a row changes. The tables are then rebuilt from the log; the log itself never changes. */
export const TABLES_VERSION = 10;

export const TABLES_SCHEMA = `
  CREATE TABLE rows (
    position INTEGER PRIMARY KEY, name TEXT NOT NULL, id TEXT NOT NULL, scope TEXT, open INTEGER NOT NULL, body TEXT NOT NULL
  );
  CREATE UNIQUE INDEX rows_by_id ON rows (name, id);
  CREATE INDEX rows_in_order ON rows (name);
  CREATE INDEX rows_by_scope ON rows (name, scope) WHERE scope IS NOT NULL;
  CREATE INDEX open_rows ON rows (name) WHERE open;
`;

export function sqliteState(db: Database): State {
  const select = (index: string, rest: string): ((...values: unknown[]) => string[]) => {
    const statement = db
      .prepare<unknown[], string>(`SELECT body FROM rows INDEXED BY ${index} WHERE name = ? ${rest}`)
      .pluck();
    return (...values) => statement.all(...values);
  };
  const byId = select('rows_by_id', 'AND id = ?');
  const all = select('rows_in_order', 'ORDER BY position');
  const last = select('rows_in_order', 'ORDER BY position DESC LIMIT ?');
  const byScope = select('rows_by_scope', 'AND scope = ? ORDER BY position');
  const open = select('open_rows', 'AND open ORDER BY position');
  const put = db.prepare(`
    INSERT INTO rows (name, id, scope, open, body) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (name, id) DO UPDATE SET open = excluded.open, body = excluded.body`);

  return makeState(<Row extends { id: string }>(name: string, index: Index<Row>): Table<Row> => {
    const { bulk = [] } = index;
    const bulkName = (field: string): string => `${name}.${field}`;
    const withBulk = (row: Row): Row => {
      for (const field of bulk) {
        let value: unknown;
        const get = (): unknown => (value ??= JSON.parse(byId(bulkName(field), row.id)[0] ?? 'null'));
        Object.defineProperty(row, field, { get, enumerable: true });
      }
      return row;
    };
    const parsed = (bodies: string[]): Row[] => bodies.map((body) => withBulk(JSON.parse(body)));
    // The campaign's row holds the whole ladder, and a report asks for it at every rung.
    let latest: { body?: string; row?: Row } = {};
    return {
      get(id) {
        const bodies = byId(name, id);
        if (bodies[0] !== latest.body || bulk.length > 0) latest = { body: bodies[0], row: parsed(bodies)[0] };
        return latest.row;
      },
      put(row) {
        if (bulk.length > 0 && byId(name, row.id).length === 0) {
          for (const field of bulk) put.run(bulkName(field), row.id, null, 0, JSON.stringify(row[field]));
        }
        const body = JSON.stringify({ ...row, ...Object.fromEntries(bulk.map((field) => [field, undefined])) });
        put.run(name, row.id, index.scope?.(row) ?? null, Number(index.isOpen?.(row) ?? false), body);
      },
      all: () => parsed(all(name)),
      of: (scope) => parsed(byScope(name, scope)),
      open: () => parsed(open(name)),
      last: (count) => parsed(last(name, count)).reverse(),
    };
  });
}
