import { existsSync, rmSync } from 'node:fs';
import { servesQuestion } from '../campaign/ask/conversation.ts';
import type { News } from '../campaign/model/campaign.ts';
import { campaignOf, type State } from '../campaign/state.ts';
import { nextAction } from '../campaign/status.ts';
import { standingTrouble } from '../campaign/work/jobs.ts';
import { messageOf } from '../errors.ts';
import { writeFiles, writePdfs } from '../folder/write.ts';
import { connect } from '../providers/registry.ts';
import { DISK_FULL, hasRoom, isDiskFull } from '../store/disk.ts';
import { Foothold, type Loss } from '../store/foothold.ts';
import { runPath } from '../store/layout.ts';
import { alreadyRunning, HEARTBEAT_MS, isRunning, type Lock, takeLock } from '../store/lock.ts';
import { withStore } from '../store/open.ts';
import { drainQueue, hasQueued } from '../store/queue.ts';
import { openWriter, type Writer } from '../store/writer.ts';
import { cancelJobsExcept } from '../tools/sandbox/index.ts';
import { Announcer } from './announcer.ts';
import { cancelledInRecording, playNextMove } from './autopilot.ts';
import { isBatched } from './batches.ts';
import { Checkpointer, type CheckpointMaker } from './checkpoint.ts';
import { carryOutQueue } from './client.ts';
import { stopPath } from './detach.ts';
import { Doorbell } from './doorbell.ts';
import { Engine, type World } from './engine.ts';
import { syncLeanFolder } from './lean-folder.ts';
import { Lineage } from './lineage.ts';
import { Mailbox } from './mailbox.ts';
import { mayCostMoney } from './routes.ts';
import { beginSession, settingsWatcher, usableSettings } from './session.ts';
import { followImports } from './setbacks.ts';
import { type Settings, secretNames } from './settings.ts';
import { type Company, type Share, shareOf } from './share.ts';
import { jobsFolder } from './tool.ts';
import { describeSandbox, hasNewMaterial, runTool } from './tools.ts';
import { watchCampaign } from './watch.ts';

const FILES_EVERY_MS = 1000;
const IMPORTS_EVERY_MS = 5000;
const LOST_POLL_MS = 200;
const LOCK_PATIENCE_MS = 20_000;
/** In the foreground, a provider is waited for only this long and this often. */
const FOREGROUND = { waitMs: 120_000, failures: 5 };

export interface RunOptions {
  /** Stay up while waiting for the person, money or a provider. */
  stay?: boolean;
  /** In a replay, give the recorded answers at gates. */
  headless?: boolean;
  /** Make the PDFs before a run in the foreground ends. One that stays makes them as it goes. */
  typeset?: boolean;
  /** Answer the person's questions, and start nothing else. */
  onlyQuestions?: boolean;
  signal?: AbortSignal;
  onNews?: (news: News) => void;
  /** The lock is held, and the campaign has resumed. */
  onReady?: () => void;
  company?: Company;
  makeCheckpoint?: CheckpointMaker;
  world?: Partial<Omit<World, 'wake' | 'share'>>;
}

export type Ending = 'finished' | 'waiting' | 'stopped' | 'disk-full' | 'lost';

function isWaiting(state: State): boolean {
  return campaignOf(state).paused || [state.gates, state.jobs, state.tasks].some((table) => table.open().length > 0);
}

/** The loop around the engine: it takes in what the person has left, and tells them what has happened. */
class Orchestrator {
  private readonly doorbell = new Doorbell();
  private readonly engine: Engine;
  private readonly share: Share | undefined;
  private readonly mailbox: Mailbox;
  private readonly announcer: Announcer;
  private readonly checkpointer: Checkpointer;
  private readonly rereadSettings: () => Settings | undefined;
  private readonly closing = new AbortController();
  private filesWritten = { seq: -1, at: 0 };
  private typesetting: Promise<void> | undefined;
  private isDiskFull = false;
  private importsFollowedAt = 0;
  private lineage: Lineage | undefined;

  constructor(
    private readonly writer: Writer,
    private readonly foothold: Foothold,
    settings: Settings,
    private readonly options: RunOptions,
  ) {
    this.share = shareOf(writer, this.doorbell.ring, options.company);
    this.engine = new Engine(writer, settings, {
      connect: (provider, current) =>
        connect(provider, { secretNames: secretNames(current), paced: options.stay === true }),
      runTool,
      random: Math.random,
      ...options.world,
      wake: this.doorbell.ring,
      share: this.share,
      only: options.onlyQuestions ? servesQuestion : undefined,
      isHeld: cancelledInRecording(writer.state),
    });
    this.mailbox = new Mailbox(writer);
    this.announcer = new Announcer(writer, options.onNews ?? (() => {}), !options.company);
    this.checkpointer = new Checkpointer(writer, this.doorbell.ring, options.makeCheckpoint);
    this.rereadSettings = settingsWatcher(writer);
  }

