import { randomUUID } from 'node:crypto';
import {
  copyFileSync,
  createWriteStream,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Pack } from 'tar';
import { auditAside } from '../audit/shared.ts';
import { campaignOf } from '../campaign/state.ts';
import { codeOf } from '../errors.ts';
import { requireWritable } from '../store/disk.ts';
import { DATABASE_FILE, SETTINGS_FILE, spoolPath } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { isTooLongForSqlite, openDatabase } from '../store/sqlite.ts';
import type { Store } from '../store/store.ts';
import { syncFolder } from '../system/files.ts';
import {
  ARCHIVE_FORMAT,
  belongsInArchive,
  CHECKPOINTS_FOLDER,
  FOLDERS,
  hashOfFile,
  MANIFEST,
  type Manifest,
} from './contents.ts';
import { notesOn, unrecordedResults } from './notes.ts';
import { leaveProblems } from './problems.ts';

const KEPT_AUTOMATIC = 6;
const ABANDONED_MS = 86_400_000;
const ALL_PAGES = 0x7fffffff;

export interface CheckpointOptions {
  /** Also saves the replies still streaming, and does not wait for an audit. */
  emergency?: boolean;
  /** Only the newest few of these are kept. */
  automatic?: boolean;
}

/** Copies the regular files at or under `from`, and gives their names in the archive. Links are never followed. */
function gather(from: string, name: string, stage: string): string[] {
  try {
    const stats = lstatSync(from);
    if (stats.isDirectory()) {
      const children = readdirSync(from).filter((child) => !child.startsWith('.'));
      return children.flatMap((child) => gather(join(from, child), `${name}/${child}`, stage));
    }
    if (!stats.isFile() || !belongsInArchive(name)) return [];
    mkdirSync(dirname(join(stage, name)), { recursive: true });
    copyFileSync(from, join(stage, name));
    return [name];
  } catch (error) {
    // The orchestrator may be removing it, which it does only once the log has it.
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

async function copyDatabase(store: Store, path: string): Promise<void> {
  // In one step, since a copy made in several starts again whenever the orchestrator writes.
  await store.db.backup(path, { progress: () => ALL_PAGES });
  const copy = openDatabase(path);
  copy.pragma('synchronous = OFF');
  copy.pragma('journal_mode = DELETE');
  copy.close();
}

function streamsIn(copy: Store): Parameters<typeof unrecordedResults>[1] {
  return copy.state.calls.open().flatMap((call) => {
    const path = `spool/${basename(spoolPath(copy.dir, call.id))}`;
    return existsSync(join(copy.dir, path)) ? [{ call, path, text: readFileSync(join(copy.dir, path), 'utf8') }] : [];
  });
}

function prune(folder: string): void {
  const names = readdirSync(folder).sort();
  const isAbandoned = (name: string): boolean =>
    name.startsWith('.making-') &&
    Date.now() - (lstatSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > ABANDONED_MS;
  const old = names.filter((name) => /^\d{7,}-\w+(-emergency)?-auto\.tar\.gz$/.test(name)).slice(0, -KEPT_AUTOMATIC);
  for (const name of [...old, ...names.filter(isAbandoned)])
    rmSync(join(folder, name), { recursive: true, force: true });
}

/** Copies the campaign into `stage`, and gives the names of the files. */
async function copyCampaign(store: Store, stage: string, emergency: boolean): Promise<string[]> {
  // These go before the database, so that whatever moves from them into the log meanwhile is in one or the other.
  const names = Object.entries({ ...FOLDERS, [SETTINGS_FILE]: SETTINGS_FILE })
    .filter(([name]) => emergency || name !== 'spool')
    .flatMap(([name, place]) => gather(join(store.dir, place), name, stage));
  await copyDatabase(store, join(stage, DATABASE_FILE));
  return [DATABASE_FILE, ...names];
}

/** The manifest comes last, since a large campaign is packed while it is being audited. */
async function pack(dir: string, copy: Store, names: string[], emergency: boolean, file: string): Promise<Manifest> {
  const stage = copy.dir;
  const madeAt = new Date().toISOString();
  const about = { campaign: campaignOf(copy.state).name, lastEvent: copy.head().seq, madeAt, emergency };
  const manifest: Manifest = { format: ARCHIVE_FORMAT, ...about, files: {} };
  const archive = new Pack({ cwd: stage, gzip: { level: 1 }, portable: true });
  const add = async (name: string): Promise<void> => {
    archive.add(name);
    manifest.files[name] = await hashOfFile(join(stage, name));
  };
  const finding = async (): Promise<Record<string, string>> => {
    if (emergency) return { 'UNRECORDED.md': unrecordedResults(copy, streamsIn(copy)) };
    const violations = await auditAside(copy);
    leaveProblems(dir, violations);
    return { 'AUDIT.json': JSON.stringify({ ok: violations.length === 0, violations }, null, 2) };
  };
  const addFiles = async (): Promise<void> => {
    for (const name of names) await add(name);
  };
  const addAll = async (): Promise<void> => {
    const [found] = await Promise.all([finding(), addFiles()]);
    for (const [name, text] of Object.entries({ ...found, ...notesOn(copy, madeAt) })) {
      writeFileSync(join(stage, name), text);
      await add(name);
    }
    writeFileSync(join(stage, MANIFEST), JSON.stringify(manifest, null, 2));
    archive.end(MANIFEST);
  };
  const writing = pipeline(archive, createWriteStream(file, { flush: true }));
  await Promise.all([writing, addAll().catch((error) => archive.destroy(error))]);
  return manifest;
}

/** One self-contained archive under `checkpoints/`. It needs no model, network, lock or orchestrator. Gives its path. */
export function makeCheckpoint(dir: string, { emergency = false, automatic }: CheckpointOptions = {}): Promise<string> {
  return withStore(dir, async (store) => {
    const folder = resolve(dir, CHECKPOINTS_FOLDER);
    const making = join(folder, `.making-${randomUUID()}`);
    requireWritable(dir);
    mkdirSync(making, { recursive: true });
    const stage = isTooLongForSqlite(join(making, DATABASE_FILE)) ? mkdtempSync(join(tmpdir(), 'belay-')) : making;
    try {
      const names = await copyCampaign(store, stage, emergency);
      const packed = join(making, 'archive');
      const manifest = await withStore(stage, (copy) => pack(dir, copy, names, emergency, packed));
      const name = `${String(manifest.lastEvent).padStart(7, '0')}-${manifest.madeAt.replace(/\W/g, '')}`;
      const path = join(folder, `${name}${emergency ? '-emergency' : ''}${automatic ? '-auto' : ''}.tar.gz`);
      renameSync(packed, path);
      syncFolder(folder);
      if (automatic) prune(folder);
      return path;
    } finally {
      for (const path of [stage, making]) rmSync(path, { recursive: true, force: true });
    }
  });
}
