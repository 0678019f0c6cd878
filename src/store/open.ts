import { openStore, type Store } from './store.ts';

/** Reads a campaign, once its tables are those of this version. */
export async function withStore<Result>(dir: string, use: (store: Store) => Result | Promise<Result>): Promise<Result> {
  const store = openStore(dir);
  try {
    if (store.hasOtherTables()) (await import('./upgrade.ts')).upgradeTables(dir);
    return await use(store);
  } finally {
    store.close();
  }
}
