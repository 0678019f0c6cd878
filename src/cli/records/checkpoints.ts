import { type CheckpointOptions, makeCheckpoint } from '../../reports/checkpoint/make.ts';
import { hasProblems } from '../../reports/checkpoint/problems.ts';
import { type JsonOption, print, progress } from '../output.ts';

/** A running orchestrator takes up the audit's findings by itself. */
async function raiseProblems(dir: string): Promise<void> {
  if (!hasProblems(dir)) return;
  progress(`The audit found a broken process rule; see: belay audit ${dir}`);
  const { recordAuditProblems } = await import('../../orchestrator/checkpoint.ts');
  (await import('../../orchestrator/client.ts')).whileIdle(dir, recordAuditProblems);
}

export async function checkpoint(dir: string, options: JsonOption & CheckpointOptions): Promise<void> {
  const path = await makeCheckpoint(dir, options);
  print(options, { path }, () => `Saved ${path}`);
  if (!options.automatic) await raiseProblems(dir);
}

export async function restore(path: string, options: JsonOption & { dir: string }): Promise<void> {
  const dir = await (await import('../../reports/checkpoint/restore.ts')).restoreCheckpoint(path, options.dir);
  print(
    options,
    { dir },
    () => `Restored to ${dir}. It buys nothing until you say what it may spend: belay attach ${dir}`,
  );
  await raiseProblems(dir);
}
