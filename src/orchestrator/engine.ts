import { isDeepStrictEqual } from 'node:util';
import { ROLES } from '../agents/roles.ts';
import type { CallStarted, Event } from '../campaign/events.ts';
import type { Campaign } from '../campaign/model/campaign.ts';
import { type Job, secondsAsked, type Task, type TaskResult } from '../campaign/model/job.ts';
import type { CallResult } from '../campaign/model-call.ts';
import { campaignOf, must } from '../campaign/state.ts';
import { mayBuy } from '../campaign/work/budget.ts';
import { standingTrouble } from '../campaign/work/jobs.ts';
import { stopNotice } from '../campaign/work/stop-notice.ts';
import type { ModelRequest, Provider } from '../providers/provider.ts';
import type { ProviderSettings } from '../providers/settings.ts';
import { type Throttle, throttleOf } from '../providers/throttle.ts';
import { settle } from '../store/settle.ts';
import type { Writer } from '../store/writer.ts';
import { shortHash } from '../text/hash.ts';
import { planAffordableCall } from './affordable.ts';
import { BatchFollower, type BatchNews, isBatched } from './batches.ts';
import { endOfBatch, endOfCall, recordStart } from './calls.ts';
import { type Route, routeFor } from './routes.ts';
import type { Settings } from './settings.ts';
import type { Share } from './share.ts';
import { Spool } from './spool.ts';
import type { ToolContext } from './tool.ts';

/** Of each kind: long searches have places of their own, so that they hold up no other task. */
const TASKS_AT_ONCE = 4;
/** A little under the five minutes for which a provider keeps a cached prefix. */
const CACHE_LIFE_MS = 240_000;

/** All that touches the world outside the campaign's folder, so that a simulation can stand in for it. */
export interface World {
  connect(provider: ProviderSettings, settings: Settings): Promise<Provider>;
  runTool(task: Task, context: ToolContext): Promise<TaskResult>;
  random(): number;
  /** Something has happened that the next `step` should see. */
  wake(): void;
  /** For a member of a series. */
  share?: Share;
  /** Only this work is started. All else is left as it stands, and so is any question of money. */
  only?(work: Job | Task): boolean;
  /** This work is not started, as in a replay where it was cancelled before it could end. */
  isHeld?(work: Job | Task): boolean;
}

interface Running {
  abort: AbortController;
  finished: Promise<void>;
  /** For a call: its provider, and the cached prefix that it has yet to write. */
  providerName?: string;
  prefix?: string;
}

/** Carries out what the rules decide: it records an intent, acts, and records the outcome. A restart is the same loop. */
export class Engine {
  private readonly calls = new Map<string, Running>();
  private readonly tasks = new Map<string, Running>();
  /** Outcomes that are not yet in the log. One that cannot be written stays here, and nothing new is bought meanwhile. */
  private readonly outcomes: { id: string; events: () => Event[] }[] = [];
  private readonly links = new Map<ProviderSettings, { provider: Promise<Provider>; throttle: Throttle }>();
  private readonly warmedAt = new Map<string, number>();
  private readonly spool: Spool;
  private readonly batches: BatchFollower;

  constructor(
    private readonly writer: Writer,
    public settings: Settings,
    private readonly world: World,
  ) {
    this.spool = new Spool(writer.dir);
    this.batches = new BatchFollower(writer);
  }

  get isBusy(): boolean {
    return this.calls.size + this.tasks.size + this.outcomes.length > 0;
  }

  /** Whether some call or task has yet to end, as opposed to ended and not yet recorded. */
  get isStreaming(): boolean {
    return this.calls.size + this.tasks.size > this.outcomes.length;
  }

  /** Streams that were in flight when the last orchestrator died keep what they had written, and are charged in full. */
  recover(): void {
    for (const { id, providerKind, batch } of this.writer.state.calls.open()) {
      if (providerKind === 'relay' || batch) continue;
      const said = { text: this.spool.read(id), thinking: this.spool.read(id, 'thinking') || undefined };
      this.writer.append(...endOfCall(this.writer, id, { kind: 'reply', ...said, stop: 'interrupted' }));
      this.spool.discard(id);
    }
  }

  /** Records what has ended, lets the rules run, and starts what may start. Gives the time at which to look again. */
  step(mayStart = true): string | undefined {
    this.recordOutcomes();
    let decision = settle(this.writer);
    const { jobs, calls, tasks } = this.writer.state;
    for (const [id, { abort }] of this.calls) {
      const { jobKey, batch } = must(calls, id);
      if (!batch && must(jobs, jobKey).status !== 'open') abort.abort('cancelled');
    }
    for (const [id, { abort }] of this.tasks) if (must(tasks, id).status !== 'open') abort.abort('cancelled');
    if (!mayStart) return decision.wakeAt;
    const { only, isHeld } = this.world;
    const isDue = (work: Job | Task): boolean => (only?.(work) ?? true) && !isHeld?.(work);
    for (const task of decision.tasks.filter(isDue))
      if (!this.tasks.has(task.id) && this.hasPlaceFor(task)) this.startTask(task);
    const shortfall = this.startCalls(decision.calls.filter(isDue));
    if (only) return decision.wakeAt;
    if (!isDeepStrictEqual(shortfall, campaignOf(this.writer.state).shortfall)) {
      this.writer.append({ type: 'shortfall_changed', shortfall });
      decision = settle(this.writer);
      // Its end, which a standing order may bring at once, changes what is wanted, and nothing else may wake us.
      if (!campaignOf(this.writer.state).shortfall) return this.step();
    }
    return [decision.wakeAt, this.followBatches()].sort()[0];
  }

