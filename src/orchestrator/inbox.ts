import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { Command } from '../campaign/commands/command.ts';
import { isLatexName } from '../latex/file-name.ts';
import { hasPreamble } from '../latex/project.ts';
import { readText } from '../system/files.ts';
import { documentAt } from './client.ts';
import { copyMaterial, gatherMaterial } from './material.ts';

const DATA_OR_CODE =
  /\.(csv|tsv|dat|data|jsonl?|ndjson|ya?ml|np[yz]|mat|h5|parquet|sqlite3?|db|gz|bz2|xz|[gsd]6|cnf|py|sage|gp|g|gap|m|m2|wl|jl|r|c|cc|cpp|h|hpp|rs|sh|ipynb|mpl|mgm|magma|sing|hs|f90|go|java|js|xlsx?|ods|pkl|pickle|sobj|rds|zst|smt2|graphml|gml|mtx)$/i;
/** A text with fewer letters than this, as a share of its characters, is a table of numbers. */
const PROSE_LETTERS = 0.1;

/** A file that cannot be read is complained of in its turn. */
function textIn(path: string): string {
  try {
    return lstatSync(path).isFile() ? readText(path) : '';
  } catch {
    return '';
  }
}

export function isMainLatex(path: string): boolean {
  return isLatexName(path) && hasPreamble(textIn(path));
}

function isData(path: string): boolean {
  if (DATA_OR_CODE.test(path)) return true;
  const start = /\.(pdf|tex|md)$/i.test(path) ? '' : textIn(path).slice(0, 10_000);
  return (start.match(/\p{L}/gu)?.length ?? 0) < PROSE_LETTERS * start.trim().length;
}

/** When anything in a folder last changed. A copy may keep its files' own times, so this is not those. */
export function lastChangeIn(folder: string): number {
  return readdirSync(folder, { withFileTypes: true }).reduce((latest, entry) => {
    const path = join(folder, entry.name);
    return Math.max(
      latest,
      entry.isDirectory() ? lastChangeIn(path) : (lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0),
    );
  }, lstatSync(folder).ctimeMs);
}

/** The other entries of the inbox that a LaTeX source has read, and that are therefore no sources of their own. */
async function partsOf(path: string): Promise<string[]> {
  if (!isMainLatex(path)) return [];
  const { files } = await (await import('../documents/read.ts')).readAsIs(path);
  const inbox = realpathSync(dirname(path));
  return [...new Set([...files.visited].map((file) => relative(inbox, file).split(sep)[0] ?? ''))];
}

/** What an entry of the inbox is: a source, alone or as a LaTeX project, or material. Gives the entries that it uses up. */
export async function delivery(dir: string, path: string): Promise<{ command: Command; names: string[] }> {
  const isFolder = lstatSync(path).isDirectory();
  const mains = isFolder
    ? readdirSync(path)
        .map((name) => join(path, name))
        .filter(isMainLatex)
    : [];
  const source = isFolder ? mains.length === 1 && mains[0] : !isData(path) && path;
  if (!source) return { command: copyMaterial(gatherMaterial(path), dir), names: [basename(path)] };
  const command: Command = { type: 'add-source', document: await documentAt(source) };
  return { command, names: [basename(path), ...(isFolder ? [] : await partsOf(path))] };
}
