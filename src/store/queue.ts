import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { adoption } from '../campaign/certification/older-rules.ts';
import type { Command } from '../campaign/commands/command.ts';
import { stepsOf } from '../campaign/commands/index.ts';
import { BadInput } from '../errors.ts';
import { syncFolder, writeAtomically } from '../system/files.ts';
import { runPath } from './layout.ts';
import type { Writer } from './writer.ts';

/** Stores a command for the writer to find. Once this returns, no crash loses it. */
export function enqueue(dir: string, command: Command): string {
  const id = `${Date.now()}-${randomUUID()}`;
  writeAtomically(runPath(dir, 'queue', `${id}.json`), JSON.stringify(command), true);
  syncFolder(runPath(dir, 'queue'));
  return id;
}

/** Carries out a command once, however often it is delivered. Gives the reason if it was refused. */
export function execute(writer: Writer, id: string, command: Command): string | undefined {
  const receipt = writer.state.receipts.get(id);
  if (receipt) return receipt.refusal;
  try {
    writer.transaction(() => {
      writer.append(...adoption(writer.state));
      const steps = stepsOf(writer.state, command);
      writer.append({ type: 'command_received', id, command });
      for (const step of steps) writer.append(...step(writer.state));
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    writer.append({ type: 'command_received', id, command, refusal: error.message });
    return error.message;
  }
}

function queued(dir: string): string[] {
  const folder = runPath(dir, 'queue');
  return existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
}

export function hasQueued(dir: string): boolean {
  return queued(dir).length > 0;
}

/** In the order of arrival, so that the first answer to a gate wins. */
export function drainQueue(writer: Writer): void {
  for (const name of queued(writer.dir).sort()) {
    const path = runPath(writer.dir, 'queue', name);
    execute(writer, name.slice(0, -'.json'.length), JSON.parse(readFileSync(path, 'utf8')));
    rmSync(path);
  }
}