  /** Ends all streams, and records what each had written. */
  async shutDown(): Promise<void> {
    const since = this.writer.now();
    const running = [...this.calls.values(), ...this.tasks.values()];
    for (const { abort } of running) abort.abort('shutdown');
    await Promise.all(running.map(({ finished }) => finished));
    this.recordOutcomes();
    const text = running.length > 0 && stopNotice(this.writer.state, since);
    if (text) this.writer.append({ type: 'noted', text });
  }

  private recordOutcomes(): void {
    for (let next = this.outcomes[0]; next; next = this.outcomes[0]) {
      this.writer.append(...next.events());
      this.outcomes.shift();
      this.calls.delete(next.id);
      this.tasks.delete(next.id);
      this.spool.discard(next.id);
    }
  }

  /** An error in `work` is a broken invariant, and is thrown from the next `step`. */
  private track<Result>(id: string, work: Promise<Result>, eventsFor: (result: Result) => Event[]): Promise<void> {
    const settled = work.then(
      (result) => () => eventsFor(result),
      (error) => () => {
        this.outcomes.shift();
        throw error;
      },
    );
    return settled.then((events) => {
      this.outcomes.push({ id, events });
      this.world.wake();
    });
  }

  private hasPlaceFor(task: Task): boolean {
    const isLong = (id: string): boolean => secondsAsked(must(this.writer.state.tasks, id)) !== undefined;
    return [...this.tasks.keys()].filter((id) => isLong(id) === isLong(task.id)).length < TASKS_AT_ONCE;
  }

  private startTask(task: Task): void {
    const abort = new AbortController();
    const { writer, settings } = this;
    const work = this.world
      .runTool(task, { writer, settings, signal: abort.signal, onOutput: (text) => this.spool.append(task.id, text) })
      .catch((error) => (abort.signal.aborted ? undefined : Promise.reject(error)));
    const eventsFor = (result: TaskResult | undefined): Event[] =>
      result && !abort.signal.aborted ? [{ type: 'task_finished', key: task.id, result }] : [];
    this.tasks.set(task.id, { abort, finished: this.track(task.id, work, eventsFor) });
  }

  private linkTo(route: Route): { provider: Promise<Provider>; throttle: Throttle } {
    const { provider } = route;
    const link = this.links.get(provider) ?? {
      provider: this.world.connect(provider, this.settings),
      throttle: this.world.share?.company?.throttleFor(route) ?? throttleOf(provider),
    };
    this.links.set(provider, link);
    return link;
  }

  /** Whether the call must wait: for a free place, for a rate limit, or for the first of its kind to fill the cache. */
  private mustWait(route: Route, prefix: string | undefined, limited: Set<string>): boolean {
    if (route.provider.kind === 'relay') return false;
    const running = [...this.calls.values()].filter(({ providerName }) => providerName === route.providerName);
    const isCold =
      prefix !== undefined &&
      this.writer.clock() - (this.warmedAt.get(prefix) ?? Number.NEGATIVE_INFINITY) > CACHE_LIFE_MS;
    const isWarming = isCold && running.some((call) => call.prefix === prefix);
    return isWarming || limited.has(route.providerName) || running.length >= this.linkTo(route).throttle.limit;
  }

