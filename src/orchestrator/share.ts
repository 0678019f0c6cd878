import { join } from 'node:path';
import { servesQuestion } from '../campaign/ask/conversation.ts';
import type { Campaign } from '../campaign/model/campaign.ts';
import type { Job } from '../campaign/model/job.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { leftUsd, mayLowerLimit, type Purchase } from '../campaign/work/budget.ts';
import type { Throttle } from '../providers/throttle.ts';
import { isRunning } from '../store/lock.ts';
import { type Purse, purseAround } from '../store/purse.ts';
import type { Writer } from '../store/writer.ts';
import type { Route } from './routes.ts';

/** The key in `meta` of the series' cap as the member last saw it. Only a member of a series has it. */
const SERIES_CAP = 'series-cap';
const POLL_MS = 500;

/** `wait`: for a moment, with the orchestrator staying up. Otherwise, why the job cannot start as things are. */
export type Turn = 'go' | 'wait' | { hold: Hold };

export const HOLDS = {
  money:
    'The cap of its series does not cover the next call: raise usd under [budget], or use `belay budget` on the folder above',
  paused: 'Its series is paused. Go on with `belay resume` on the folder above',
  turn: 'Its sweep lets problems go first that have had fewer attempts',
  provider: 'Another member of its series met a rate limit, which holds for all of them',
} as const;
export type Hold = keyof typeof HOLDS;

/** The series that runs a campaign beside others in one process. A member that is run by hand has none. */
export interface Company {
  throttleFor(route: Route): Throttle;
  turnOf(state: State, job: Job, route: Route): Turn;
  /** Called after each step. `wake` makes the member look again. */
  hear(report: { state: State; isWaiting: boolean; holds: Set<Hold>; wake(): void }): void;
}

/** A member's part in its series. Nothing is bought that the series' purse has not reserved first. */
export class Share {
  /** A call could start once other members' calls have ended. */
  isWaiting = false;
  private poll?: NodeJS.Timeout;
  private holds = new Set<Hold>();

  constructor(
    private readonly writer: Writer,
    private readonly purse: Purse,
    private readonly folder: string,
    private readonly wake: () => void,
    readonly company?: Company,
  ) {}

  /** The member's own cap follows that of the series, so that a lower one set on the member lasts until that changes. */
  beforeStep(): void {
    const { writer } = this;
    const { capUsd } = this.purse.terms();
    this.isWaiting = false;
    this.holds = new Set();
    if (writer.meta(SERIES_CAP) === String(capUsd)) return;
    writer.transaction(() => {
      if (campaignOf(writer.state).capUsd !== capUsd) writer.append({ type: 'cap_set', capUsd });
      markMember(writer, capUsd);
    });
  }

  hasTurn(job: Job, route: Route): boolean {
    if (this.purse.terms().paused && !servesQuestion(job)) return this.heed({ hold: 'paused' });
    return this.heed(this.company?.turnOf(this.writer.state, job, route) ?? 'go');
  }

  /** The member's budget, or that of its series in the same form if that has less left. */
  tighterBudget(): Campaign {
    const own = campaignOf(this.writer.state);
    // A series opens no budget gate, so the standing order takes effect by itself.
    const usesRest = own.usesRest || own.standingOrders.budget === 'use-rest';
    this.giveBack();
    const whole = { ...own, ...this.purse.total(), capUsd: this.purse.terms().capUsd, baseUsd: 0, usesRest };
    return leftUsd(own) < leftUsd(whole) ? own : whole;
  }

  reserve(purchase: Purchase): boolean {
    const { purse, folder } = this;
    const { reserveUsd } = purchase;
    const thenUsd = purchase.thenUsd > 0 && mayLowerLimit(this.tighterBudget()) ? 0 : purchase.thenUsd;
    if (reserveUsd + thenUsd === 0) return true;
    const { spentUsd, reservedUsd } = campaignOf(this.writer.state);
    if (purse.reserve(folder, { spentUsd, reservedUsd }, reserveUsd, thenUsd)) return true;
    // The reservation of a member that has crashed does not come back by waiting.
    const mayFitLater = reservedUsd > 0 || purse.reserving().some((other) => isRunning(join(purse.dir, other)));
    return this.heed(mayFitLater ? 'wait' : { hold: 'money' });
  }

  /** The calls that all members have made to a provider, with the one that this member is about to make. */
  callsInAll(provider: string, own: number, most: number): number {
    return this.purse.countCalls(this.folder, provider, own, most);
  }

  afterStep(): void {
    const { writer, isWaiting, holds, wake } = this;
    const [hold] = holds;
    const reason = hold && HOLDS[hold];
    if (reason !== campaignOf(writer.state).heldBySeries) writer.append({ type: 'series_held', reason });
    this.giveBack();
    // Nobody tells a member that is run by hand when the others' calls end.
    if (isWaiting && !this.company) this.poll ??= setInterval(wake, POLL_MS);
    this.company?.hear({ state: writer.state, isWaiting, holds, wake });
  }

  /** Returns to the purse what ended calls did not cost. */
  giveBack(): void {
    this.purse.hold(this.folder, campaignOf(this.writer.state));
  }

  close(): void {
    clearInterval(this.poll);
    this.purse.close();
  }

  private heed(turn: Turn): boolean {
    if (turn === 'wait') this.isWaiting = true;
    else if (turn !== 'go') this.holds.add(turn.hold);
    return turn === 'go';
  }
}

export function markMember(writer: Writer, capUsd: number): void {
  writer.setMeta(SERIES_CAP, String(capUsd));
}

/** Nothing for a campaign that stands alone. One that has left its series must ask what it may spend by itself. */
export function shareOf(writer: Writer, wake: () => void, company?: Company): Share | undefined {
  const membership = purseAround(writer.dir);
  if (membership) return new Share(writer, membership.purse, membership.folder, wake, company);
  if (!writer.meta(SERIES_CAP)) return undefined;
  writer.transaction(() => {
    const reason = 'This campaign has left its series, whose cap it shared with the others.';
    writer.append({ type: 'series_held' }, { type: 'spending_doubted', reason });
    writer.setMeta(SERIES_CAP, '');
  });
  return undefined;
}
