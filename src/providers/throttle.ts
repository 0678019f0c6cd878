import PQueue from 'p-queue';
import type { CallResult } from '../campaign/model-call.ts';
import type { ProviderSettings } from './settings.ts';

const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 300_000;
const LONGEST_RETRY_AFTER_MS = 86_400_000;

/** Limits the calls in flight to one provider: half as many after a rate limit, one more after each whole reply. */
export class Throttle {
  readonly #queue: PQueue;
  readonly #ceiling: number;
  #halvings = 0;

  constructor(maxConcurrent = 16) {
    this.#ceiling = Math.max(1, maxConcurrent);
    this.#queue = new PQueue({ concurrency: this.#ceiling });
  }

  get limit(): number {
    return this.#queue.concurrency;
  }

  get isFull(): boolean {
    return this.#queue.pending + this.#queue.size >= this.limit;
  }

  run(task: () => Promise<CallResult>): Promise<CallResult> {
    return this.#queue.add(async () => {
      const halvingsAtStart = this.#halvings;
      const result = await task();
      // Calls that were in flight together report the same congestion, which counts once.
      if (halvingsAtStart === this.#halvings) this.#adapt(result);
      return result;
    });
  }

  #adapt(result: CallResult): void {
    if (result.kind === 'fault' && result.fault === 'rate-limit') {
      this.#halvings += 1;
      this.#queue.concurrency = Math.max(1, Math.floor(this.limit / 2));
    } else if (result.kind === 'reply' && !['severed', 'interrupted', 'outage'].includes(result.stop)) {
      this.#queue.concurrency = Math.min(this.#ceiling, this.limit + 1);
    }
  }
}

export function throttleOf(provider: ProviderSettings): Throttle {
  return new Throttle('max_concurrent' in provider ? provider.max_concurrent : undefined);
}

/** The wait after the given number of failures in a row (from 1). `random` is in [0, 1), or a source of such numbers. */
export function backoffMs(failures: number, retryAfterMs: number | undefined, random: number | (() => number)): number {
  const jitter = typeof random === 'number' ? random : random();
  const step = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** Math.max(0, failures - 1));
  const floor = Math.max(step / 2, Math.min(retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS));
  return Math.ceil(floor + (jitter * step) / 2);
}
