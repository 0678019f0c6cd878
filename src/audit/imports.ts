import type { Command } from '../campaign/commands/command.ts';
import type { Event } from '../campaign/events.ts';
import type { Report } from './calls.ts';

/** Only the person imports a result or vouches for one, so each such event follows from their command. */
export class ImportAuditor {
  private command: Command | undefined;

  constructor(private readonly report: Report) {}

  examine(event: Event): void {
    const { command } = this;
    if (event.type === 'command_received') this.command = event.refusal ? undefined : event.command;
    if (event.type === 'import_vouched') {
      const isMeant = command?.type === 'vouch' && ['ALL', event.id].includes(command.cardId.toUpperCase());
      if (!isMeant) this.report('gates', [event.id], `${event.id} is said to be vouched for, but the person did not.`);
    }
    if (event.type === 'import_renewed' && command?.type !== 'import')
      this.report('gates', [event.id], `${event.id} was changed with no new audit of its campaign.`);
    for (const { id, text, imported } of event.type === 'cards_added' ? event.cards : []) {
      const card = JSON.stringify({ ...imported, text });
      const isOffered = (): boolean =>
        command?.type === 'import' &&
        command.offers.some(({ text: offered, ...rest }) => JSON.stringify({ ...rest, text: offered }) === card);
      if (imported && !isOffered()) this.report('verbatim', [id], `${id} is not what was read from its campaign.`);
    }
  }
}
