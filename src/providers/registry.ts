import type { Provider } from './provider.ts';
import type { ProviderSettings } from './settings.ts';

interface Surroundings {
  secretNames: string[];
  paced: boolean;
}

/** Each kind is loaded when first used, since an SDK takes longer to load than most commands take to run. */
export async function connect(settings: ProviderSettings, { secretNames, paced }: Surroundings): Promise<Provider> {
  const key = (name: string | undefined): string | undefined => name && process.env[name]?.trim();
  switch (settings.kind) {
    case 'anthropic':
      return (await import('./anthropic.ts')).anthropicProvider(settings, key(settings.api_key_env) ?? '');
    case 'openai':
      return (await import('./openai.ts')).openaiProvider(settings, key(settings.api_key_env));
    case 'command':
      return (await import('./command.ts')).commandProvider(settings, secretNames);
    case 'replay':
      return (await import('./replay.ts')).replayProvider(settings.recording, paced);
    case 'relay':
      throw new Error('A relay call is a pair of files, not a request');
  }
}
