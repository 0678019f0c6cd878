import { z } from 'zod';
import type { Fault, Refusal } from '../campaign/model-call.ts';
import { messageOf } from '../errors.ts';
import type { Connection, Rejection } from './connection.ts';
import { classify, retryAfterMs } from './faults.ts';

/** Ends a stream that stays alive on pings alone. */
export const LONGEST_CALL_HOURS = 6;
export const LONGEST_CALL_MS = LONGEST_CALL_HOURS * 3_600_000;

export interface Endpoint {
  base_url: string;
  api_key_env?: string;
  idle_timeout_seconds: number;
}

/** Options that both SDKs take. */
export interface Transport {
  baseURL: string;
  fetch: Connection['fetch'];
  maxRetries: 0;
  timeout: number;
  logLevel: 'off';
}

export function transportTo({ base_url }: Endpoint, { fetch }: Connection): Transport {
  return { baseURL: base_url, fetch, maxRetries: 0, timeout: LONGEST_CALL_MS, logLevel: 'off' };
}

/** Both SDKs' constructors read keys, headers and log levels from variables, some with no option to stop them. */
export function withoutEnvironment<Client>(construct: () => Client): Client {
  const { env } = process;
  process.env = {};
  try {
    return construct();
  } finally {
    process.env = env;
  }
}

export function malformedKey({ api_key_env }: Endpoint, key: string): Refusal | undefined {
  const message = `The key in ${api_key_env} holds a space, a line break or a non-ASCII character; set it again.`;
  return /[^!-~]/.test(key) ? { kind: 'fault', fault: 'key', message } : undefined;
}

export function unreachable({ base_url }: Endpoint, detail: string): Refusal {
  return { kind: 'fault', fault: 'unavailable', message: `Cannot reach ${new URL(base_url).host}: ${detail}` };
}

const errorBody = z.object({ error: z.object({ message: z.string() }) });

export function describe(failure: unknown): string {
  const cause = failure instanceof Error ? failure.cause : undefined;
  if (cause instanceof AggregateError) return describe(cause.errors[0]);
  return cause ? describe(cause) : messageOf(failure);
}

function explanationIn(body: string): string {
  try {
    return errorBody.parse([JSON.parse(body)].flat()[0]).error.message;
  } catch {
    return body;
  }
}

export function rejected({ status, headers, body }: Rejection, endpoint: Endpoint): Refusal {
  const { host } = new URL(endpoint.base_url);
  if (status < 400) {
    const answer = status < 300 ? 'a web page' : 'a redirect, which is never followed';
    return { kind: 'fault', fault: 'request', message: `${host} answered with ${answer}; correct base_url.` };
  }
  const fault = classify(status, body);
  const advice: Partial<Record<Fault, string>> = {
    key: endpoint.api_key_env ? ` (check the key in ${endpoint.api_key_env})` : ' (no key was sent; set api_key_env)',
    request: status === 404 ? ' (check the model and base_url)' : '',
  };
  const wait = retryAfterMs(headers, body, Date.now());
  const message = `${host} answered ${status}${advice[fault] ?? ''}: ${explanationIn(body) || 'no reason given'}`;
  return { kind: 'fault', fault, message, ...(wait !== undefined && { retryAfterMs: wait }) };
}
