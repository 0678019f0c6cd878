import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { campaignOf } from '../campaign/state.ts';
import { SETTINGS_FILE } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import { campaignsIn } from '../store/purse.ts';
import { writeAtomically } from '../system/files.ts';
import { replaceSettings } from './create.ts';
import { parseSettings, readSettingsText } from './settings.ts';
import { requireTrust } from './trust.ts';

export const SETTINGS_BEFORE_RELAY = 'belay.before-relay.toml';

/** The cap, what may be searched and all else stay as they were set; only the way to the models changes. */
export function throughRelay(text: string): string {
  const { roles: _roles, ...kept } = parse(text);
  const settings = stringify({ ...kept, providers: { main: { kind: 'relay' } } });
  return `# You chose the relay, since no key was set. docs/providers.md shows how to use a key.\n\n${settings}\n`;
}

/** Turns a campaign, or each member of a series, to the relay. The settings that it had are kept beside the new ones. */
export async function switchToRelay(folder: string): Promise<void> {
  for (const dir of await campaignsIn(folder)) {
    const path = join(dir, SETTINGS_FILE);
    const text = readSettingsText(path);
    if (throughRelay(text) === text) continue;
    // Choosing the relay must not approve whatever else someone else's settings would run.
    await withStore(dir, ({ state }) => requireTrust(folder, campaignOf(state).uuid, parseSettings(text, path)));
    writeAtomically(join(dir, SETTINGS_BEFORE_RELAY), text);
    await replaceSettings(dir, { text: throughRelay(text), path, isOwn: true });
  }
}
