import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { campaignOf } from '../campaign/state.ts';
import { BadInput } from '../errors.ts';
import { CAMPAIGNS_FOLDER, createCampaign } from '../orchestrator/create.ts';
import { startDetached } from '../orchestrator/detach.ts';
import { parseSettings } from '../orchestrator/settings.ts';
import { powersOf } from '../orchestrator/trust.ts';
import { readRecording, recordingFolder, shippedRecordings } from '../providers/recording.ts';
import { isCampaign } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { paragraphs } from '../text/format.ts';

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

/** The folder of the recording's replay, which is made if it is not there. */
export async function replayFolder(named = 'erdos-straus', folder?: string): Promise<string> {
  const name = shippedRecordings().includes(named) ? named : recordingFolder(named);
  const dir = folder ?? join(CAMPAIGNS_FOLDER, `demo-${name.split('/').at(-1)}`);
  if (!isCampaign(dir)) {
    createReplay(name, dir);
    return dir;
  }
  const { replay, rules } = await withStore(dir, ({ state }) => campaignOf(state));
  if (replay?.name !== name) throw new BadInput(`${dir} holds another campaign; name a new folder with --dir.`);
  const recorded = readRecording(name).rules;
  if (rules === recorded) return dir;
  if (folder) throw new BadInput(`${dir} replays an earlier recording of this demo; name a new folder with --dir.`);
  return replayFolder(named, `${dir}-${recorded}`);
}

export async function startReplay(named?: string, folder?: string): Promise<string> {
  const dir = await replayFolder(named, folder);
  await startDetached(dir);
  return dir;
}
