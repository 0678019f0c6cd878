import { createRequire } from 'node:module';
import { join } from 'node:path';
import type BetterSqlite from 'better-sqlite3';
import { packageRoot } from '../paths.ts';

export type Database = BetterSqlite.Database;

const require = createRequire(join(packageRoot, 'package.json'));

/** Version 13 ships its binary, which npm 12 would not build, but it crashes Node 20. */
function driverName(): string {
  const optional = 'better-sqlite3-13';
  try {
    return Number(process.versions.napi) >= 10 && require.resolve(optional) ? optional : 'better-sqlite3';
  } catch {
    return 'better-sqlite3';
  }
}

export function openDatabase(path: string, options?: BetterSqlite.Options): Database {
  const Driver: typeof BetterSqlite = require(driverName());
  return new Driver(path, options);
}
