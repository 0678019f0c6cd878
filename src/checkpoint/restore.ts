import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { extract, list } from 'tar';
import { auditAside } from '../audit/shared.ts';
import { BadInput, messageOf } from '../errors.ts';
import { FILES_META } from '../folder/disk.ts';
import { writeFiles } from '../folder/write.ts';
import { DATABASE_FILE, runPath } from '../store/layout.ts';
import { drainQueue } from '../store/queue.ts';
import { settle } from '../store/settle.ts';
import { isOccupied, Staging } from '../store/staging.ts';
import { openWriter, type Writer } from '../store/writer.ts';
import { oneLine } from '../text/format.ts';
import {
  ARCHIVE_FORMAT,
  ARCHIVE_LIMITS,
  belongsInArchive,
  FOLDERS,
  hashOfFile,
  MANIFEST,
  type Manifest,
  NOTES,
} from './contents.ts';
import { leaveProblems } from './problems.ts';

/** Records whatever else was waiting to be heard when the checkpoint was made. */
type CatchUp = (writer: Writer) => void;

/** Reads the whole archive before a byte is written. Gives the names of its files. */
function inspect(path: string): Set<string> {
  const names = new Set<string>();
  let bytes = 0;
  list({
    file: path,
    sync: true,
    strict: true,
    onReadEntry({ path: name, type, size }) {
      if (type !== 'File' || !belongsInArchive(name) || names.has(name))
        throw new Error(`it holds "${oneLine(name, 80)}", which no checkpoint does`);
      names.add(name);
      bytes += size;
      if (names.size > ARCHIVE_LIMITS.entries || bytes > ARCHIVE_LIMITS.bytes)
        throw new Error(`it is over the limit of ${ARCHIVE_LIMITS.entries} files or ${ARCHIVE_LIMITS.bytes / 1e9} GB`);
    },
  });
  for (const needed of [MANIFEST, DATABASE_FILE]) if (!names.has(needed)) throw new Error(`it has no ${needed}`);
  return names;
}

async function unpack(path: string, stage: string): Promise<void> {
  const names = inspect(path);
  extract({ file: path, cwd: stage, sync: true, strict: true, preserveOwner: false, filter: belongsInArchive });
  const { format, files }: Manifest = JSON.parse(readFileSync(join(stage, MANIFEST), 'utf8'));
  if (format !== ARCHIVE_FORMAT) throw new Error(`its format is ${format}, and this Belay reads ${ARCHIVE_FORMAT}`);
  names.delete(MANIFEST);
  for (const name of new Set([...names, ...Object.keys(files)])) {
    if (!names.has(name) || files[name] !== (await hashOfFile(join(stage, name))))
      throw new Error(`${oneLine(name, 80)} does not match its manifest`);
  }
  for (const name of [MANIFEST, ...NOTES]) rmSync(join(stage, name), { force: true });
  mkdirSync(runPath(stage), { recursive: true });
  for (const [name, place] of Object.entries(FOLDERS))
    if (existsSync(join(stage, name))) renameSync(join(stage, name), join(stage, place));
}

async function revive(stage: string, from: string, catchUp: CatchUp): Promise<void> {
  const writer = openWriter(stage);
  try {
    // The log is the campaign: tables that came with it are not believed.
    writer.rebuildTables();
    leaveProblems(stage, await auditAside(writer));
    writer.db.prepare('DELETE FROM meta WHERE key GLOB ?').run(`${FILES_META}*`);
    // Waiting commands come first, so that an old word on the cap cannot pass for the confirmation that is now needed.
    drainQueue(writer);
    catchUp(writer);
    settle(writer);
    writer.append({ type: 'campaign_restored', from });
    settle(writer);
    writeFiles(writer);
  } finally {
    writer.close();
  }
}

/** Makes a campaign in a new or empty folder. If anything is wrong, nothing is left behind. Gives the folder. */
export async function restoreCheckpoint(path: string, named: string, catchUp: CatchUp = () => {}): Promise<string> {
  const dir = resolve(named);
  if (!existsSync(path) || !statSync(path).isFile())
    throw new BadInput(`${path} is not a file; name an archive from a campaign's checkpoints/ folder.`);
  if (isOccupied(dir))
    throw new BadInput(`${dir} is not an empty folder, and restore overwrites nothing; name a new one with --dir.`);
  const staging = new Staging(dir);
  try {
    staging.begin();
    await unpack(path, staging.path);
    await revive(staging.path, basename(path), catchUp);
    staging.finish();
    return dir;
  } catch (error) {
    staging.discard();
    const cause = oneLine(messageOf(error).replaceAll(`${staging.path}/`, ''), 300).replace(/\.$/, '');
    throw new BadInput(`Cannot restore ${path} (${cause}); nothing was changed. Try another checkpoint or folder.`);
  }
}
