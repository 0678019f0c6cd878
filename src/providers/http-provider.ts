import { z } from 'zod';
import type { CallResult, Fault, Prompt, Stop, Usage } from '../campaign/model-call.ts';
import { messageOf } from '../errors.ts';
import { Connection, type Rejection } from './connection.ts';
import { cancelledUnsent, classify, LONGEST_REPLY, retryAfterMs, safeLine, withoutSecrets } from './faults.ts';
import type { ModelRequest, Provider, StreamListener } from './provider.ts';

/** Ends a stream that stays alive on pings alone. */
const LONGEST_CALL_HOURS = 6;
const LONGEST_CALL_MS = LONGEST_CALL_HOURS * 3_600_000;

export type StreamEvent =
  | { type: 'start' }
  | { type: 'thinking' | 'text'; text: string }
  /** May come again, with more known. */
  | { type: 'end'; stop: Stop; usage: Usage | undefined; detail: string | undefined };

/** Options that both SDKs take. */
export interface Transport {
  baseURL: string;
  fetch: Connection['fetch'];
  maxRetries: 0;
  timeout: number;
  logLevel: 'off';
}

type Vendor = (request: ModelRequest, transport: Transport, signal: AbortSignal) => AsyncIterable<StreamEvent>;

interface Endpoint {
  base_url: string;
  api_key_env?: string;
  idle_timeout_seconds: number;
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

/** Counts that cannot be true are no report at all, and the call is then charged its reservation. */
export function credibleUsage(usage: Usage): Usage | undefined {
  const whole = Object.values(usage).every((count) => Number.isSafeInteger(count) && count >= 0);
  return whole && usage.inputTokens + usage.cacheWriteTokens + usage.cacheReadTokens > 0 ? usage : undefined;
}

/** Everything about one streamed attempt that is the same for every vendor. */
export function httpProvider(endpoint: Endpoint, key: string, vendor: Vendor): Provider {
  return {
    async send(request, listener) {
      if (listener.signal.aborted) return cancelledUnsent();
      if (/[^!-~]/.test(key)) {
        const message = `The key in ${endpoint.api_key_env} holds a space, a line break or a non-ASCII character; set it again.`;
        return { kind: 'fault', fault: 'key', message };
      }
      const result = await attempt(endpoint, vendor, { ...request, prompt: wellFormed(request.prompt) }, listener);
      if (result.kind === 'fault') return { ...result, message: safeLine(result.message, [key]) };
      const text = withoutSecrets(result.text, [key]);
      return { ...result, text, ...(result.detail && { detail: safeLine(result.detail, [key]) }) };
    },
  };
}

/** Text cut in the middle of a character such as 𝔽 would have the whole request refused. */
function wellFormed({ instructions, material, tail }: Prompt): Prompt {
  const mend = (text: string): string => Buffer.from(text).toString();
  return { instructions: mend(instructions), material: mend(material), tail: mend(tail) };
}

async function attempt(
  endpoint: Endpoint,
  vendor: Vendor,
  request: ModelRequest,
  listener: StreamListener,
): Promise<CallResult> {
  const connection = new Connection(endpoint.idle_timeout_seconds * 1000);
  const transport: Transport = {
    baseURL: endpoint.base_url,
    fetch: connection.fetch,
    maxRetries: 0,
    timeout: LONGEST_CALL_MS,
    logLevel: 'off',
  };
  const stopper = new AbortController();
  const cancel = (): void => stopper.abort();
  const deadline = setTimeout(() => stopper.abort(`The call lasted ${LONGEST_CALL_HOURS} hours.`), LONGEST_CALL_MS);
  listener.signal.addEventListener('abort', cancel);
  connection.silence.addEventListener('abort', () =>
    stopper.abort(`Nothing came for ${endpoint.idle_timeout_seconds} seconds.`),
  );

  let started = false;
  let text = '';
  let end: Extract<StreamEvent, { type: 'end' }> | undefined;
  let failure: unknown = 'The stream ended before its last event.';
  try {
    for await (const event of vendor(request, transport, stopper.signal)) {
      if (!started) listener.onStart();
      started = true;
      if (event.type === 'end') end = event;
      if (event.type === 'thinking') listener.onThinking(event.text);
      if (event.type === 'text') {
        text += event.text;
        listener.onText(event.text);
        if (text.length > LONGEST_REPLY) throw new Error(`The reply passed ${LONGEST_REPLY} characters.`);
      }
    }
  } catch (error) {
    failure = connection.failure ?? error;
  } finally {
    clearTimeout(deadline);
    listener.signal.removeEventListener('abort', cancel);
    await connection.close();
  }

  if (end) {
    const { stop, usage, detail } = end;
    return { kind: 'reply', text, stop, ...(usage && { usage }), ...(detail && { detail }) };
  }
  if (connection.rejection) return rejected(connection.rejection, endpoint);
  if (listener.signal.aborted)
    return connection.connected ? { kind: 'reply', text, stop: 'interrupted' } : cancelledUnsent();
  const detail = describe(stopper.signal.aborted ? stopper.signal.reason : failure);
  if (!connection.connected) {
    return {
      kind: 'fault',
      fault: 'unavailable',
      message: `Cannot reach ${new URL(endpoint.base_url).host}: ${detail}`,
    };
  }
  const announced = errorEvent.safeParse(failure);
  if (!started && announced.success) {
    const { error } = announced.data;
    const body = JSON.stringify(error);
    const status = typeof error.code === 'number' && error.code >= 400 ? error.code : undefined;
    return { kind: 'fault', fault: classify(status, body), message: detail };
  }
  // The request may have arrived and been billed although no answer came, so this is not a free fault.
  return { kind: 'reply', text, stop: 'severed', detail };
}

/** What either SDK throws for an error event. OpenRouter puts an HTTP status in `code`. */
const errorEvent = z.object({ error: z.looseObject({ code: z.unknown().optional() }) });

const errorBody = z.object({ error: z.object({ message: z.string() }) });

function describe(failure: unknown): string {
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

function rejected({ status, headers, body }: Rejection, endpoint: Endpoint): CallResult {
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
