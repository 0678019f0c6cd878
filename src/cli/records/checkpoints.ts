import { type CheckpointOptions, makeCheckpoint } from '../../checkpoint/make.ts';
import { hasProblems } from '../../checkpoint/problems.ts';
import { BadInput } from '../../errors.ts';
import { type JsonOption, print, progress } from '../output.ts';

/** A running orchestrator takes up the audit's findings by itself. */
async function raiseProblems(dir: string): Promise<void> {
  if (!hasProblems(dir)) return;
  progress(`The audit found a broken process rule; see: belay audit ${dir}`);
  const { recordAuditProblems } = await import('../../orchestrator/checkpoint.ts');
  (await import('../../store/while-idle.ts')).whileIdle(dir, recordAuditProblems);
}

export async function checkpoint(dir: string, options: JsonOption & CheckpointOptions): Promise<void> {
  const path = await makeCheckpoint(dir, options);
  print(options, { path }, () => `Saved ${path}`);
  if (!options.automatic) await raiseProblems(dir);
}

export async function restore(path: string, options: JsonOption & { dir: string }): Promise<void> {
  const { restoreCheckpoint } = await import('../../checkpoint/restore.ts');
  const { recordPolicy, settingsIn } = await import('../../orchestrator/session.ts');
  const { policyOf } = await import('../../orchestrator/routes.ts');
  // A cap that was raised in the archive's settings may have been spent since, so it must not count as a confirmation.
  const dir = await restoreCheckpoint(path, options.dir, (writer) => {
    try {
      recordPolicy(writer, policyOf(settingsIn(writer.dir)));
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
    }
  });
  print(
    options,
    { dir },
    () => `Restored to ${dir}. It buys nothing until you say what it may spend: belay attach ${dir}`,
  );
  await raiseProblems(dir);
}
