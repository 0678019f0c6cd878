import { isDeepStrictEqual } from 'node:util';
import { ROLES } from '../agents/roles.ts';
import type { CallStarted, Event } from '../campaign/events.ts';
import type { Campaign } from '../campaign/model/campaign.ts';
import type { Job, Task, TaskResult } from '../campaign/model/job.ts';
import type { CallResult } from '../campaign/model-call.ts';
import { campaignOf, must } from '../campaign/state.ts';
import { mayBuy } from '../campaign/work/budget.ts';
import type { Provider } from '../providers/provider.ts';
import type { ProviderSettings } from '../providers/settings.ts';
import { Throttle } from '../providers/throttle.ts';
import { settle } from '../store/settle.ts';
import type { Writer } from '../store/writer.ts';
import { planAffordableCall } from './affordable.ts';
import { endOfCall, recordStart } from './calls.ts';
import { type Route, routeFor } from './routes.ts';
import type { Settings } from './settings.ts';
import type { Share } from './share.ts';
import { Spool } from './spool.ts';
import type { ToolContext } from './tool.ts';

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
}

interface Running {
  abort: AbortController;
  finished: Promise<void>;
  /** For a call: its provider, and the cached prefix that it is writing. */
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

  constructor(
    private readonly writer: Writer,
    public settings: Settings,
    private readonly world: World,
  ) {
    this.spool = new Spool(writer.dir);
  }

  get isBusy(): boolean {
    return this.calls.size + this.tasks.size + this.outcomes.length > 0;
  }

  /** Whether some call or task has yet to end, as opposed to ended and not yet recorded. */
  get isStreaming(): boolean {
    return this.calls.size + this.tasks.size > this.outcomes.length;
  }

  /** Calls that were in flight when the last orchestrator died keep what they had written, and are charged in full. */
  recover(): void {
    for (const { id, providerKind } of this.writer.state.calls.open()) {
      if (providerKind === 'relay') continue;
      this.writer.append(
        ...endOfCall(this.writer, id, { kind: 'reply', text: this.spool.read(id), stop: 'interrupted' }),
      );
      this.spool.discard(id);
    }
  }

  /** Records what has ended, lets the rules run, and starts what may start. Gives the time at which to look again. */
  step(mayStart = true): string | undefined {
    this.recordOutcomes();
    const decision = settle(this.writer);
    const { jobs, calls, tasks } = this.writer.state;
    for (const [id, { abort }] of this.calls)
      if (must(jobs, must(calls, id).jobKey).status !== 'open') abort.abort('cancelled');
    for (const [id, { abort }] of this.tasks) if (must(tasks, id).status !== 'open') abort.abort('cancelled');
    if (!mayStart) return decision.wakeAt;
    for (const task of decision.tasks)
      if (!this.tasks.has(task.id) && this.tasks.size < TASKS_AT_ONCE) this.startTask(task);
    const shortfall = this.startCalls(decision.calls);
    if (isDeepStrictEqual(shortfall, campaignOf(this.writer.state).shortfall)) return decision.wakeAt;
    this.writer.append({ type: 'shortfall_changed', shortfall });
    const { wakeAt } = settle(this.writer);
    // A standing order may have answered at once.
    return shortfall && !campaignOf(this.writer.state).shortfall ? this.step() : wakeAt;
  }

  /** Ends all streams, and records what each had written. */
  async shutDown(): Promise<void> {
    const running = [...this.calls.values(), ...this.tasks.values()];
    for (const { abort } of running) abort.abort('shutdown');
    await Promise.all(running.map(({ finished }) => finished));
    this.recordOutcomes();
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
      throttle:
        this.world.share?.company?.throttleFor(route) ??
        new Throttle('max_concurrent' in provider ? provider.max_concurrent : undefined),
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
    const troubles = jobs.length > 0 ? writer.state.jobs.open().flatMap(({ trouble }) => trouble ?? []) : [];
    const limited = new Set(
      troubles
        .filter(({ fault, retryAt = '' }) => fault === 'rate-limit' && retryAt > writer.now())
        .map(({ provider }) => provider),
    );
    let shortfall: Campaign['shortfall'];
    let isWaitingForMoney = false;
    for (const job of jobs) {
      const route = routeFor(settings, job.role, job.seat);
      const prefix = ROLES[job.role].blind
        ? [job.role, job.proofId, route.providerName, route.model, route.effort].join()
        : undefined;
      if (share?.hasTurn(job, route) === false || this.mustWait(route, prefix, limited)) continue;
      const { started, purchase } = planAffordableCall(writer, settings, job, route);
      if (share?.reserve(purchase) === false) continue;
      const ruling = mayBuy(campaignOf(writer.state), purchase);
      if (ruling === 'wait') isWaitingForMoney = true;
      else if (ruling !== 'go') shortfall ??= { ...ruling, waiting: job.label };
      else {
        recordStart(writer, job.role, started);
        if (route.provider.kind !== 'relay') this.send(started, route, prefix);
      }
    }
    // While others run, an open question stays open rather than being withdrawn and asked again.
    return shortfall ?? (isWaitingForMoney ? campaignOf(writer.state).shortfall : undefined);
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

  private send(
    { id, identity, model, effort, maxTokens, prompt }: CallStarted,
    route: Route,
    prefix: string | undefined,
  ): void {
    const abort = new AbortController();
    const { provider, throttle } = this.linkTo(route);
    const request = { callId: id, identity, model, effort, maxTokens, prompt, cache: prefix !== undefined };
    const listener = {
      signal: abort.signal,
      onStart: (): void => {
        if (prefix) this.warmedAt.set(prefix, this.writer.clock());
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
}
