import type { News } from '../campaign/model/campaign.ts';
import { campaignOf } from '../campaign/state.ts';
import type { Writer } from '../store/writer.ts';
import { oneLine } from '../text/format.ts';
import { sendNotice } from './notify.ts';
import { type Settings, secretNames } from './settings.ts';

/** More than one turn of the loop ever adds. */
const RECENT_NEWS = 200;
const RETRY_MS = 60_000;

/** Tells the person what has happened: every line to the listener, and each alert by the `notify` settings. */
export class Announcer {
  private readonly name: string;
  private shownSeq: number;
  private sending: Promise<void> | undefined;
  private retryAt = 0;
  private hasFailed = false;

  constructor(
    private readonly writer: Writer,
    private readonly onNews: (news: News) => void,
    /** A series gathers the alerts of its members, and sends them itself. */
    private readonly sendsNotices = true,
  ) {
    this.name = campaignOf(writer.state).name;
    this.shownSeq = writer.head().seq;
  }

  announce(settings: Settings): void {
    const fresh = this.writer.head().seq > this.shownSeq ? this.newsAfter(this.shownSeq) : [];
    this.shownSeq = this.writer.head().seq;
    for (const news of fresh) this.onNews(news);
    const isWanted = settings.notify.command ?? settings.notify.webhook;
    if (!isWanted || this.sending || Date.now() < this.retryAt) return;
    this.sending = this.sendAlerts(settings).finally(() => {
      this.sending = undefined;
    });
  }

  async finish(settings: Settings): Promise<void> {
    await this.sending;
    this.retryAt = 0;
    this.announce(settings);
    await this.sending;
  }

  /** For what cannot be logged, such as a full disk. */
  async tellDirectly(settings: Settings, text: string): Promise<void> {
    const news: News = { id: '0', at: new Date().toISOString(), text, alert: 'stop' };
    this.onNews(news);
    await this.send(settings, news);
  }

  private newsAfter(seq: number): News[] {
    return this.writer.state.news.last(RECENT_NEWS).filter(({ id }) => Number(id) > seq);
  }

  private async send(settings: Settings, { alert = 'stop', text }: News): Promise<string | undefined> {
    if (!this.sendsNotices) return undefined;
    const notice = { campaign: this.name, kind: alert, title: oneLine(text, 100), text };
    return sendNotice(settings.notify, notice, secretNames(settings));
  }

  /** The position is stored, so that an alert raised just before a crash, or while the network was down, is still sent. */
  private async sendAlerts(settings: Settings): Promise<void> {
    const next = (): News | undefined =>
      this.newsAfter(Number(this.writer.meta('notified') ?? 0)).find(({ alert }) => alert);
    try {
      for (let news = next(); news; news = next()) {
        const failure = await this.send(settings, news);
        if (failure && !this.hasFailed) this.writer.append({ type: 'noted', text: failure });
        this.hasFailed = failure !== undefined;
        // With two routes, one has very likely got through; trying again would repeat it all night.
        if (failure && !(settings.notify.command && settings.notify.webhook)) throw new Error(failure);
        this.writer.setMeta('notified', news.id);
      }
    } catch {
      this.retryAt = Date.now() + RETRY_MS;
    }
  }
}
