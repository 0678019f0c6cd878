import { z } from 'zod';
import {
  type CallResult,
  inputTokensOf,
  type Native,
  type Prompt,
  type Reply,
  type Said,
  type Stop,
  type ToolCall,
  type Usage,
} from '../campaign/model-call.ts';
import { inputTokenBound } from '../campaign/work/token-bound.ts';
import { concessionsText, concessionTo, type Terms } from './concessions.ts';
import { Connection } from './connection.ts';
import { promptCut } from './cut-prompt.ts';
import {
  describe,
  type Endpoint,
  LONGEST_CALL_HOURS,
  LONGEST_CALL_MS,
  malformedKey,
  rejected,
  type Transport,
  transportTo,
  unreachable,
} from './endpoint.ts';
import { cancelledUnsent, classify, LONGEST_REPLY, safeLine, withoutSecrets } from './faults.ts';
import type { ModelRequest, Provider, StreamListener } from './provider.ts';

/** Enough to give up each term, and to halve the largest output limit down to the least. */
const MOST_CONCESSIONS = 12;
/** Several times the pace of any model that hides its thinking. */
const HIDDEN_TOKENS_PER_SECOND = 500;

export type StreamEvent =
  /** With the counts of the input, if the vendor gives them this early. */
  | { type: 'start'; input?: Usage }
  | { type: 'thinking' | 'text'; text: string }
  /** May come again, with more known. */
  | { type: 'end'; stop: Stop; usage: Usage | undefined; detail: string | undefined };

/** One request in a vendor's format. */
export interface VendorCall {
  events(transport: Transport, signal: AbortSignal): AsyncIterable<StreamEvent>;
  /** What has come, in a form that can be sent back. Only a finished reply keeps its tool calls. */
  kept(said: Said, isFinished: boolean): { native: Native; toolCalls: ToolCall[] };
}

interface Vendor {
  termsFor(request: ModelRequest): Terms;
  call(request: ModelRequest, terms: Terms): VendorCall;
}

/** Counts that cannot be true are no report at all, and the call is then charged its reservation. */
export function credibleUsage(usage: Usage): Usage | undefined {
  const whole = Object.values(usage).every((count) => Number.isSafeInteger(count) && count >= 0);
  return whole && inputTokensOf(usage) > 0 ? usage : undefined;
}

function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, field) => (typeof field === 'string' ? change(field) : field));
}

/** Text cut in the middle of a character such as 𝔽 would have the whole request refused. */
export function wellFormed(prompt: Prompt): Prompt {
  return mapStrings(prompt, (text) => Buffer.from(text).toString());
}

export function withoutKey<Result extends CallResult>(result: Result, key: string): Result {
  if (result.kind === 'fault') return { ...result, message: safeLine(result.message, [key]) };
  const blanked = mapStrings(result, (text) => withoutSecrets(text, [key]));
  return { ...blanked, ...(result.detail && { detail: safeLine(result.detail, [key]) }) };
}

/** The reply, with what the next request of its conversation needs. */
export function replyOf(call: Pick<VendorCall, 'kept'>, text: string, thinking: string, stop: Stop): Reply {
  const said = { text, ...(stop !== 'finished' && thinking && { thinking }) };
  const { native, toolCalls } = call.kept(said, stop === 'finished');
  return {
    kind: 'reply',
    stop,
    ...said,
    ...(toolCalls.length > 0 && { toolCalls }),
    ...(native.items.length > 0 && { native }),
  };
}

/** Everything about a streamed call that is the same for every vendor. */
export function httpProvider(endpoint: Endpoint, key: string, vendor: Vendor): Provider {
  return {
    async send(given, listener) {
      if (listener.signal.aborted) return cancelledUnsent();
      const refusal = malformedKey(endpoint, key);
      if (refusal) return refusal;
      const request = { ...given, prompt: wellFormed(given.prompt) };
      const asked = vendor.termsFor(request);
      for (let terms = asked, count = 0; ; count++) {
        const connection = new Connection(endpoint.idle_timeout_seconds * 1000);
        const call = vendor.call(request, terms);
        const result = await attempt(endpoint, connection, call, request, listener);
        if (result.kind === 'reply') {
          const concessions = concessionsText(asked, terms);
          return withoutKey({ ...result, ...(concessions.length > 0 && { concessions }) }, key);
        }
        const mayConcede = result.fault === 'request' && count < MOST_CONCESSIONS;
        const concession = mayConcede && concessionTo(connection.rejection?.body ?? result.message, terms);
        if (!concession) return withoutKey(result, key);
        terms = { ...terms, ...concession };
      }
    },
  };
}

