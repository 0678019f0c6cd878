import { utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Architecture } from '../campaign/model/campaign.ts';
import { campaignOf } from '../campaign/state.ts';
import { createCampaign } from '../orchestrator/create.ts';
import { missingKey } from '../orchestrator/routes.ts';
import { settingsIn } from '../orchestrator/session.ts';
import { parseSettings, readSettingsText } from '../orchestrator/settings.ts';
import { powersBeyondDefaults, powersShown, trust, trustFile } from '../orchestrator/trust.ts';
import { isCampaign, isSeries, SETTINGS_FILE } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { withPurse } from '../store/purse.ts';
import { paragraphs, titled } from '../text/format.ts';
import { belongingsIn, giveNew, tellOf } from './belongings.ts';
import { foundSettings, type InputOptions, posedIn } from './inputs.ts';
import { type JsonOption, print, progress } from './output.ts';
import { offeringRelay } from './relay-offer.ts';

export async function newCampaign(
  file: string,
  options: InputOptions & { architecture?: Architecture },
): Promise<string> {
  const found = foundSettings(options.config);
  const { origin } = await posedIn(file, options);
  const belongings = await belongingsIn(options);
  const settings = await offeringRelay(found, options);
  const dir = createCampaign({
    prepare: (writer) => giveNew(writer, belongings),
    ...origin,
    mode: options.architecture ?? 'ladder',
    dir: options.dir,
    settings,
  });
  const shown = options.dir ?? relative('.', dir);
  await tellOf(shown, belongings);
  print(options, { dir, statement: origin.posed, context: origin.context }, () =>
    paragraphs(`Created ${shown}`, origin.posed, `Next:\n  belay start ${shown}\n  belay attach ${shown}`),
  );
  if (!settings.isOwn) {
    const powers = powersShown(settingsIn(dir)).join('; ');
    progress(
      `Before you start: check the ${settings.path} of this folder (${powers}), and run \`belay trust ${shown}\`.`,
    );
  }
  const problem = missingKey(settingsIn(dir));
  if (problem) progress(`Before you start: ${problem} The settings are in ${join(shown, SETTINGS_FILE)}.`);
  return dir;
}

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
  for (const campaign of isSeries(dir) ? await withPurse(dir, (purse) => purse.dirs().filter(isCampaign)) : [dir])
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
