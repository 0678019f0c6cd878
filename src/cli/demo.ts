import { campaignOf } from '../campaign/state.ts';
import { BadInput } from '../errors.ts';
import { replayShortfall } from '../orchestrator/autopilot.ts';
import { stopOrchestrator } from '../orchestrator/detach.ts';
import { recordCampaign } from '../orchestrator/record.ts';
import { withStore } from '../store/open.ts';
import { hasTerminal } from '../text/terminal.ts';
import { exitFor, runHere } from './foreground.ts';
import { type JsonOption, print } from './output.ts';
import { replayFolder, startReplay } from './replay.ts';
import { printStatus } from './status.ts';

export async function demo(
  named?: string,
  options: JsonOption & { dir?: string; headless?: boolean } = {},
): Promise<void> {
  if (!options.headless && !options.json && hasTerminal())
    return (await import('./home.ts')).openScreen(await startReplay(named, options.dir), false);
  const dir = await replayFolder(named, options.dir);
  await stopOrchestrator(dir);
  const ending = await runHere(dir, { headless: options.headless, typeset: true });
  const hasEnded = options.headless && (ending === 'finished' || ending === 'waiting');
  const shortfall = hasEnded && (await withStore(dir, ({ state }) => replayShortfall(state)));
  if (shortfall) throw new Error(shortfall);
  await printStatus(dir, options.json);
  process.exitCode = hasEnded ? 0 : exitFor(ending);
}

export async function record(dir: string, folder: string, options: JsonOption): Promise<void> {
  await withStore(dir, (store) => {
    if (campaignOf(store.state).callsFinished === 0)
      throw new BadInput('No model has replied in this campaign, so there is nothing to record.');
    recordCampaign(store, folder);
  });
  print(options, { path: folder }, () => `Recorded. Replay it with: belay demo ${folder}`);
}
