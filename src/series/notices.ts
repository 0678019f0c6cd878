import { basename } from 'node:path';
import type { News } from '../campaign/model/campaign.ts';
import { sendNotice } from '../orchestrator/notify.ts';
import type { RunOptions } from '../orchestrator/orchestrate.ts';
import { type Settings, secretNames } from '../orchestrator/settings.ts';
import { oneLine } from '../text/format.ts';

const GATHER_MS = 60_000;
const MOST_LINES = 20;

type Alert = NonNullable<News['alert']>;

/** Tells the person what the members of a series have to say: in one notice a minute, not in hundreds. */
export class Notices {
  private unsent: { kind: Alert; text: string }[] = [];
  private sending: Promise<void> | undefined;
  private dueAt = 0;

  constructor(
    private readonly dir: string,
    private readonly settings: Settings,
    private readonly options: Pick<RunOptions, 'onNews'>,
  ) {}

  hear(memberId: string, news: News): void {
    if (!news.alert) return;
    const text = `${memberId}: ${news.text}`;
    this.options.onNews?.({ ...news, text });
    this.add(news.alert, text);
  }

  /** A line of progress, which is not worth a notice. */
  show(text: string): void {
    this.options.onNews?.({ id: '0', at: new Date().toISOString(), text });
  }

  add(kind: Alert, text: string): void {
    if (this.settings.notify.command ?? this.settings.notify.webhook) this.unsent.push({ kind, text });
  }

  rest(nextAction: string): void {
    this.add('stop', `The work has come to rest. ${nextAction}`);
  }

  sendIfDue(): void {
    if (Date.now() >= this.dueAt) this.send();
  }

  async finish(): Promise<void> {
    await this.sending;
    this.send();
    await this.sending;
  }

  private send(): void {
    const newestFirst = this.unsent.toReversed();
    const [newest] = newestFirst;
    if (!newest || this.sending) return;
    const lines = newestFirst.slice(0, MOST_LINES).map(({ text }) => oneLine(text, 300));
    if (newestFirst.length > MOST_LINES) lines.push(`And ${newestFirst.length - MOST_LINES} more.`);
    const notice = {
      campaign: basename(this.dir),
      kind: newest.kind,
      title: oneLine(newest.text, 100),
      text: lines.join('\n'),
    };
    const { notify } = this.settings;
    this.dueAt = Date.now() + GATHER_MS;
    this.sending = sendNotice(notify, notice, secretNames(this.settings)).then((failure) => {
      if (failure) this.show(failure);
      // With two routes, one has very likely got through; trying again would repeat it all night.
      if (!failure || (notify.command && notify.webhook)) this.unsent = this.unsent.slice(newestFirst.length);
      this.sending = undefined;
    });
  }
}
