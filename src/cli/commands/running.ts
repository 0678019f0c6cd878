import type { Command } from 'commander';
import { BadInput } from '../../errors.ts';
import { isSeries } from '../../store/layout.ts';
import { hasTerminal } from '../../text/terminal.ts';
import { declare, EXAMPLE_DIR } from '../declare.ts';
import { EXIT, type JsonOption, print } from '../output.ts';

async function showStatus(dir: string, { json }: JsonOption): Promise<void> {
  if (isSeries(dir)) await (await import('../series.ts')).printSeries(dir, { json });
  else await (await import('../status.ts')).printStatus(dir, json);
}

async function offerRelay(dir: string, options: JsonOption): Promise<void> {
  if (hasTerminal()) await (await import('../relay-offer.ts')).offerRelayIn(dir, options);
}

/** Nothing if the log cannot be opened, as when another version wrote it: a stop must work even then. */
async function noticeOfStop(dir: string, since: string): Promise<string | undefined> {
  const [{ withStore }, { stopNotice }] = await Promise.all([
    import('../../store/open.ts'),
    import('../../campaign/work/stop-notice.ts'),
  ]);
  try {
    return (await withStore(dir, ({ state }) => stopNotice(state, since))) || undefined;
  } catch (error) {
    if (error instanceof BadInput) return undefined;
    throw error;
  }
}

export function registerRunningCommands(program: Command): void {
  declare(
    program,
    'start <dir>',
    'start the orchestrator in the background; it outlives the terminal',
    `start ${EXAMPLE_DIR}`,
  ).action(async (dir, options) => {
    await offerRelay(dir, options);
    const result = isSeries(dir)
      ? await (await import('../series.ts')).startSeries(dir)
      : await (await import('../../orchestrator/detach.ts')).startDetached(dir);
    print(
      options,
      { orchestrator: 'running' },
      () => `The orchestrator is ${result}. Watch it with: belay attach ${dir}`,
    );
  });

  declare(
    program,
    'stop <dir>',
    'stop the orchestrator now; running calls are cut short and charged in full, which `pause` avoids',
    `stop ${EXAMPLE_DIR}`,
  ).action(async (dir, options) => {
    const since = new Date().toISOString();
    const result = await (await import('../../orchestrator/detach.ts')).stopOrchestrator(dir);
    const notice = result === 'stopped' ? await noticeOfStop(dir, since) : undefined;
    print(options, { orchestrator: result === 'still running' ? 'running' : 'stopped', notice }, () =>
      `The orchestrator is ${result}. ${notice ?? ''}`.trim(),
    );
    if (result === 'still running') process.exitCode = EXIT.waiting;
  });

  declare(
    program,
    'run <dir>',
    'run the orchestrator here, until it finishes or nothing can proceed',
    `run ${EXAMPLE_DIR}`,
  )
    .option('--stay', 'stay up while waiting, as `start` does (for systemd or a batch job)')
    .action(async (dir, options) => {
      await offerRelay(dir, options);
      const { runHere, exitFor } = await import('../foreground.ts');
      const onReady = (): void => void process.send?.('ready', () => {});
      const run = isSeries(dir) ? (await import('../series.ts')).runSeriesHere : runHere;
      process.exitCode = exitFor(await run(dir, { stay: options.stay, typeset: true, onReady }));
      await showStatus(dir, options);
    });

  declare(program, 'attach <dir>', 'open the screen; q leaves it and stops nothing', `attach ${EXAMPLE_DIR}`)
    .option('--readonly', 'look, but change nothing')
    .action(async (dir, options) => {
      if (options.json || !hasTerminal()) await showStatus(dir, options);
      else await (await import('../home.ts')).openScreen(dir, options.readonly === true);
    });

  declare(
    program,
    'status <dir>',
    'show the chain, the budget, the open gates and the next action',
    `status ${EXAMPLE_DIR} --json`,
  ).action(showStatus);

  declare(
    program,
    'show <dir> <id>',
    'print a gate, a statement, an explanation, or the spending',
    `show ${EXAMPLE_DIR} G4`,
    `show ${EXAMPLE_DIR} I02`,
    `show ${EXAMPLE_DIR} spending`,
  )
    .option('--draft <choice>', "print only that choice's editable text, for `answer --edited`")
    .action(async (dir, id, options) => (await import('../show.ts')).show(dir, id, options));
}
