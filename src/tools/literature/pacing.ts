import { setTimeout as delay } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Transport, WebReply } from './transport.ts';

export interface Clock {
  now(): number;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export interface Pace {
  gapMs: number;
  /** A status by which this service throttles, beside 429 and 503. */
  busyStatus?: number;
}

export const systemClock: Clock = { now: Date.now, sleep: (ms, signal) => delay(ms, undefined, { signal }) };

const LONGEST_WAIT_MS = 20_000;
const BACK_OFF_MS = 5000;
const ATTEMPTS = 3;

export class RateLimited extends Error {}

function isBusy({ status }: WebReply, alsoBusy?: number): boolean {
  return status === 429 || status === 503 || status === alsoBusy;
}

/** The pause that a reply asks for: by Retry-After, in seconds or as a date, or by Crossref's rate headers. */
function askedPause({ headers }: WebReply, isLimited: boolean, now: number): number {
  if (isLimited) {
    const after = headers['retry-after'] ?? '';
    return (/^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - now) || BACK_OFF_MS;
  }
  const pause =
    (Number.parseFloat(`${headers['x-rate-limit-interval']}`) * 1000) / Number(headers['x-rate-limit-limit']);
  return Number.isFinite(pause) ? pause : 0;
}

/** Sends one request at a time, `gapMs` apart, and waits out a short rate limit. A long one fails at once. */
export function paced(transport: Transport, { gapMs, busyStatus }: Pace, clock: Clock): Transport {
  const queue = new PQueue({ concurrency: 1 });
  let notBefore = 0;
  const send: Transport = async (request) => {
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      const wait = notBefore - clock.now();
      if (wait > LONGEST_WAIT_MS)
        throw new RateLimited(`it is rate limited for another ${Math.ceil(wait / 1000)} seconds`);
      if (wait > 0) await clock.sleep(wait, request.signal);
      // Set before sending as well, since a cancelled request may still have arrived.
      notBefore = clock.now() + gapMs;
      const reply = await transport(request);
      const isLimited = isBusy(reply, busyStatus);
      const pause = Math.max(gapMs, askedPause(reply, isLimited, clock.now()));
      notBefore = clock.now() + pause;
      if (!isLimited) return reply;
      request.onWait?.(
        `${request.url.host} is rate limited (HTTP ${reply.status}); waiting ${Math.ceil(pause / 1000)} s\n`,
      );
    }
    throw new RateLimited('it is busy or rate limited');
  };
  return (request) => queue.add(() => send(request), { signal: request.signal });
}
