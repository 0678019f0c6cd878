import { chmodSync, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasRoom, isWritable } from './disk.ts';
import { DATABASE_FILE } from './layout.ts';
import { openChecked, openStore, Store, Unopenable } from './store.ts';

type Use<Result> = (store: Store) => Result | Promise<Result>;

async function using<Result>(store: Store, use: Use<Result>): Promise<Result> {
  try {
    return await use(store);
  } finally {
    store.close();
  }
}

/** Even to read, SQLite may need to write beside the file, and tables of another version must be rebuilt. */
async function withPrivateCopy<Result>(dir: string, use: Use<Result>): Promise<Result> {
  const copy = mkdtempSync(join(tmpdir(), 'belay-copy-'));
  try {
    for (const name of ['', '-wal', '-journal'].map((ending) => DATABASE_FILE + ending)) {
      if (!existsSync(join(dir, name))) continue;
      copyFileSync(join(dir, name), join(copy, name));
      chmodSync(join(copy, name), 0o600);
    }
    (await import('./upgrade.ts')).upgradeTables(copy);
    return await using(new Store(dir, openChecked(copy)), use);
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

/** Reads a campaign, once its tables are those of this version. It may lie on a disk that is read-only or full. */
export async function withStore<Result>(dir: string, use: Use<Result>): Promise<Result> {
  const isStuck = (): boolean => !isWritable(dir) || !hasRoom(dir);
  let store: Store;
  try {
    store = openStore(dir);
  } catch (error) {
    if (error instanceof Unopenable && isStuck()) return withPrivateCopy(dir, use);
    throw error;
  }
  return using(store, async () => {
    if (!store.hasOtherTables()) return use(store);
    if (isStuck()) return withPrivateCopy(dir, use);
    (await import('./upgrade.ts')).upgradeTables(dir);
    return use(store);
  });
}
