import { realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import type BetterSqlite from 'better-sqlite3';
import { BadInput } from '../errors.ts';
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

/** SQLite takes 512 bytes, once links are followed, and needs eight of them for "-journal". */
const MAX_PATH_BYTES = 504;

/** Its folder must exist. */
export function isTooLongForSqlite(path: string): boolean {
  return Buffer.byteLength(join(realpathSync(dirname(path)), basename(path))) > MAX_PATH_BYTES;
}

export function openDatabase(path: string, options?: BetterSqlite.Options): Database {
  if (isTooLongForSqlite(path))
    throw new BadInput(`The path ${path} is too long for SQLite; use a folder whose whole path has at most 480 bytes.`);
  const Driver: typeof BetterSqlite = require(driverName());
  return new Driver(path, options);
}
