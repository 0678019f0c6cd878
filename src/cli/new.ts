import { join, relative } from 'node:path';
import type { Architecture } from '../campaign/model/campaign.ts';
import { createCampaign } from '../orchestrator/create.ts';
import { missingKey } from '../orchestrator/routes.ts';
import { settingsIn } from '../orchestrator/session.ts';
import { powersShown } from '../orchestrator/trust.ts';
import { SETTINGS_FILE } from '../store/layout.ts';
import { paragraphs } from '../text/format.ts';
import { belongingsIn, giveNew, tellOf } from './belongings.ts';
import { foundSettings, type InputOptions, posedIn } from './inputs.ts';
import { print, progress } from './output.ts';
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
