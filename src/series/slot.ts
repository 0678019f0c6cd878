import { join } from 'node:path';
import { PASSES } from '../campaign/limits.ts';
import type { Campaign } from '../campaign/model/campaign.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { BadInput, messageOf } from '../errors.ts';
import type { Hold } from '../orchestrator/share.ts';
import { SETTINGS_FILE } from '../store/layout.ts';
import { withStore } from '../store/open.ts';
import type { Store } from '../store/store.ts';
import { logStamp, mailStamps, stampOf } from './changes.ts';
import { goesFurther, progressOf, turnNumberOf } from './sweep/progress.ts';

/** What the series needs to know of a member, to say when it should run. */
export interface Needs {
  rootId: string;
  hasBegun: boolean;
  hasJobs: boolean;
  turnNumber: number;
  /** All that it still wants is a further attempt. */
  wantsOnlyMore: boolean;
  progress: number;
  /** The most that it is likely to have reserved at one time. */
  workingUsd: number;
  relayCalls: string[];
  /** When each job that a provider turned away may try again. One that waits for something else keeps a time long past. */
  retryTimes: number[];
}

function workingUsd({ policy: { ceilingsUsd: usd, team }, mode }: Campaign): number {
  const passesUsd = PASSES * (usd.verifier ?? 0);
  if (mode === 'verify') return passesUsd;
  return mode === 'prove'
    ? Math.max(passesUsd, (usd.prover ?? 0) + (usd.refuter ?? 0))
    : (team.agents + 1) * (usd.solver ?? 0);
}

export function needsOf(state: State): Needs {
  const campaign = campaignOf(state);
  const [jobs, calls] = [state.jobs.open(), state.calls.open()];
  const isQuiet = calls.length + state.tasks.open().length === 0;
  return {
    rootId: campaign.rootId,
    hasBegun: campaign.callsFinished + calls.length > 0,
    hasJobs: jobs.length > 0 || !isQuiet,
    turnNumber: turnNumberOf(state),
    wantsOnlyMore: isQuiet && jobs.length > 0 && jobs.every((job) => goesFurther(state, job)),
    progress: progressOf(state),
    workingUsd: workingUsd(campaign),
    relayCalls: calls.flatMap(({ id, providerKind }) => (providerKind === 'relay' ? [id] : [])),
    retryTimes: jobs.flatMap(({ trouble }) => (trouble?.retryAt ? [Date.parse(trouble.retryAt)] : [])),
  };
}

/** A member as its running series follows it. It is open only while it has work, so a series may have thousands. */
export class Slot {
  readonly dir: string;
  /** Nothing when its log cannot be read. */
  needs?: Needs;
  /** Something has happened that its orchestrator should see. */
  isDue = false;
  /** Set while the series runs it. `wake` comes with its first step. */
  session?: { stop: AbortController; ended: Promise<void>; wake?: () => void; isWaiting: boolean; calls: number };
  /** Why its last step started nothing, and what was left of the cap then. */
  holds = new Set<Hold>();
  leftUsd = 0;
  openedAt = 0;
  private seq = -1;
  private stamps = { log: '', settings: '' };
  private readonly mail = new Set<string>();

  constructor(
    parent: string,
    folder: string,
    readonly id: string,
    private readonly onRead: (state: State) => void,
  ) {
    this.dir = join(parent, folder);
  }

  /** Looks for what has changed in its folder. Gives the reason if its log has become unreadable. */
  async look({ afterOwnSession = false } = {}): Promise<string | undefined> {
    const stamps = { log: logStamp(this.dir), settings: stampOf(join(this.dir, SETTINGS_FILE)) };
    try {
      if (stamps.log !== this.stamps.log) await withStore(this.dir, (store) => this.read(store, afterOwnSession));
    } catch (error) {
      if (!(error instanceof BadInput)) throw error;
      this.needs = undefined;
      return messageOf(error);
    } finally {
      if (stamps.settings !== this.stamps.settings && this.needs?.hasJobs) this.release();
      this.stamps = stamps;
    }
    for (const stamp of mailStamps(this.dir, this.needs?.relayCalls ?? [])) {
      this.isDue ||= !this.mail.has(stamp);
      this.mail.add(stamp);
    }
    return undefined;
  }

  /** Whether a wait for a provider has ended since it was last opened. */
  mayRetry(now: number): boolean {
    return this.needs?.retryTimes.some((time) => this.openedAt < time && time <= now) === true;
  }

  /** Whatever held it back may no longer do so. */
  release(): void {
    this.isDue = true;
    this.holds = new Set();
  }

  private read(store: Store, afterOwnSession: boolean): void {
    const { seq } = store.head();
    this.needs = store.snapshot(needsOf);
    this.onRead(store.state);
    // A log that ends otherwise holds a command, or a crash, that no orchestrator has followed up.
    const isAtRest = store.eventAt(seq, 'session_ended') !== undefined;
    if (seq !== this.seq && !afterOwnSession && (this.needs.hasJobs || !isAtRest)) this.release();
    this.seq = seq;
  }
}
