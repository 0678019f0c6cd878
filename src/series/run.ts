import { existsSync, rmSync } from 'node:fs';
import type { Job } from '../campaign/model/job.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { BadInput, messageOf, Waiting } from '../errors.ts';
import { sendCommand } from '../orchestrator/client.ts';
import { stopPath } from '../orchestrator/detach.ts';
import { Doorbell } from '../orchestrator/doorbell.ts';
import { type Ending, lockFor, orchestrate, type RunOptions } from '../orchestrator/orchestrate.ts';
import type { Route } from '../orchestrator/routes.ts';
import { usableSettings } from '../orchestrator/session.ts';
import type { Settings } from '../orchestrator/settings.ts';
import type { Company, Turn } from '../orchestrator/share.ts';
import { runTool } from '../orchestrator/tools.ts';
import { isCampaign, isSeries, SERIES_FILE } from '../store/layout.ts';
import { HEARTBEAT_MS, isRunning, type Lock } from '../store/lock.ts';
import { withStore } from '../store/open.ts';
import { type Purse, type Terms, withPurse } from '../store/purse.ts';
import { Limits } from './limits.ts';
import { Notices } from './notices.ts';
import { type Needs, needsOf, Slot } from './slot.ts';
import { goesFurther } from './sweep/progress.ts';
import { SeriesTable } from './table.ts';

/** Each open member takes a dozen file handles, and some systems allow a process only 1,024. */
const MOST_OPEN = 64;
const TICK_MS = 500;
const LOOK_EVERY_MS = 2000;
const AFTER_FULL_DISK_MS = 60_000;

export interface SeriesOptions extends Pick<RunOptions, 'stay' | 'signal' | 'onNews' | 'onReady' | 'world'> {
  /** The folders of the members to run, if not all. The cap covers the others all the same. */
  only?: string[];
}

/** The turn that the others must let this member have. They wait for every first attempt to end, and for later ones only to begin. */
function turnAwaitedBy({ needs, session, isDue, holds }: Slot): number {
  if (!needs) return Number.POSITIVE_INFINITY;
  const isQueued = isDue || holds.size > 0;
  const isAwaited = needs.turnNumber === 0 ? session || isQueued : isQueued && needs.progress > 0;
  return isAwaited ? needs.turnNumber : Number.POSITIVE_INFINITY;
}

/** Within a turn, what has begun goes first, and of that the most progress. Otherwise the person's order stands. */
function inOrderOfOpening({ needs: a }: Slot, { needs: b }: Slot): number {
  if (!a || !b) return 0;
  return a.turnNumber - b.turnNumber || Number(b.hasBegun) - Number(a.hasBegun) || b.progress - a.progress;
}

/** Opens the members that have work, as far as the money and the providers allow, and puts them down again. */
class Runner {
  private readonly doorbell = new Doorbell();
  private readonly limits = new Limits();
  private readonly slots: Slot[];
  private readonly failures: unknown[] = [];
  private terms: Terms;
  private lookedAt = 0;
  private wokenAt = 0;
  private opensAt = 0;
  /** In a sweep, no problem may go past this turn for now. */
  private turnNumber = 0;
  private hasWorked = true;

  constructor(
    private readonly purse: Purse,
    private readonly lock: Lock,
    private readonly notices: Notices,
    private readonly options: SeriesOptions,
  ) {
    const only = options.only && new Set(options.only);
    this.terms = purse.terms();
    this.slots = purse
      .entries()
      .filter(({ folder }) => only?.has(folder) ?? true)
      .map(
        ({ folder, id }) =>
          new Slot(purse.dir, folder, id, (state) => {
            this.limits.learnFrom(state);
            purse.catchUp(folder, campaignOf(state));
          }),
      );
  }

  async run(): Promise<Ending> {
    const { signal, stay } = this.options;
    signal?.addEventListener('abort', this.doorbell.ring);
    try {
      while (this.isInPlace() && !signal?.aborted && !existsSync(stopPath(this.purse.dir))) {
        if (!(await this.turn())) {
          if (!stay) break;
          await this.announceRest();
        }
        await this.doorbell.wait(TICK_MS);
      }
    } finally {
      signal?.removeEventListener('abort', this.doorbell.ring);
      await this.closeAll();
    }
    if (!this.isInPlace())
      throw new Waiting(`${this.purse.dir} was moved, or lost its lock or its ${SERIES_FILE}; start it again.`);
    if (this.failures.length > 0 && !stay) throw this.failures[0];
    if (signal?.aborted || existsSync(stopPath(this.purse.dir))) {
      this.notices.add('stop', 'Orchestrator stopped: you stopped it');
      return 'stopped';
    }
    await this.announceRest();
    return this.slots.some(({ isDue, needs }) => isDue || needs?.hasJobs !== false) ? 'waiting' : 'finished';
  }

