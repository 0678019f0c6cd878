import { existsSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { badgeOf } from '../campaign/lean/badge.ts';
import { type Formalization, LEAN_FILES, type LeanPart } from '../campaign/lean/model.ts';
import { isCitable } from '../campaign/model/claim.ts';
import { BadInput, codeOf, messageOf } from '../errors.ts';
import type { Store } from '../store/store.ts';
import type { Writer } from '../store/writer.ts';
import { readText, writeAtomically } from '../system/files.ts';
import { oneLine } from '../text/format.ts';
import { sha256 } from '../text/hash.ts';
import { noteOnce } from './note-once.ts';

/** A file that cannot be read is still a change, and must not keep a mark. Lean stops at its first line. */
function textOnDisk(path: string): string | undefined {
  try {
    return existsSync(path) ? readText(path) : undefined;
  } catch (error) {
    if (error instanceof BadInput) return `(unreadable) ${oneLine(error.message)}\n`;
    throw error;
  }
}

const PARTS: LeanPart[] = ['statement', 'proof'];

function pathOf(dir: string, claimId: string, part: LeanPart): string {
  return join(dir, 'lean', claimId, LEAN_FILES[part]);
}

/** Whether some claim shows a Lean badge although its files have been edited. */
export function hasStaleBadge({ dir, state }: Store): boolean {
  const isEdited = (row: Formalization, part: LeanPart): boolean =>
    (textOnDisk(pathOf(dir, row.id, part)) ?? row[part]?.text) !== row[part]?.text;
  return state.formalizations.all().some((row) => badgeOf(row) && PARTS.some((part) => isEdited(row, part)));
}

function syncFile(writer: Writer, claimId: string, part: LeanPart): void {
  const path = pathOf(writer.dir, claimId, part);
  const logged = writer.state.formalizations.get(claimId)?.[part];
  const text = textOnDisk(path);
  // What the file held when it last agreed with the log, and who wrote that. It tells an edit from a file that lags.
  const key = `lean/${claimId}/${part}`;
  const [knownHash, knownBy] = writer.meta(key)?.split(' ') ?? [];
  const hash = text === undefined ? undefined : sha256(text);

  if (text !== undefined && hash !== knownHash && hash !== logged?.hash) {
    writer.transaction(() => {
      writer.append({ type: 'lean_file_saved', claimId, part, text });
      writer.setMeta(key, `${hash} person`);
    });
    return;
  }
  if (!logged) return;
  if (hash !== logged.hash) {
    // The person has since asked for another version. Theirs stays beside it.
    if (hash && knownBy === 'person') renameSync(path, path.replace(/lean$/, `yours-${hash.slice(0, 8)}.lean`));
    writeAtomically(path, logged.text);
  }
  if (knownHash !== logged.hash) writer.setMeta(key, `${logged.hash} ${logged.by}`);
}

/** Records what the person saved under `lean/`, and otherwise writes the files from the log. Cheap when nothing changed. */
export function syncLeanFolder(writer: Writer): void {
  const { state } = writer;
  const folder = join(writer.dir, 'lean');
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  const begun = names.filter((name) => isCitable(state.claims.get(name)));
  for (const claimId of new Set([...state.formalizations.all().map(({ id }) => id), ...begun])) {
    try {
      for (const part of PARTS) syncFile(writer, claimId, part);
    } catch (error) {
      if (!['EACCES', 'EPERM', 'EEXIST', 'ENOTDIR', 'EISDIR'].includes(codeOf(error) ?? '')) throw error;
      const key = `lean-folder/${claimId}/${codeOf(error)}`;
      const text = `lean/${claimId}/ cannot be written, so its files are out of date: ${messageOf(error)}`;
      noteOnce(writer, { key, claimId, text, alert: 'wait' });
    }
  }
}
