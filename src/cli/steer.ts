import type { Command as Program } from 'commander';
import type { Command } from '../campaign/commands/command.ts';
import { isSeries } from '../store/layout.ts';
import { declare, EXAMPLE_DIR } from './declare.ts';
import { print } from './output.ts';

/** Arguments as commander hands them over: the words after the folder, and then the options. */
// biome-ignore lint/suspicious/noExplicitAny: commander types them so
type Maker = (...values: any[]) => Command | Promise<Command>;

async function noticeOfHint(dir: string): Promise<string | undefined> {
  const { hintNotice } = await import('../campaign/attack/hints.ts');
  return (await import('../store/open.ts')).withStore(dir, ({ state }) => hintNotice(state));
}

/** Every one of these is a Command, sent just as the screen sends it. */
export function steer(program: Program, usage: string, description: string, example: string, make: Maker): Program {
  const [name, ...words] = usage.split(' ');
  return declare(
    program,
    [name, '<dir>', ...words].join(' '),
    description,
    `${name} ${EXAMPLE_DIR} ${example}`.trim(),
  ).action(async (dir, ...values) => {
    const { sendCommand } = await import('../orchestrator/client.ts');
    const { livenessWithSeries } = await import('../store/purse.ts');
    const command = await make(...values);
    const isForAll = isSeries(dir) && (await (await import('./series.ts')).steerSeries(dir, command));
    const result = isForAll ? 'done' : await sendCommand(dir, command);
    const isAttended = ['running', 'silent'].includes(livenessWithSeries(dir));
    const done = (command.type === 'hint' && !isForAll && (await noticeOfHint(dir))) || 'Done.';
    const words = isAttended ? done : `${done} No orchestrator runs; work goes on with: belay start ${dir}`;
    print(values.at(-2), { result }, () =>
      result === 'done' ? words : 'Stored. The orchestrator has not yet taken it up.',
    );
  });
}
