import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command, Document } from '../campaign/commands/command.ts';
import type { ReadOptions } from '../documents/read.ts';
import { BadInput } from '../errors.ts';
import { writeFiles } from '../folder/write.ts';
import { isLatexName } from '../latex/file-name.ts';
import { explained, isDiskFull, requireWritable } from '../store/disk.ts';
import { withStore } from '../store/open.ts';
import { drainQueue, enqueue } from '../store/queue.ts';
import { settle } from '../store/settle.ts';
import { whileIdle } from '../store/while-idle.ts';
import type { Writer } from '../store/writer.ts';
import { withHome } from '../system/files.ts';
import { readDocument } from '../tools/literature/document.ts';
import { noticeSetbacks } from './setbacks.ts';

const PATIENCE_MS = 15_000;

/** A source in LaTeX comes with its inputs and macros, and without its comments. */
export async function documentAt(named: string, options: ReadOptions = {}): Promise<Document> {
  const [path, name] = [resolve(withHome(named)), basename(named)];
  const { text } = await readDocument(path);
  if (!isLatexName(path)) return { name, text };
  const { readPaper } = await import('../documents/read.ts');
  return { name, text: await readPaper(path, { ...options, skipsShared: true }) };
}

function store(dir: string, command: Command): string {
  try {
    return enqueue(dir, command);
  } catch (error) {
    throw explained(error);
  }
}

export function carryOutQueue(writer: Writer): void {
  drainQueue(writer);
  settle(writer);
  writeFiles(writer);
}

/** Says whether the disk had room. If not, the commands stay in the queue. */
function carryOutIfIdle(dir: string): boolean {
  try {
    whileIdle(dir, carryOutQueue);
    return true;
  } catch (error) {
    if (isDiskFull(error)) return false;
    throw error;
  }
}

/**
 * The one road from the screen or the shell into a campaign. It throws BadInput when the command is refused.
 * `queued` means that the command is stored but the orchestrator has not yet taken it up.
 */
export function sendCommand(dir: string, command: Command): Promise<'done' | 'queued'> {
  return withStore(dir, async ({ state }) => {
    const givesFile = command.type === 'answer' && command.choice === 'provide' && command.note;
    requireWritable(dir);
    await noticeSetbacks(dir);
    const id = store(dir, givesFile ? { ...command, document: await documentAt(givesFile.trim()) } : command);
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
      const hasRoom = carryOutIfIdle(dir);
      const receipt = state.receipts.get(id);
      if (receipt?.refusal) throw new BadInput(receipt.refusal);
      if (receipt) return 'done';
      if (!hasRoom) break;
    }
    return 'queued';
  });
}
