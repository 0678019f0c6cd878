import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { spoolPath } from '../store/layout.ts';

export interface Tail {
  part: 'text' | 'thinking';
  text: string;
  /** The beginning is missing. */
  isCut: boolean;
}

function sizeOf(dir: string, id: string, part: Tail['part']): number {
  return statSync(spoolPath(dir, id, part), { throwIfNoEntry: false })?.size ?? 0;
}

/** It changes whenever the stream does. */
export function spoolStamp(dir: string, id: string): string {
  return `${id}/${sizeOf(dir, id, 'text')}/${sizeOf(dir, id, 'thinking')}`;
}

/** The end of a reply in progress or, before it begins, of the thinking. */
export function spoolTail(dir: string, id: string, maxBytes: number): Tail | undefined {
  const part = sizeOf(dir, id, 'text') > 0 ? 'text' : 'thinking';
  const size = sizeOf(dir, id, part);
  // The start moves in steps, so that the rows on the screen do not shift with every token.
  const start = Math.max(0, Math.ceil((size - maxBytes) / (maxBytes / 2))) * (maxBytes / 2);
  const bytes = Buffer.alloc(size - start);
  if (size === 0) return undefined;
  try {
    const file = openSync(spoolPath(dir, id, part), 'r');
    const length = readSync(file, bytes, 0, bytes.length, start);
    closeSync(file);
    // Either end may fall inside a character.
    return { part, text: bytes.toString('utf8', 0, length).replace(/^\ufffd+|\ufffd$/g, ''), isCut: start > 0 };
  } catch {
    // The call ended just now, and its file went with it.
    return undefined;
  }
}
