import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname } from 'node:path';
import { BadInput, codeOf, messageOf } from '../errors.ts';

export const MAX_TEXT_BYTES = 16_000_000;

export function readBytes(path: string, maxBytes: number): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new BadInput(`${path} is a folder; name a file in it.`);
    if (stats.size > maxBytes)
      throw new BadInput(`${path} is over the limit of ${maxBytes / 1e6} MB; give a part of it.`);
    return readFileSync(path);
  } catch (error) {
    if (error instanceof BadInput) throw error;
    if (codeOf(error) === 'ENOENT') throw new BadInput(`No such file: ${path}. Check the path.`);
    throw new BadInput(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** The one way that a user's file becomes text: UTF-8, without a byte-order mark, with `\n` line ends. */
export function readText(path: string, maxBytes: number = MAX_TEXT_BYTES): string {
  const bytes = readBytes(path, maxBytes);
  try {
    if (bytes.includes(0)) throw new Error('not text');
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new BadInput(`${path} is not UTF-8 text; save it as UTF-8 and try again.`);
  }
}

/** Readers see the old content or the new, never a part. `durable` also survives a power cut. */
export function writeAtomically(path: string, content: string | Uint8Array, durable = false): void {
  mkdirSync(dirname(path), { recursive: true });
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, content, { flush: durable });
    renameSync(temporary, path);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw error;
  }
}

/** Makes a folder's entries survive a power cut. */
export function syncFolder(path: string): void {
  const folder = openSync(path, 'r');
  fsyncSync(folder);
  closeSync(folder);
}

/** For a note that the work can do without, so that a full or read-only folder need not stop it. Says whether it wrote. */
export function writeIfPossible(path: string, content: string): boolean {
  try {
    writeAtomically(path, content);
    return true;
  } catch {
    return false;
  }
}

/** A note of Belay's own. One that is missing, or was torn by a power cut, says nothing. */
export function readNote<Note>(path: string): Note | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** What stays the same when a file is renamed, and differs in a copy. Nothing, if the path leads nowhere. */
export function inodeOf(path: string): string | undefined {
  try {
    return String(statSync(path, { bigint: true }).ino);
  } catch {
    return undefined;
  }
}

/** A path that was typed where no shell has expanded it. */
export function withHome(path: string): string {
  return path.replace(/^~(?=\/)/, homedir());
}
