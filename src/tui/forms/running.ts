import { BadInput } from '../../errors.ts';
import type { Watch } from '../watch.ts';
import type { Form } from './form.ts';

const detach = (): Promise<typeof import('../../orchestrator/detach.ts')> => import('../../orchestrator/detach.ts');

async function start({ dir, isAlive }: Watch): Promise<string> {
  const { missingKey } = await import('../../orchestrator/routes.ts');
  const problem = !isAlive && missingKey((await import('../../orchestrator/session.ts')).settingsIn(dir));
  if (problem) throw new BadInput(`${problem} :relay switches to it.`);
  return `Orchestrator ${await (await detach()).startDetached(dir)}.`;
}

async function useRelay({ dir }: Watch): Promise<string> {
  const { SETTINGS_BEFORE_RELAY, switchToRelay } = await import('../../orchestrator/use-relay.ts');
  await switchToRelay(dir);
  return `It now uses the relay, and :start sets it going. Its earlier settings are kept as ${SETTINGS_BEFORE_RELAY}.`;
}

function literatureForm({ dir }: Watch): Form {
  const options = [
    { id: 'off', label: 'No query leaves this machine, and no paper is fetched' },
    { id: 'on', label: 'Models may search arXiv and other services, and read web pages' },
  ];
  return {
    id: 'literature',
    label: 'Turn searching the literature off or on',
    fields: [{ name: 'Searching', options }],
    async run(choice) {
      (await import('../../orchestrator/switch-literature.ts')).switchLiterature(dir, choice === 'on');
      return `Searching the literature is ${choice}.`;
    },
  };
}

/** What concerns the orchestrator itself, and so is no command to it. */
export function runningForms(watch: Watch): Form[] {
  const { replay } = watch.campaign;
  const relay: Form = {
    id: 'relay',
    label: 'Use the relay for every role; it needs no key',
    caution: 'You then paste each prompt into a fresh chat, and its reply back into Belay.',
    run: () => useRelay(watch),
  };
  return [
    {
      id: 'start',
      label: 'Start the orchestrator',
      caution: replay ? 'A replay spends nothing.' : 'It goes on after you detach, and may spend up to the cap.',
      run: () => start(watch),
    },
    {
      id: 'stop',
      label: 'Stop the orchestrator',
      caution:
        'Calls that are running are cut short, and charged all that they reserved. To let them finish, pause instead.',
      run: async () => `Orchestrator ${await (await detach()).stopOrchestrator(watch.dir)}.`,
    },
    ...(replay || watch.isAlive ? [] : [relay]),
    ...(replay ? [] : [literatureForm(watch)]),
  ];
}