  private isInPlace(): boolean {
    return this.lock.isInPlace() && isSeries(this.purse.dir);
  }

  private async closeAll(): Promise<void> {
    const { signal } = this.options;
    const sessions = this.slots.flatMap(({ session }) => session ?? []);
    const stopAll = (): void => {
      for (const { stop } of sessions) stop.abort();
    };
    // The members of a folder that has been moved buy nothing more, and finish the calls that are paid for.
    if (signal?.aborted || existsSync(this.purse.dir)) stopAll();
    signal?.addEventListener('abort', stopAll);
    await Promise.all(sessions.map(({ ended }) => ended));
    signal?.removeEventListener('abort', stopAll);
  }

  /** Says whether any member is open. */
  private async turn(): Promise<boolean> {
    this.terms = this.purse.terms();
    const isLastLook = !this.options.stay && !this.slots.some(({ session, isDue }) => session || isDue);
    if (isLastLook || Date.now() - this.lookedAt >= LOOK_EVERY_MS) await this.lookAround();
    if (Date.now() - this.wokenAt >= TICK_MS) this.wakeWaiting();
    this.turnNumber = Math.min(...this.slots.map(turnAwaitedBy));
    this.releaseHeld();
    const next = this.nextToOpen();
    if (next) this.open(next);
    this.notices.sendIfDue();
    return this.slots.some(({ session }) => session);
  }

  private async lookAround(): Promise<void> {
    for (const slot of this.slots) {
      const problem = slot.session ? undefined : await slot.look();
      if (problem) this.tell(slot, problem);
    }
    this.lookedAt = Date.now();
  }

  private wakeWaiting(): void {
    for (const { session } of this.slots) if (session?.isWaiting) session.wake?.();
    this.wokenAt = Date.now();
  }

  private releaseHeld(): void {
    const [now, leftUsd] = [Date.now(), this.purse.leftUsd()];
    for (const slot of this.slots) {
      const { holds, needs, session } = slot;
      const isFree =
        (holds.has('money') && leftUsd > slot.leftUsd) ||
        (holds.has('paused') && !this.terms.paused) ||
        (holds.has('turn') && needs && this.mayGoFurther(needs)) ||
        (holds.has('provider') && now >= this.limits.endAt);
      if (isFree && session) session.wake?.();
      // In the foreground, a member that has given up on its provider is not taken up again.
      const mayRetry = this.options.stay && slot.mayRetry(now);
      if (!session && (isFree || mayRetry)) slot.release();
    }
  }

  /** One at a time, and only while nobody who is open has to wait, so that what was begun is finished first. */
  private nextToOpen(): Slot | undefined {
    const open = this.slots.filter(({ session }) => session);
    const isCrowded = open.length >= MOST_OPEN || open.some(({ session }) => session?.isWaiting);
    if (isCrowded || Date.now() < this.opensAt) return undefined;
    // Where one could not be paid for, a fresh one would only buy half of a beginning.
    const mayBegin = !this.slots.some(({ holds }) => holds.has('money') || holds.has('provider')) && !this.terms.paused;
    const [next] = this.slots
      .filter(({ isDue, session, needs }) => isDue && !session && needs && (mayBegin || needs.hasBegun))
      .sort(inOrderOfOpening);
    if (next && isRunning(next.dir)) {
      // The person runs it by hand. It is due again when its log changes.
      next.isDue = false;
      return this.nextToOpen();
    }
    if (!next || open.length === 0) return next;
    const neededUsd = [...open, next].reduce((sum, { needs }) => sum + (needs?.workingUsd ?? 0), 0);
    return neededUsd === 0 || neededUsd <= this.terms.capUsd - this.purse.total().spentUsd ? next : undefined;
  }

  private open(slot: Slot): void {
    const stop = new AbortController();
    slot.isDue = false;
    slot.openedAt = Date.now();
    slot.holds = new Set();
    this.hasWorked = true;
    const ended = this.work(slot, stop.signal).finally(() => {
      slot.session = undefined;
      this.wakeWaiting();
      this.doorbell.ring();
    });
    slot.session = { stop, ended, isWaiting: true, calls: 0 };
  }

