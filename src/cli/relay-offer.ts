import { parse, stringify } from 'smol-toml';
import type { SettingsFile } from '../orchestrator/create.ts';
import { missingKey } from '../orchestrator/routes.ts';
import { parseSettings } from '../orchestrator/settings.ts';
import { hasTerminal } from '../text/terminal.ts';
import type { InputOptions } from './inputs.ts';

/** The cap, what may be searched and all else stay as they were set; only the way to the models changes. */
function throughRelay(text: string): string {
  const { roles: _roles, ...kept } = parse(text);
  const settings = stringify({ ...kept, providers: { main: { kind: 'relay' } } });
  return `# You chose the relay, since no key was set. docs/providers.md shows how to use a key.\n\n${settings}\n`;
}

/** The settings for a new campaign. Where they lack a key and a person is there to ask, the relay may take its place. */
export async function offeringRelay(file: SettingsFile, { json, config }: InputOptions): Promise<SettingsFile> {
  if (json || config !== undefined || !file.isOwn || !hasTerminal()) return file;
  const problem = missingKey(parseSettings(file.text, file.path));
  if (!problem) return file;
  const { chooseOnScreen } = await import('../tui/prompts.ts');
  const choice = await chooseOnScreen('No key is set. How shall Belay reach a model?', [
    {
      id: 'relay',
      label: 'Use the relay',
      detail: 'You paste each prompt into a fresh chat, and its reply back into Belay. It needs no key.',
    },
    { id: 'key', label: 'I will set a key', detail: problem },
  ]);
  return choice === 'relay' ? { ...file, text: throughRelay(file.text) } : file;
}