/** What either SDK throws for an error event. OpenRouter puts an HTTP status in `code`. */
const errorEvent = z.object({ error: z.looseObject({ code: z.unknown().optional() }) });

async function attempt(
  endpoint: Endpoint,
  connection: Connection,
  call: VendorCall,
  { prompt, maxTokens }: ModelRequest,
  listener: StreamListener,
): Promise<CallResult> {
  const stopper = new AbortController();
  const cancel = (): void => stopper.abort();
  const deadline = setTimeout(() => stopper.abort(`The call lasted ${LONGEST_CALL_HOURS} hours.`), LONGEST_CALL_MS);
  if (listener.signal.aborted) cancel();
  listener.signal.addEventListener('abort', cancel);
  connection.silence.addEventListener('abort', () =>
    stopper.abort(`Nothing came for ${endpoint.idle_timeout_seconds} seconds.`),
  );

  const beganAt = Date.now();
  const heard = { text: '', thinking: '' };
  let started = false;
  let input: Usage | undefined;
  let end: Extract<StreamEvent, { type: 'end' }> | undefined;
  let failure: unknown = 'The stream ended before its last event.';
  try {
    for await (const event of call.events(transportTo(endpoint, connection), stopper.signal)) {
      if (!started) listener.onStart();
      started = true;
      if (event.type === 'start') input ??= event.input;
      else if (event.type === 'end') end = event;
      else {
        heard[event.type] += event.text;
        listener[event.type === 'text' ? 'onText' : 'onThinking'](event.text);
        if (heard[event.type].length > LONGEST_REPLY) throw new Error(`The reply passed ${LONGEST_REPLY} characters.`);
      }
    }
  } catch (error) {
    failure = connection.failure ?? error;
  } finally {
    clearTimeout(deadline);
    listener.signal.removeEventListener('abort', cancel);
    await connection.close();
  }

  const reply = (stop: Stop): Reply => replyOf(call, heard.text, heard.thinking, stop);
  if (end) {
    const { stop, usage } = end;
    const cut = usage && promptCut(prompt, usage);
    const detail = cut ?? end.detail;
    return { ...reply(cut ? 'prompt-cut' : stop), ...(usage && { usage }), ...(detail && { detail }) };
  }
  if (connection.rejection) return rejected(connection.rejection, endpoint);
  if (listener.signal.aborted) return connection.connected ? reply('interrupted') : cancelledUnsent();
  const detail = describe(stopper.signal.aborted ? stopper.signal.reason : failure);
  if (!connection.connected) return unreachable(endpoint, detail);
  const { error } = errorEvent.safeParse(failure).data ?? {};
  // The request may have arrived and been billed although no answer came, so this is not a free fault.
  if (!error) return { ...reply('severed'), detail };
  const fault = classify(
    typeof error.code === 'number' && error.code >= 400 ? error.code : undefined,
    JSON.stringify(error),
  );
  if (!started) return { kind: 'fault', fault, message: detail };

  // The server itself ended the call, so it generated nothing after now.
  const hidden = Math.ceil(((Date.now() - beganAt) / 1000) * HIDDEN_TOKENS_PER_SECOND);
  const usage = {
    ...(input ?? { inputTokens: inputTokenBound(prompt), cacheWriteTokens: 0, cacheReadTokens: 0 }),
    outputTokens: Math.min(maxTokens, Buffer.byteLength(heard.text + heard.thinking) + Math.max(0, hidden)),
  };
  const passes = fault === 'unavailable' || fault === 'rate-limit';
  return { ...reply(passes ? 'outage' : 'severed'), usage, estimated: true, detail };
}