  /** What goes wrong with one member is told, and costs the others nothing. */
  private async work(slot: Slot, signal: AbortSignal): Promise<void> {
    const { world } = this.options;
    try {
      const ending = await orchestrate(slot.dir, {
        signal,
        company: this.companyFor(slot),
        onNews: (news) => this.notices.hear(slot.id, news),
        world: { ...world, runTool: this.limits.rationing(world?.runTool ?? runTool) },
      });
      await slot.look({ afterOwnSession: true });
      if (ending === 'disk-full') [slot.isDue, this.opensAt] = [true, Date.now() + AFTER_FULL_DISK_MS];
      if (ending === 'finished') this.notices.show(`${slot.id}: finished`);
      if (ending === 'waiting') await this.setAsideIfBarren(slot);
    } catch (error) {
      if (!(error instanceof BadInput || error instanceof Waiting)) this.failures.push(error);
      this.tell(slot, messageOf(error));
      await slot.look({ afterOwnSession: true });
      slot.holds = new Set();
    }
  }

  private async setAsideIfBarren(slot: Slot): Promise<void> {
    const { needs, holds, dir } = slot;
    if (!holds.has('turn') || !needs?.wantsOnlyMore || needs.progress > 0) return;
    const reason = `The first attempt left nothing to build on. \`belay hint\` with --for ${needs.rootId} earns it more`;
    await sendCommand(dir, { type: 'skip', claimId: needs.rootId, reason });
    await slot.look();
  }

  private mayGoFurther({ progress, turnNumber }: Pick<Needs, 'progress' | 'turnNumber'>): boolean {
    return progress > 0 && turnNumber <= this.turnNumber;
  }

  private turnOf(state: State, job: Job, route: Route): Turn {
    const mustYield = this.terms.kind === 'sweep' && goesFurther(state, job) && !this.mayGoFurther(needsOf(state));
    return mustYield ? { hold: 'turn' } : this.limits.turnAt(route, campaignOf(state).policy);
  }

  private companyFor(slot: Slot): Company {
    return {
      throttleFor: (route) => this.limits.throttleFor(route),
      turnOf: (state, job, route) => this.turnOf(state, job, route),
      hear: ({ state, isWaiting, holds, wake }) => {
        const { session } = slot;
        if (!session) return;
        const calls = state.calls.open().length;
        const hasFreed = calls < session.calls;
        Object.assign(session, { isWaiting, wake, calls });
        Object.assign(slot, { needs: needsOf(state), holds, leftUsd: this.purse.leftUsd() });
        this.limits.learnFrom(state);
        if (hasFreed) this.wakeWaiting();
        this.doorbell.ring();
      },
    };
  }

  private tell({ id }: Slot, text: string): void {
    this.notices.hear(id, { id: '0', at: new Date().toISOString(), text, alert: 'stop' });
  }

  private async announceRest(): Promise<void> {
    if (!this.hasWorked) return;
    this.hasWorked = false;
    this.notices.rest((await new SeriesTable(this.purse).read()).nextAction);
  }
}

/** The settings of the first member, once it is clear that they may be acted on and can work. */
export async function seriesSettings(purse: Purse): Promise<Settings> {
  const first = purse.dirs().find(isCampaign);
  if (!first) throw new BadInput(`${purse.dir} has no members; run the command that made it again.`);
  return withStore(first, usableSettings);
}

function beat(lock: Lock): void {
  try {
    lock.beat();
  } catch {
    // The disk is full, which the members report.
  }
}

/** Runs a series as its one orchestrator, until it is stopped or (unless it stays) no member can proceed. */
export function runMembers(dir: string, options: SeriesOptions = {}): Promise<Ending> {
  return withPurse(dir, async (purse) => {
    const notices = new Notices(purse.dir, await seriesSettings(purse), options);
    const lock = await lockFor(dir);
    const heart = setInterval(() => beat(lock), HEARTBEAT_MS);
    try {
      rmSync(stopPath(dir), { force: true });
      options.onReady?.();
      const ending = await new Runner(purse, lock, notices, options).run();
      lock.release();
      return ending;
    } catch (error) {
      notices.add('stop', `The orchestrator failed and has stopped: ${messageOf(error)}`);
      lock.release('crashed');
      throw error;
    } finally {
      clearInterval(heart);
      await notices.finish();
    }
  });
}
