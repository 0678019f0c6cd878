import type { SettingsFile } from '../orchestrator/create.ts';
import { missingKey } from '../orchestrator/routes.ts';
import { settingsIn } from '../orchestrator/session.ts';
import { parseSettings } from '../orchestrator/settings.ts';
import { SETTINGS_BEFORE_RELAY, switchToRelay, throughRelay } from '../orchestrator/use-relay.ts';
import { isRunning } from '../store/lock.ts';
import { campaignsIn } from '../store/purse.ts';
import { hasTerminal } from '../text/terminal.ts';
import type { InputOptions } from './inputs.ts';
import { type JsonOption, progress } from './output.ts';

const canAsk = ({ json }: JsonOption): boolean => !json && hasTerminal();

async function wantsRelay(problem: string): Promise<boolean> {
  const { chooseOnScreen } = await import('../tui/prompts.ts');
  const choice = await chooseOnScreen('No key is set. How shall Belay reach a model?', [
    {
      id: 'relay',
      label: 'Use the relay',
      detail: 'You paste each prompt into a fresh chat, and its reply back into Belay. It needs no key.',
    },
    { id: 'key', label: 'I will set a key', detail: problem },
  ]);
  return choice === 'relay';
}

async function usesRelay(dir: string): Promise<boolean> {
  const [first] = await campaignsIn(dir);
  return !!first && Object.values(settingsIn(first).providers).every(({ kind }) => kind === 'relay');
}

/**
 * The settings for a new campaign. Where they lack a key and a person is there to ask, the relay may take its place.
 * `resumed` is where the command may have run before, so that the person is not asked twice.
 */
export async function offeringRelay(
  file: SettingsFile,
  options: InputOptions,
  resumed?: string,
): Promise<SettingsFile> {
  const problem = options.config === undefined && file.isOwn && missingKey(parseSettings(file.text, file.path));
  if (!problem) return file;
  const isChosen = (resumed && (await usesRelay(resumed))) || (canAsk(options) && (await wantsRelay(problem)));
  return isChosen ? { ...file, text: throughRelay(file.text) } : file;
}

/** The same offer, before a campaign or a series that exists is set going. */
export async function offerRelayIn(dir: string, options: JsonOption): Promise<void> {
  if (!canAsk(options) || isRunning(dir)) return;
  const [first] = await campaignsIn(dir);
  const problem = first && missingKey(settingsIn(first));
  if (!problem || !(await wantsRelay(problem))) return;
  await switchToRelay(dir);
  progress(`It now uses the relay. Its earlier settings are kept as ${SETTINGS_BEFORE_RELAY}.`);
}
