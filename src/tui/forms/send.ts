import { hintNotice } from '../../campaign/attack/hints.ts';
import type { Command } from '../../campaign/commands/command.ts';
import { isRunning } from '../../store/lock.ts';
import type { Watch } from '../watch.ts';

export const SPENDS = 'The calls that this leads to are paid from the budget.';

/** Gives the words for what became of the command. */
export async function send({ dir, state }: Watch, command: Command, done = 'Done.'): Promise<string> {
  const { sendCommand } = await import('../../orchestrator/client.ts');
  if ((await sendCommand(dir, command)) === 'queued') return 'Stored. The orchestrator has not yet taken it up.';
  const words = (command.type === 'hint' && hintNotice(state)) || done;
  return isRunning(dir) ? words : `${words} No orchestrator runs; :start sets it going.`;
}
