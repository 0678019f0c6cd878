import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { campaignOf } from '../campaign/state.ts';
import { settingsIn } from '../orchestrator/session.ts';
import { parseSettings, readSettingsText } from '../orchestrator/settings.ts';
import { powersBeyondDefaults, powersShown, trust, trustFile } from '../orchestrator/trust.ts';
import { isSeries, SETTINGS_FILE } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { campaignsIn } from '../store/purse.ts';
import { titled } from '../text/format.ts';
import { type JsonOption, print } from './output.ts';

async function approveSettings(dir: string): Promise<string[]> {
  const { uuid } = await withStore(dir, ({ state }) => campaignOf(state));
  const settings = settingsIn(dir);
  trust(uuid, settings);
  // A running orchestrator reads the settings again when their file changes.
  utimesSync(join(dir, SETTINGS_FILE), new Date(), new Date());
  return powersShown(settings);
}

export async function trustCampaign(dir: string, options: JsonOption): Promise<void> {
  const powers = new Set<string>();
  for (const campaign of isSeries(dir) ? await campaignsIn(dir) : [dir])
    for (const power of await approveSettings(campaign)) powers.add(power);
  printApproved([...powers], options);
}

export function trustSettingsFile(path: string, options: JsonOption): void {
  const settings = parseSettings(readSettingsText(path), path);
  trustFile(path, settings);
  printApproved(powersBeyondDefaults(settings), options);
}

function printApproved(approved: string[], options: JsonOption): void {
  print(
    options,
    { approved },
    () => titled('Approved:', approved.map((line) => `  ${line}`).join('\n')) || 'These settings need no approval.',
  );
}
