import { stripVTControlCharacters } from 'node:util';
import type { Fault, Reply, Stop } from '../campaign/model-call.ts';
import { SHORTEST_KEY } from '../system/child-environment.ts';

/** In characters; far above the largest output allowance. */
export const LONGEST_REPLY = 8_000_000;
const LONGEST_MESSAGE = 500;

// Gemini words a passing rate limit as "exceeded your current quota", so only OpenAI's code for it counts here.
const NO_CREDIT =
  /insufficient[_ ](quota|balance|credits)|spend_limit_reached|billing_(error|hard_limit|not_active)|credit balance is too low|specified\b.{0,40}usage limits/i;
const BAD_KEY =
  /authentication_error|(invalid|incorrect)[_ ](x-)?api[_ -]key|api[_ ]key[_ ](not valid|invalid|expired)/i;
const RATE_LIMIT = /rate[_ -]?limit|too many requests/i;
const PASSING = /overloaded|(api|server|timeout|internal)_?error|unavailable/i;

/** `said` is the whole error body. `status` is absent for an error inside a stream, or from a program. */
export function classify(status: number | undefined, said: string): Fault {
  if (status === 402 || NO_CREDIT.test(said)) return 'credit';
  if (status === 429) return 'rate-limit';
  if (status !== undefined && (status >= 500 || status === 408 || status === 409)) return 'unavailable';
  if (status === 401 || status === 403 || BAD_KEY.test(said)) return 'key';
  if (status !== undefined) return 'request';
  if (RATE_LIMIT.test(said)) return 'rate-limit';
  return PASSING.test(said) ? 'unavailable' : 'request';
}

/** Reads `retry-after-ms`, `retry-after` in seconds or as a date, and the `retryDelay` in Google's error bodies. */
export function retryAfterMs(headers: Pick<Headers, 'get'>, body: string, now: number): number | undefined {
  const decimal = (text: string | null | undefined): number =>
    /^\d+(\.\d+)?$/.test(text ?? '') ? Number(text) : Number.NaN;
  const after = headers.get('retry-after') ?? '';
  // An HTTP date is in GMT even in the old form that does not say so, and is compared with the server's own clock.
  const date = (text: string): number =>
    /^[a-z]{3}.*\d\d:\d\d/i.test(text) ? Date.parse(`${text.replace(/ GMT$/, '')} GMT`) : Number.NaN;
  const wait = [
    decimal(headers.get('retry-after-ms')),
    decimal(after) * 1000,
    date(after) - (date(headers.get('date') ?? '') || now),
    decimal(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}

export function withoutSecrets(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= SHORTEST_KEY)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
}

/** Someone else's error text as one short, printable line. Secrets go before the cut, which could split one. */
export function safeLine(text: string, secrets: readonly string[]): string {
  const line = withoutSecrets(stripVTControlCharacters(text), secrets)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line.length > LONGEST_MESSAGE ? `${line.slice(0, LONGEST_MESSAGE)}…` : line;
}

/** For a stop that the person should hear the vendor's word for. */
export function stopDetail(stop: Stop, cause: string | undefined): string | undefined {
  return stop === 'refused' || stop === 'severed' ? `The model stopped (${cause}).` : undefined;
}

/** A call cancelled before anything was sent is known to have cost nothing. */
export function cancelledUnsent(): Reply {
  const usage = { inputTokens: 0, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens: 0 };
  return { kind: 'reply', text: '', stop: 'interrupted', usage };
}
