import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { extract } from 'tar';
import { scratch } from '../support/scratch.ts';

export const fixture = (...names) => join(fileURLToPath(new URL('../fixtures', import.meta.url)), ...names);
export const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

export const CAMPAIGNS = readdirSync(fixture('format-1-campaigns')).flatMap(
  (name) => /(.*)\.tar\.gz$/.exec(name)?.[1] ?? [],
);

/** Unpacks an archive of the fixtures. `released` is what the released program said of its content. */
export function unpacked(...names) {
  const folder = scratch();
  extract({ file: fixture(...names), cwd: folder, sync: true, preserveOwner: false });
  return { folder, dir: join(folder, 'campaign'), released: readJson(join(folder, 'released.json')) };
}

export const storedCampaign = (name) => unpacked('format-1-campaigns', `${name}.tar.gz`);

/** The log as it lies on disk, with no upgrade. */
export function rowsIn(dir) {
  const db = new Database(join(dir, 'campaign.db'));
  try {
    return db.prepare('SELECT seq, at, hash, body FROM events ORDER BY seq').all();
  } finally {
    db.close();
  }
}

export const eventsIn = (rows) => rows.map(({ body }) => JSON.parse(body));

/** The stored settings name a provider that is not there. */
export function replaceProvider(dir, lines) {
  const path = join(dir, 'belay.toml');
  writeFileSync(path, readFileSync(path, 'utf8').replace(/kind = "openai"\nbase_url = .*/, lines));
}

/** The calls, begun after the first `count` events, for work that had its answer by then. */
export function boughtAgain(events, count) {
  const [before, after] = [events.slice(0, count), events.slice(count)];
  const answered = before.filter(({ type, reading }) => type === 'call_finished' && reading.next === 'done');
  const starts = (list) => list.filter(({ type }) => type === 'call_started');
  const finished = starts(before).filter(({ id }) => answered.some((call) => call.id === id));
  return starts(after)
    .filter(({ jobKey, identity }) => finished.some((call) => call.jobKey === jobKey || call.identity === identity))
    .map(({ identity }) => identity);
}
