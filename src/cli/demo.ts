import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { campaignOf } from '../campaign/state.ts';
import { BadInput } from '../errors.ts';
import { replayShortfall } from '../orchestrator/autopilot.ts';
import { CAMPAIGNS_FOLDER, createCampaign } from '../orchestrator/create.ts';
import { startDetached, stopOrchestrator } from '../orchestrator/detach.ts';
import { recordCampaign } from '../orchestrator/record.ts';
import { parseSettings } from '../orchestrator/settings.ts';
import { powersOf } from '../orchestrator/trust.ts';
import { readRecording, recordingFolder, shippedRecordings } from '../providers/recording.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { paragraphs } from '../text/format.ts';
import { hasTerminal } from '../text/terminal.ts';
import { exitFor, runHere } from './foreground.ts';
import { type JsonOption, print } from './output.ts';
import { printStatus } from './status.ts';

function createReplay(name: string, dir: string): void {
  const { origin, rules, model, settings, moves } = readRecording(name);
  const answers = Object.fromEntries(moves.flatMap((move) => ('gateKey' in move ? [[move.gateKey, move.answer]] : [])));
  const ours = paragraphs(
    `[providers.main]\nkind = "replay"\nrecording = ${JSON.stringify(name)}`,
    `[roles.default]\nmodel = ${JSON.stringify(model)}`,
    `# A replay costs nothing. These prices only give an estimate of a live run, without its thinking.\n[prices.${JSON.stringify(model)}]\ninput = 4\noutput = 20`,
  );
  const [text, path] = [paragraphs(ours, settings), 'the recording'];
  // A recording may come from anyone, so what its own settings would run or send needs approval.
  const isOwn = isDeepStrictEqual(powersOf(parseSettings(text, path)), powersOf(parseSettings(ours, path)));
  createCampaign({ ...origin, rules, dir, replay: { name, answers }, settings: { text, path, isOwn } });
}

export async function demo(
  named = 'erdos-straus',
  options: JsonOption & { dir?: string; headless?: boolean } = {},
): Promise<void> {
  const name = shippedRecordings().includes(named) ? named : recordingFolder(named);
  const dir = options.dir ?? join(CAMPAIGNS_FOLDER, `demo-${name.split('/').at(-1)}`);
  if (!isCampaign(dir)) createReplay(name, dir);
  else if ((await withStore(dir, ({ state }) => campaignOf(state).replay?.name)) !== name) {
    throw new BadInput(`${dir} holds another campaign; name a new folder with --dir.`);
  }

  if (!options.headless && !options.json && hasTerminal()) {
    await startDetached(dir);
    await (await import('../tui/attach.ts')).attach(dir, { readonly: false });
    return;
  }
  await stopOrchestrator(dir);
  const ending = await runHere(dir, { headless: options.headless, typeset: true });
  const hasEnded = options.headless && (ending === 'finished' || ending === 'waiting');
  const shortfall = hasEnded && (await withStore(dir, ({ state }) => replayShortfall(state)));
  if (shortfall) throw new Error(shortfall);
  await printStatus(dir, options.json);
  process.exitCode = hasEnded ? 0 : exitFor(ending);
}

export async function record(dir: string, folder: string, options: JsonOption): Promise<void> {
  await withStore(dir, (store) => recordCampaign(store, folder));
  print(options, { path: folder }, () => `Recorded. Replay it with: belay demo ${folder}`);
}
