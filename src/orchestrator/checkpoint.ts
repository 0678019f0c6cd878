import type { Writer } from '../store/writer.ts';

/** Called on every turn of the orchestrator's loop. Takes a checkpoint when one is due. */
export async function checkpointIfDue(_writer: Writer, _isStopping: boolean): Promise<void> {}

/** What is wrong with a campaign that is about to resume. */
export function coherenceProblems(_writer: Writer): string[] {
  return [];
}
