import { createHash } from 'node:crypto';
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, posix, resolve } from 'node:path';
import type { Command } from '../campaign/commands/command.ts';
import { MATERIAL_FOLDER, type MaterialFile } from '../campaign/material.ts';
import { BadInput, codeOf, messageOf } from '../errors.ts';
import type { Violation } from '../record/types.ts';
import { isCampaign } from '../store/layout.ts';
import type { Store } from '../store/store.ts';
import { readBytes, withHome } from '../system/files.ts';
import { plain } from '../text/terminal.ts';

/** Of all the material of one campaign. Each checkpoint holds a copy. */
const LIMITS = { bytes: 500_000_000, files: 10_000, depth: 32 };
const OPENING = { characters: 300, lines: 5 };

/** A file or folder that the person named, with the files in it that may be taken. */
export interface Gathered {
  path: string;
  name: string;
  files: { path: string; source: string; bytes: number }[];
  leftOut: string[];
}

function overLimit(path: string): BadInput {
  return new BadInput(
    `With ${path}, the material is over the limit of ${LIMITS.bytes / 1e6} MB, ${LIMITS.files} files or ${LIMITS.depth} levels of folders; give a part of it.`,
  );
}

/** Hidden files, which hold keys and histories, are left out. So are campaigns, and links unless they lead to a file that is taken. */
export function gatherMaterial(path: string): Gathered {
  const name = basename(resolve(withHome(path)));
  const gathered: Gathered = { path, name, files: [], leftOut: [] };
  const links: { path: string; source: string }[] = [];
  let bytes = 0;
  const take = (inside: string, source: string, size: number): void => {
    bytes += size;
    if (gathered.files.push({ path: inside, source, bytes: size }) > LIMITS.files || bytes > LIMITS.bytes)
      throw overLimit(path);
  };
  const visit = (inside: string, source: string): void => {
    const stats = lstatSync(source);
    if (inside.split('/').length > LIMITS.depth) throw overLimit(path);
    if (/^\.|[\\\p{Cc}]/u.test(basename(inside)) || (stats.isDirectory() && isCampaign(source)))
      gathered.leftOut.push(inside);
    else if (stats.isSymbolicLink()) links.push({ path: inside, source });
    else if (stats.isFile()) take(inside, source, stats.size);
    else if (!stats.isDirectory()) gathered.leftOut.push(inside);
    else for (const child of readdirSync(source).sort()) visit(`${inside}/${child}`, join(source, child));
  };
  try {
    visit(name, realpathSync(withHome(path)));
  } catch (error) {
    if (error instanceof BadInput) throw error;
    throw new BadInput(
      codeOf(error) === 'ENOENT'
        ? `No such file: ${path}. Check the path.`
        : `Cannot read ${path}: ${messageOf(error)}`,
    );
  }
  const bySource = new Map(gathered.files.map((file) => [file.source, file]));
  for (const link of links) {
    const target = bySource.get(targetOf(link.source));
    if (target) take(link.path, target.source, target.bytes);
    else gathered.leftOut.push(link.path);
  }
  if (gathered.files.length > 0) return gathered;
  throw new BadInput(
    `${path} has no file that can be taken: hidden files, campaigns and links that lead out are left out.`,
  );
}

function targetOf(link: string): string {
  try {
    return realpathSync(link);
  } catch {
    return '';
  }
}

const hashOf = (content: Buffer): string => createHash('sha256').update(content).digest('hex');

function openingOf(content: Buffer): string | undefined {
  const text = content
    .subarray(0, 4 * OPENING.characters)
    .toString()
    .slice(0, OPENING.characters);
  if (/[\0\ufffd]/.test(text)) return undefined;
  return plain(text.split(/\r?\n/).slice(0, OPENING.lines).join('\n')).trimEnd();
}

/** The campaign's material, unless something has put a link in its place. */
export function materialFolderOf(dir: string): string | undefined {
  const folder = join(realpathSync(dir), MATERIAL_FOLDER);
  return lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ? folder : undefined;
}

/** All but the folders, by their paths as the log gives them. No link is followed. */
function entriesIn(folder: string, inside = ''): [path: string, stats: Stats][] {
  return readdirSync(join(folder, inside)).flatMap((name): [string, Stats][] => {
    const path = posix.join(inside, name);
    const stats = lstatSync(join(folder, path));
    return stats.isDirectory() ? entriesIn(folder, path) : [[path, stats]];
  });
}

/** Where what scripts would read is not what the log says that they were given. */
export function materialViolations({ dir, state }: Store): Violation[] {
  const folder = materialFolderOf(dir) ?? '';
  const present = new Map(folder ? entriesIn(folder) : []);
  const logged = new Map(state.material.all().flatMap(({ files }) => files.map((file) => [file.path, file] as const)));
  const faultOf = (path: string): string | undefined => {
    const [file, stats] = [logged.get(path), present.get(path)];
    // A file manager leaves hidden files of its own.
    if (!file) return basename(path).startsWith('.') ? undefined : 'is not in the log';
    if (!stats?.isFile()) return 'is missing';
    const isSame = stats.size === file.bytes && hashOf(readBytes(join(folder, path), LIMITS.bytes)) === file.sha256;
    return isSame ? undefined : 'is not the file whose hash was logged';
  };
  return [...new Set([...logged.keys(), ...present.keys()])].flatMap((path) => {
    const [fault, shown] = [faultOf(path), `${MATERIAL_FOLDER}/${path}`];
    const message = `${shown} ${fault}; \`belay material\` copies and logs the one that you mean.`;
    return fault ? [{ rule: 'verbatim', ids: [shown], message }] : [];
  });
}

function requireRoom(folder: string, gathered: Gathered): void {
  const others = entriesIn(folder).flatMap(([path, stats]) => (path.split('/')[0] === gathered.name ? [] : stats));
  const sizes = [...others.map(({ size }) => size), ...gathered.files.map(({ bytes }) => bytes)];
  if (sizes.length > LIMITS.files || sizes.reduce((sum, size) => sum + size, 0) > LIMITS.bytes)
    throw overLimit(gathered.path);
}

/** Copies it into the campaign, in place of any of the same name, and gives the command that logs it. */
export function copyMaterial(gathered: Gathered, dir: string): Command {
  const { name } = gathered;
  mkdirSync(join(dir, MATERIAL_FOLDER), { recursive: true });
  const folder = materialFolderOf(dir);
  if (!folder) throw new BadInput(`${join(dir, MATERIAL_FOLDER)} is a link; remove it.`);
  requireRoom(folder, gathered);
  const stage = mkdtempSync(join(dir, '.material-'));
  try {
    const files = gathered.files.map(({ path, source }): MaterialFile => {
      const content = readBytes(source, LIMITS.bytes);
      mkdirSync(dirname(join(stage, path)), { recursive: true });
      writeFileSync(join(stage, path), content, { mode: statSync(source).mode & 0o555 });
      return { path, bytes: content.length, sha256: hashOf(content), opening: openingOf(content) };
    });
    rmSync(join(folder, name), { recursive: true, force: true });
    renameSync(join(stage, name), join(folder, name));
    return { type: 'add-material', material: { name, files } };
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