  async run(lock: Lock): Promise<Ending> {
    const { writer, engine, options } = this;
    rmSync(stopPath(writer.dir), { force: true });
    this.followLineage();
    beginSession(writer, engine.settings);
    engine.recover();
    if (!options.onlyQuestions) await describeSandbox(writer, engine.settings);
    await cancelJobsExcept(
      jobsFolder(writer.dir),
      writer.state.tasks.open().map(({ id }) => id),
    );
    const unwatch = watchCampaign(writer.dir, this.doorbell.ring);
    const heart = setInterval(() => void this.whileThereIsRoom(lock.beat), HEARTBEAT_MS);
    options.signal?.addEventListener('abort', this.doorbell.ring);
    options.onReady?.();
    try {
      let ending: Ending | undefined;
      while (!ending) ending = await this.turn();
      if (ending === 'lost' || this.foothold.loss()) return await this.withdraw();
      const closed = await this.whileThereIsRoom(() => this.close(ending));
      return closed ? ending : 'disk-full';
    } catch (error) {
      if (this.foothold.loss()) return await this.withdraw();
      await engine.shutDown().catch(() => {});
      await this.announcer.tellDirectly(
        engine.settings,
        `The orchestrator failed and has stopped: ${messageOf(error)}`,
      );
      throw error;
    } finally {
      clearInterval(heart);
      options.signal?.removeEventListener('abort', this.doorbell.ring);
      this.share?.close();
      this.closing.abort();
      await Promise.all([unwatch(), this.typesetting]);
    }
  }

  /** A campaign that costs nothing may be copied freely. It is looked at if it ever gets a provider that costs. */
  private followLineage(): void {
    if (this.lineage || !mayCostMoney(this.engine.settings)) return;
    this.lineage = new Lineage(this.writer);
    this.lineage.check();
  }

  private async whileThereIsRoom(write: () => unknown): Promise<boolean> {
    try {
      await write();
      return true;
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      await this.reportFullDisk();
      return false;
    }
  }

  private async reportFullDisk(): Promise<void> {
    if (this.isDiskFull) return;
    this.isDiskFull = true;
    await this.announcer.tellDirectly(this.engine.settings, DISK_FULL);
  }

  private isAskedToStop(dir: string): boolean {
    return this.options.signal?.aborted === true || existsSync(stopPath(dir));
  }

  /** The campaign has gone from under it. Calls that are paid for may finish, as long as they can be recorded and stopped. */
  private async withdraw(): Promise<Ending> {
    const { writer, engine, foothold } = this;
    const isStreaming = (): boolean => engine.isBusy && writer.state.calls.open().some(({ batch }) => !batch);
    let loss: Loss = foothold.loss() ?? { reason: 'its folder was moved', canRecord: true };
    try {
      for (; loss.movedTo && isStreaming() && !this.isAskedToStop(loss.movedTo); loss = foothold.loss() ?? loss) {
        engine.step(false);
        await this.doorbell.wait(LOST_POLL_MS);
      }
    } finally {
      if (!loss.canRecord) writer.db.pragma('query_only = ON');
      // What cannot be recorded stays open in the log, and the next orchestrator charges it in full.
      await engine.shutDown().catch(() => {});
    }
    if (loss.movedTo) {
      writer.append({ type: 'session_ended', reason: loss.reason, alert: false });
      rmSync(runPath(loss.movedTo, 'heartbeat.json'), { force: true });
    }
    await this.announcer.tellDirectly(engine.settings, `The orchestrator has stopped, since ${loss.reason}.`);
    return 'lost';
  }

  private async turn(): Promise<Ending | undefined> {
    const { writer, engine, options } = this;
    if (this.foothold.loss()) return 'lost';
    if (this.isAskedToStop(writer.dir)) return 'stopped';
    const room = hasRoom(writer.dir);
    let wakeAt: string | undefined;
    const wrote = await this.whileThereIsRoom(async () => {
      wakeAt = await this.advance(room);
    });
    if (!room) await this.reportFullDisk();
    else if (wrote) this.isDiskFull = false;
    if (this.isDiskFull && !options.stay && !engine.isStreaming) return 'disk-full';

    const isBusy = engine.isBusy || this.share?.isWaiting === true;
    const isIdle = !isBusy && !this.mailbox.isSettling && !this.doorbell.hasRung && !this.isDiskFull;
    if (isIdle && options.onlyQuestions && !writer.state.jobs.open().some((job) => servesQuestion(job) && job.trouble))
      return isWaiting(writer.state) ? 'waiting' : 'finished';
    if (isIdle && playNextMove(writer, { answersGates: options.headless === true, isIdle })) return undefined;
    const waitMs = wakeAt ? Date.parse(wakeAt) - Date.parse(writer.now()) : Number.POSITIVE_INFINITY;
    if (isIdle && !options.stay && !this.isWorthWaiting(waitMs))
      return isWaiting(writer.state) ? 'waiting' : 'finished';
    const isBehind = this.mailbox.isSettling || this.filesWritten.seq !== writer.head().seq;
    await this.doorbell.wait(Math.min(waitMs, isBehind ? FILES_EVERY_MS / 2 : HEARTBEAT_MS));
    return undefined;
  }

