import { macrosAgreedByAll } from '../campaign/amend/macros.ts';
import type { Campaign, News } from '../campaign/model/campaign.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { mathRenderer } from '../latex/screen/math.ts';
import { type Graph, indexRecord } from '../record/graph.ts';
import type { Liveness } from '../store/lock.ts';
import { livenessWithSeries } from '../store/purse.ts';
import type { Store } from '../store/store.ts';
import { readSeen, type Seen, saveSeen } from './seen.ts';

/** A little over four a second, so that a late timer still leaves four. */
export const TICK_MS = 240;
const TICKS_PER_BEAT = 4;
/** After this long without a key the person is away, and what they had seen stops being new. */
const AWAY_MS = 5 * 60_000;
/** A long record is read again seldom enough to take this share of the time. */
const RECORD_SHARE = 0.02;

/** The campaign as the screen follows it. It only reads. */
export class Watch {
  readonly state: State;
  readonly dir: string;
  campaign: Campaign;
  liveness: Liveness['state'];
  /** Rises whenever pages must be built again. */
  version = 0;
  /** For the focused stream. */
  ticks = 0;
  /** The time, moved on about once a second, for all else that changes by itself. */
  now: number = Date.now();
  seen?: Seen;
  showsSource = false;
  /** Called when the run record has been read, so that its page need not wait for a tick. */
  onRecord?: () => void;
  private seq: number;
  private looked?: Seen;
  private saved?: Seen;
  private render: (text: string) => string;
  private record?: { graph: Graph; seq: number; freshUntil: number };
  private recordFailure?: unknown;
  private isLoading = false;

  constructor(readonly store: Store) {
    this.state = store.state;
    this.dir = store.dir;
    this.seq = store.head().seq;
    this.campaign = campaignOf(this.state);
    this.liveness = livenessWithSeries(this.dir);
    this.render = mathRenderer(macrosAgreedByAll(this.state));
    const seen = readSeen(this.campaign.uuid);
    // A restored copy may be behind what was seen of the original.
    this.seen = seen && seen.seq <= this.seq ? seen : undefined;
  }

  readonly math = (text: string): string => (this.showsSource ? text : this.render(text));

  get isAlive(): boolean {
    return this.liveness === 'running' || this.liveness === 'silent';
  }

  isNew(news: News): boolean {
    return this.seen !== undefined && Number(news.id) > this.seen.seq;
  }

  look(): void {
    this.looked = { seq: this.seq, spentUsd: this.campaign.spentUsd, at: Date.now() };
  }

  remember(): void {
    if (!this.looked || this.looked.seq === this.saved?.seq) return;
    saveSeen(this.campaign.uuid, this.looked);
    this.saved = this.looked;
  }

  /** Gives what the person should be told at once. */
  tick(): string[] {
    return [...(++this.ticks % TICKS_PER_BEAT === 0 ? this.beat() : []), ...this.catchUp()];
  }

  private beat(): string[] {
    this.now = Date.now();
    this.remember();
    const [liveness, seen] = [this.liveness, this.seen];
    if (this.looked && this.now - this.looked.at > AWAY_MS) this.seen = this.looked;
    this.liveness = livenessWithSeries(this.dir);
    if (this.liveness !== liveness || this.seen !== seen) this.version++;
    const isLost = this.liveness !== liveness && (this.liveness === 'dead' || this.liveness === 'silent');
    return isLost ? [`The orchestrator is ${this.liveness}`] : [];
  }

  private catchUp(): string[] {
    const [before, { seq }] = [this.seq, this.store.head()];
    if (seq === before) return [];
    this.seq = seq;
    const meanings = ({ amendments, counters }: Campaign): string =>
      [amendments, counters.I, counters.G, counters.S].join();
    const known = meanings(this.campaign);
    this.campaign = campaignOf(this.state);
    if (this.campaign.macros && meanings(this.campaign) !== known)
      this.render = mathRenderer(macrosAgreedByAll(this.state));
    this.version++;
    // An event makes at most one line, but a few may have come since the head was read.
    const news = this.state.news.last(Math.min(seq - before, 1000) + 20);
    return news.filter(({ id, alert }) => alert && Number(id) > before && Number(id) <= seq).map(({ text }) => text);
  }

  /** The run record, once it has been read. Only the pictures ask for it, so nothing else pays for it. */
  graph(): Graph | undefined {
    if (this.recordFailure) throw this.recordFailure;
    const { record } = this;
    if (!this.isLoading && (!record || (record.seq !== this.seq && Date.now() > record.freshUntil))) {
      this.isLoading = true;
      void this.loadRecord();
    }
    return record?.graph;
  }

  private async loadRecord(): Promise<void> {
    try {
      const { recordInTurns } = await import('../reports/record/index.ts');
      const [seq, start] = [this.seq, Date.now()];
      const graph = indexRecord(await recordInTurns(this.store));
      this.record = { graph, seq, freshUntil: start + (Date.now() - start) / RECORD_SHARE };
    } catch (error) {
      this.recordFailure = error;
    }
    this.isLoading = false;
    this.version++;
    this.onRecord?.();
  }
}