  /** Starts every call that the budget allows. Gives what is lacking if some call can never start as things are. */
  private startCalls(jobs: Job[]): Campaign['shortfall'] {
    const { writer, settings } = this;
    const { share } = this.world;
    const troubles =
      jobs.length > 0
        ? writer.state.jobs.open().flatMap((job) => standingTrouble(campaignOf(writer.state), job) ?? [])
        : [];
    const limited = new Set(
      troubles
        .filter(({ fault, retryAt = '' }) => fault === 'rate-limit' && retryAt > writer.now())
        .map(({ provider }) => provider),
    );
    let shortfall: Campaign['shortfall'];
    let isAnyWaiting = false;
    for (const job of jobs) {
      const route = routeFor(settings, job.role, job.seat);
      const prefix =
        (ROLES[job.role].blind || job.portionId) && !route.isBatched
          ? [
              job.role,
              job.proofId ?? writer.state.portions.get(job.portionId ?? '')?.editionId,
              route.providerName,
              route.model,
              route.effort,
            ].join()
          : undefined;
      if (share?.hasTurn(job, route) === false) continue;
      if (this.mustWait(route, prefix, limited)) {
        isAnyWaiting = true;
        continue;
      }
      const { started, purchase } = planAffordableCall(writer, settings, job, route, share?.tighterBudget());
      if (share?.reserve(purchase) === false) continue;
      const ruling = mayBuy(campaignOf(writer.state), purchase);
      if (ruling === 'wait') isAnyWaiting = true;
      else if (ruling !== 'go') shortfall ??= { ...ruling, waiting: job.label };
      else {
        recordStart(writer, job.role, started);
        if (route.provider.kind !== 'relay') this.send(started, route, prefix);
      }
    }
    // While a call waits on others or on its provider, an open question stays open rather than being withdrawn and asked again.
    return shortfall ?? (isAnyWaiting ? campaignOf(writer.state).shortfall : undefined);
  }

  /** What a program costs cannot be bounded, so its calls are counted. */
  private allowanceFault({ provider, providerName }: Route): CallResult | undefined {
    if (provider.kind !== 'command') return undefined;
    const { spending, calls } = this.writer.state;
    const made =
      (spending.get(`provider/${providerName}`)?.calls ?? 0) +
      calls.open().filter((call) => call.provider === providerName).length;
    const message = `It has made its ${provider.max_calls} calls; raise max_calls in belay.toml to allow more.`;
    const inAll = this.world.share?.callsInAll(providerName, made, provider.max_calls) ?? made;
    return inAll > provider.max_calls ? { kind: 'fault', fault: 'credit', message } : undefined;
  }

  private send(started: CallStarted, route: Route, prefix: string | undefined): void {
    const { id, identity, model, effort, maxTokens, prompt, batchTag } = started;
    const abort = new AbortController();
    const { provider, throttle } = this.linkTo(route);
    // A batch may run hours after the one before it, when a cached prefix is long gone.
    const cache = !batchTag && Boolean(prefix || prompt.tools || prompt.exchanges?.length);
    const request: ModelRequest = { callId: id, identity, model, effort, maxTokens, prompt, cache };
    if (batchTag) {
      const work = provider.then(({ batches }) => {
        if (!batches) throw new Error(`The provider "${route.providerName}" has no batches`);
        return this.batches.submit(batches, request, batchTag, abort.signal);
      });
      this.trackBatch(id, work, abort, route.providerName);
      return;
    }
    const listener = {
      signal: abort.signal,
      onStart: (): void => {
        if (prefix) this.warmedAt.set(prefix, this.writer.clock());
        const running = this.calls.get(id);
        if (running) running.prefix = undefined;
        this.world.wake();
      },
      onThinking: (text: string): void => this.spool.append(id, text, 'thinking'),
      onText: (text: string): void => this.spool.append(id, text),
    };
    const refusal = this.allowanceFault(route);
    const work = throttle.run(async () => refusal ?? (await provider).send(request, listener));
    const finished = this.track(id, work, (result) =>
      endOfCall(this.writer, id, result, route.priceAt, this.world.random),
    );
    this.calls.set(id, { abort, finished, providerName: route.providerName, prefix });
  }

  /** Looks at each batch that is due, also in a pause, since that buys nothing. Gives the time of the next look. */
  private followBatches(): string | undefined {
    const waiting = this.writer.state.calls.open().filter(isBatched);
    const now = Date.parse(this.writer.now());
    const later: number[] = [];
    for (const call of waiting.filter(({ id }) => !this.calls.has(id))) {
      const dueAt = this.batches.dueAt(call);
      if (dueAt > now) {
        later.push(dueAt);
        continue;
      }
      const abort = new AbortController();
      const provider = this.settings.providers[call.provider];
      const connected = Promise.resolve(
        provider?.kind === 'anthropic' ? this.world.connect(provider, this.settings) : undefined,
      );
      this.trackBatch(
        call.id,
        connected.then((link) => this.batches.look(call, link?.batches, abort.signal)),
        abort,
      );
    }
    return later.length > 0 ? new Date(Math.ceil(Math.min(...later))).toISOString() : undefined;
  }

  private trackBatch(id: string, work: Promise<BatchNews>, abort: AbortController, providerName?: string): void {
    const finished = this.track(id, work, (news): Event[] => {
      if (!news) return [];
      if ('result' in news) return endOfBatch(this.writer, this.settings, id, news.result, this.world.random);
      if ('batchId' in news) return [{ type: 'call_queued', id, batchId: news.batchId }];
      const { state } = this.writer;
      const key = `batches/${campaignOf(state).providerEpoch}/${shortHash(news.worry)}`;
      return state.done.get(key) ? [] : [{ type: 'noted', key, alert: 'wait', text: news.worry }];
    });
    this.calls.set(id, { abort, finished, providerName });
  }
}
