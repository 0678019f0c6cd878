import { existsSync, lstatSync, rmSync } from 'node:fs';
import type { Prompt } from '../campaign/model-call.ts';
import { promptText } from '../providers/prompt-text.ts';
import { relayPath } from '../store/layout.ts';
import { readText, writeAtomically } from '../system/files.ts';

/** A reply that does not yet look whole may still be being saved. */
export const SETTLING_MS = 1500;

const LOOKS_WHOLE = /(END\sOF\sARTIFACT[^\n]*#|<\/tool>)[\s`]*$/i;

/** A relay call is a pair of files. It needs no process, so it outlives every restart. */
export function offerPrompt(dir: string, callId: string, prompt: () => Prompt): void {
  const path = relayPath(dir, callId, 'prompt');
  if (!existsSync(path)) writeAtomically(path, `${promptText(prompt()).trimEnd()}\n`);
}

export function withdrawPrompt(dir: string, callId: string): void {
  rmSync(relayPath(dir, callId, 'prompt'), { force: true });
}

/** The person's reply, once it is there. Throws BadInput for a file that cannot be read. */
export function savedReply(dir: string, callId: string): { text: string } | 'settling' | undefined {
  const path = relayPath(dir, callId, 'reply');
  const stats = lstatSync(path, { throwIfNoEntry: false });
  // A link could lead a campaign that came from someone else to this user's own files.
  if (!stats?.isFile() || stats.size === 0) return undefined;
  const text = readText(path);
  const isSettled = Math.abs(Date.now() - stats.mtimeMs) >= SETTLING_MS;
  return isSettled || LOOKS_WHOLE.test(text.slice(-400)) ? { text } : 'settling';
}
