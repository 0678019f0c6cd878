import {
  appendFileSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Writer } from '../store/writer.ts';
import { writeAtomically } from '../system/files.ts';
import { sha256 } from '../text/hash.ts';

/** Every key of `meta` that says what is on disk begins with this. */
export const FILES_META = 'files/';

/** By path in the campaign's folder. `undefined` removes the file. */
export type Contents = Map<string, string | Uint8Array | undefined>;

export const SESSION_LOG = 'SESSION-LOG.md';
const TAIL_BYTES = 32_768;

function hashOnDisk(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats && (stats.isFile() ? sha256(readFileSync(path)) : 'not a file');
}

function keepAside(writer: Writer, name: string, hash: string): void {
  const kept = name.replace(/(\.\w+)$/, `.edited-${writer.head().seq}-${hash.slice(0, 3)}$1`);
  renameSync(join(writer.dir, name), join(writer.dir, kept));
  writer.append({ type: 'noted', text: `${name} had been edited; your version is kept as ${kept}` });
}

/** Writes the files that differ. One that is not as Belay left it is first moved aside, and the person is told. */
export function replaceFiles(writer: Writer, contents: Contents): void {
  const changes = [...contents].flatMap(([name, content]) => {
    const [wanted, found] = [content === undefined ? undefined : sha256(content), hashOnDisk(join(writer.dir, name))];
    if (wanted === found) return [];
    const ours = writer.meta(FILES_META + name)?.split(' ') ?? [];
    const isEdited = found !== undefined && !ours.includes(found);
    // An edit stays in place for as long as Belay has nothing new to say.
    if (isEdited && ours[0] === (wanted ?? '')) return [];
    if (isEdited) keepAside(writer, name, found);
    return [{ name, content, hashes: `${wanted ?? ''} ${isEdited ? '' : (found ?? '')}` }];
  });
  if (changes.length === 0) return;
  // Both the old hash and the new are noted first, so that a crash at any point is not mistaken for an edit.
  writer.transaction(() => {
    for (const { name, hashes } of changes) writer.setMeta(FILES_META + name, hashes);
  });
  for (const { name, content } of changes) {
    if (content === undefined) rmSync(join(writer.dir, name), { force: true });
    else writeAtomically(join(writer.dir, name), content);
  }
}

/** For a file whose content never changes. */
export function createFile(dir: string, name: string, content: string): void {
  if (!lstatSync(join(dir, name), { throwIfNoEntry: false })) writeAtomically(join(dir, name), content);
}

export interface Entry {
  seq: number;
  text: string;
}

function lastEventOf(file: number): number {
  const { size } = fstatSync(file);
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
  readSync(file, tail, 0, tail.length, size - tail.length);
  return Number([...tail.toString().matchAll(/\(event (\d+)\)$/gm)].at(-1)?.[1] ?? 0);
}

/** How far the session log has got. It is written after the log, and so is never ahead of a whole one. */
export function lastEventIn(dir: string): number {
  if (!lstatSync(join(dir, SESSION_LOG), { throwIfNoEntry: false })?.isFile()) return 0;
  const file = openSync(join(dir, SESSION_LOG), 'r');
  try {
    return lastEventOf(file);
  } finally {
    closeSync(file);
  }
}

/** Where the log has lost its end, the session log keeps what it said, and goes on from the log's new end. */
export function markRewinding(writer: Writer): void {
  const { seq } = writer.head();
  if (lastEventIn(writer.dir) < seq) return;
  appendFileSync(join(writer.dir, SESSION_LOG), `\nThe log went back in time, and goes on from here (event ${seq})\n`);
}

/** Each entry ends with its event's number, so that none is appended twice after a crash. */
export function appendEntries(writer: Writer, name: string, heading: string, entries: Entry[]): void {
  const path = join(writer.dir, name);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && entries.length === 0) return;
  if (stats && !stats.isFile()) keepAside(writer, name, '0');
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW);
  try {
    const { size } = fstatSync(file);
    const written = lastEventOf(file);
    const lines = entries.filter(({ seq }) => seq > written).map(({ seq, text }) => `${text} (event ${seq})\n`);
    writeFileSync(file, (size === 0 ? `${heading}\n\n` : '') + lines.join(''));
  } finally {
    closeSync(file);
  }
}
