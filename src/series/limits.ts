import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import type { Policy } from '../campaign/model/campaign.ts';
import { secondsAsked } from '../campaign/model/job.ts';
import type { State } from '../campaign/state.ts';
import type { World } from '../orchestrator/engine.ts';
import type { Route } from '../orchestrator/routes.ts';
import type { Turn } from '../orchestrator/share.ts';
import { type Throttle, throttleOf } from '../providers/throttle.ts';

/** A member stays open for a rate limit that ends this soon, and is otherwise put down until it ends. */
const SHORT_WAIT_MS = 120_000;
/** As many as one campaign may run, or one for each core. */
const SCRIPTS_AT_ONCE = Math.max(4, availableParallelism());

/** What all the members of a running series must keep to together: each provider's limits, and this machine's cores. */
export class Limits {
  private readonly throttles = new Map<string, Throttle>();
  private readonly limitedUntil = new Map<string, number>();
  private readonly scripts = new PQueue({ concurrency: SCRIPTS_AT_ONCE });
  private readonly longSearches = new PQueue({ concurrency: Math.ceil(availableParallelism() / 2) });

  throttleFor({ providerName, provider }: Route): Throttle {
    const key = JSON.stringify([providerName, provider]);
    const throttle = this.throttles.get(key) ?? throttleOf(provider);
    this.throttles.set(key, throttle);
    return throttle;
  }

  /** Takes note of the rate limits that a member has met. */
  learnFrom(state: State): void {
    for (const { trouble } of state.jobs.open()) {
      if (trouble?.fault !== 'rate-limit' || !trouble.retryAt) continue;
      const key = JSON.stringify([trouble.provider, trouble.endpoint]);
      this.limitedUntil.set(key, Math.max(this.limitedUntil.get(key) ?? 0, Date.parse(trouble.retryAt)));
    }
  }

  /** When the last of the rate limits ends. */
  get endAt(): number {
    return Math.max(0, ...this.limitedUntil.values());
  }

  /** As in one campaign, a rate limit holds for its whole provider, unless the settings no longer name the endpoint that gave it. */
  turnAt(route: Route, { endpoints = {} }: Policy): Turn {
    if (route.provider.kind === 'relay') return 'go';
    const ends = Object.values(endpoints).map(
      (endpoint) => this.limitedUntil.get(JSON.stringify([route.providerName, endpoint])) ?? 0,
    );
    const waitMs = Math.max(0, ...ends) - Date.now();
    if (waitMs > SHORT_WAIT_MS) return { hold: 'provider' };
    return waitMs > 0 || this.throttleFor(route).isFull ? 'wait' : 'go';
  }

  /** Scripts on this machine take turns, so that each gets the time that its author was promised. */
  rationing(runTool: World['runTool']): World['runTool'] {
    return (task, context) => {
      if (task.tool !== 'python' || context.settings.compute.backend === 'slurm') return runTool(task, context);
      return (secondsAsked(task) ? this.longSearches : this.scripts).add(() => runTool(task, context), {
        signal: context.signal,
      });
    };
  }
}