  private isWorthWaiting(waitMs: number): boolean {
    const { state } = this.writer;
    const keepsFailing = state.jobs
      .open()
      .map((job) => standingTrouble(campaignOf(state), job))
      .some((trouble) => trouble?.fault === 'unavailable' && trouble.count >= FOREGROUND.failures);
    return waitMs <= FOREGROUND.waitMs && (!keepsFailing || state.calls.open().some(isBatched));
  }

  private async advance(mayStart: boolean): Promise<string | undefined> {
    const { writer, engine, mailbox } = this;
    const changed = this.rereadSettings();
    engine.settings = changed ?? engine.settings;
    if (changed) this.followLineage();
    if (Date.now() - this.importsFollowedAt >= IMPORTS_EVERY_MS) {
      await followImports(writer);
      this.importsFollowedAt = Date.now();
    }
    drainQueue(writer);
    while (playNextMove(writer, { answersGates: false, isIdle: false }));
    await mailbox.empty();
    if (changed || hasNewMaterial(writer.state)) await describeSandbox(writer, engine.settings);
    // The mailbox may have taken a while.
    if (this.foothold.loss()) return void this.doorbell.ring();
    syncLeanFolder(writer);
    this.share?.beforeStep();
    const wakeAt = engine.step(mayStart);
    this.lineage?.note();
    this.share?.afterStep();
    if (mailbox.offerRelayPrompts()) this.doorbell.ring();
    this.noteIdleness();
    this.announcer.announce(engine.settings);
    if (Date.now() - this.filesWritten.at >= FILES_EVERY_MS) this.bringFilesUpToDate();
    this.checkpointer.step(secretNames(engine.settings));
    return wakeAt;
  }

  /** An orchestrator that stays up with nothing left to do says so, rather than sit in silence. */
  private noteIdleness(): void {
    const { state } = this.writer;
    const key = `idle/${campaignOf(state).callsFinished}/${state.gates.last(1)[0]?.id}`;
    if (!this.options.stay || isWaiting(state) || state.done.get(key)) return;
    this.writer.append({ type: 'noted', key, alert: 'stop', text: `The work has come to rest. ${nextAction(state)}` });
  }

  private bringFilesUpToDate(): void {
    const { writer } = this;
    if (this.filesWritten.seq === writer.head().seq) return;
    writeFiles(writer);
    this.filesWritten = { seq: writer.head().seq, at: Date.now() };
    if (!this.options.stay) return;
    this.typesetting ??= this.whileThereIsRoom(() => writePdfs(writer, this.closing.signal))
      .catch(() => {})
      .then(() => {
        this.typesetting = undefined;
      });
  }

  private async close(ending: Exclude<Ending, 'lost'>): Promise<void> {
    const { writer, engine } = this;
    await engine.shutDown();
    this.share?.giveBack();
    const reason = {
      finished: 'nothing is left to do',
      waiting: nextAction(writer.state),
      stopped: 'you stopped it',
      'disk-full': DISK_FULL,
    }[ending];
    writer.append({ type: 'session_ended', reason, alert: ending === 'stopped' && !this.options.company });
    syncLeanFolder(writer);
    writeFiles(writer);
    if (this.options.typeset && ending !== 'stopped')
      await this.takingCommands(writePdfs(writer, this.options.signal ?? this.closing.signal));
    await this.takingCommands(this.checkpointer.finish(secretNames(engine.settings)));
    await this.announcer.finish(engine.settings);
  }

  /** The lock is still held, so commands are carried out here. A series looks for its members' in their queues. */
  private async takingCommands(work: Promise<void>): Promise<void> {
    let isOver = false;
    const ended = work.finally(() => {
      isOver = true;
      this.doorbell.ring();
    });
    const take = async (): Promise<void> => {
      for (; !isOver && !this.options.company; await this.doorbell.wait(HEARTBEAT_MS))
        if (hasQueued(this.writer.dir)) carryOutQueue(this.writer);
    };
    await Promise.all([ended, take()]);
  }
}

export async function lockFor(dir: string): Promise<Lock> {
  // A command or a look at the status may hold the lock for a moment.
  for (const deadline = Date.now() + LOCK_PATIENCE_MS; Date.now() < deadline; ) {
    const lock = takeLock(dir, 'orchestrator', 100);
    if (lock) return lock;
    if (isRunning(dir)) break;
  }
  throw alreadyRunning(dir);
}

/** Runs a campaign as its one writer, until it finishes, is stopped, or (unless it stays) nothing can proceed. */
export async function orchestrate(dir: string, options: RunOptions = {}): Promise<Ending> {
  const settings = await withStore(dir, usableSettings);
  const lock = await lockFor(dir);
  const writer = openWriter(dir);
  const foothold = new Foothold(writer, lock);
  try {
    const ending = await new Orchestrator(writer, foothold, settings, options).run(lock);
    lock.release();
    return ending;
  } catch (error) {
    lock.release('crashed');
    throw error;
  } finally {
    foothold.close();
    writer.close();
  }
}
