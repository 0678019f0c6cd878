import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Usage } from '../../src/campaign/model-call.ts';

// biome-ignore lint/suspicious/noExplicitAny: a request body is whatever JSON the client sent.
export type Body = any;
export type Ending = 'finished' | 'cut-off' | 'refused';

/** What differs between the two vendors' wire formats. */
interface Dialect {
  flawIn(body: Body, headers: IncomingHttpHeaders): string | undefined;
  /** `prefixes` are those that can be cached, shortest first. */
  read(body: Body): { instructions: string; text: string; prefixes: { key: string; tokens: number }[] };
  billsCacheWrites: boolean;
  error(status: number, message: string): unknown;
  errorEvent(): string;
  start(body: Body, usage: Usage, thinking: string): string;
  text(piece: string, thinking: string): string;
  end(body: Body, usage: Usage, ending: Ending, thinking: string): string;
}

export const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

const blocksOf = (content: Body): Body[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const textOf = (content: Body) => blocksOf(content).reduce((text, block) => text + block.text, '');
const strayKey = (body: Body, known: string) => Object.keys(body).find((key) => !known.split(' ').includes(key));
const firstFlaw = (rules: [broken: unknown, message: string][]) => rules.find(([broken]) => broken)?.[1];
const event = (type: string, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const data = (value: unknown) => `data: ${JSON.stringify(value)}\n\n`;
const chunk = (delta: unknown, finish_reason: string | null = null) =>
  data({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }], usage: null });

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const anthropic: Dialect = {
  flawIn(body, headers) {
    const blocks = [...blocksOf(body.system), ...(body.messages ?? []).flatMap((turn: Body) => blocksOf(turn.content))];
    const effort = body.output_config?.effort;
    const stray = strayKey(body, 'model max_tokens system messages stream thinking output_config metadata');
    return firstFlaw([
      [!headers['anthropic-version'], 'anthropic-version: header is required'],
      [!headers.authorization && !headers['x-api-key'], 'a key is required'],
      [stray, `${stray}: Extra inputs are not permitted`],
      [!body.model, 'model: Field required'],
      [body.stream !== true, 'this server only streams'],
      [
        !Number.isInteger(body.max_tokens) || body.max_tokens < 1 || body.max_tokens > 128_000,
        'max_tokens: out of range',
      ],
      [body.messages?.at(-1)?.role !== 'user', 'the conversation must end with a user message'],
      [body.messages?.some((turn: Body) => turn.content.length === 0), 'messages must have non-empty content'],
      [blocks.some((block) => !block.text?.trim()), 'text content blocks must contain non-whitespace text'],
      [blocks.some((block) => !block.text?.isWellFormed()), 'the request body is not valid JSON: lone surrogate'],
      [blocks.filter((block) => block.cache_control).length > 4, 'at most 4 blocks may have cache_control'],
      [effort && !['low', 'medium', 'high', 'xhigh', 'max'].includes(effort), 'output_config.effort: unknown level'],
      [effort === 'xhigh' && /-4-6/.test(body.model), 'this model does not support xhigh effort'],
      [
        (effort || body.thinking) && /haiku-4-5/.test(body.model),
        'this model supports neither effort nor adaptive thinking',
      ],
      [body.thinking && body.thinking.type !== 'adaptive', 'thinking.type: only adaptive is supported'],
    ]);
  },
  read(body) {
    const user = body.messages.flatMap((turn: Body) => blocksOf(turn.content));
    const minimum = /-4-\d/.test(body.model) ? 4096 : 512;
    const hash = createHash('sha256').update(JSON.stringify([body.model, body.thinking, body.output_config]));
    const prefixes = [];
    let prefix = '';
    for (const block of [...blocksOf(body.system), ...user]) {
      prefix += block.text;
      hash.update(JSON.stringify(block.text));
      if (block.cache_control && tokensIn(prefix) >= minimum) {
        prefixes.push({ key: hash.copy().digest('hex'), tokens: tokensIn(prefix) });
      }
    }
    return { instructions: textOf(body.system), text: textOf(user), prefixes };
  },
  billsCacheWrites: true,
  error: (status, message) => ({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }),
  errorEvent: () => event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } }),
  start(body, usage, thinking) {
    const counts = {
      input_tokens: usage.inputTokens,
      cache_creation_input_tokens: usage.cacheWriteTokens,
      cache_read_input_tokens: usage.cacheReadTokens,
      output_tokens: 1,
    };
    const message = {
      id: 'msg_fake',
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: [],
      usage: counts,
    };
    const shown = body.thinking?.display === 'summarized' ? thinking : '';
    const thought = [
      event('content_block_start', { index: 0, content_block: { type: 'thinking', thinking: '' } }),
      event('content_block_delta', { index: 0, delta: { type: 'thinking_delta', thinking: shown } }),
      event('content_block_stop', { index: 0 }),
    ];
    return [
      event('message_start', { message }),
      ...(thinking ? thought : []),
      event('ping'),
      event('content_block_start', { index: thinking ? 1 : 0, content_block: { type: 'text', text: '' } }),
    ].join('');
  },
  text: (text, thinking) =>
    event('content_block_delta', { index: thinking ? 1 : 0, delta: { type: 'text_delta', text } }),
  end(_body, usage, ending, thinking) {
    const delta = {
      stop_reason: { finished: 'end_turn', 'cut-off': 'max_tokens', refused: 'refusal' }[ending],
      stop_details: ending === 'refused' ? { type: 'refusal', category: 'cryptanalysis', explanation: null } : null,
    };
    const counts = {
      input_tokens: usage.inputTokens,
      cache_read_input_tokens: null,
      output_tokens: usage.outputTokens,
    };
    return (
      event('content_block_stop', { index: thinking ? 1 : 0 }) +
      event('message_delta', { delta, usage: counts }) +
      event('message_stop')
    );
  },
};

const openai: Dialect = {
  flawIn(body) {
    const known = 'model messages stream stream_options max_tokens max_completion_tokens reasoning_effort reasoning';
    const stray = strayKey(body, known);
    return firstFlaw([
      [stray, `Unrecognized request argument supplied: ${stray}`],
      [!body.model, 'you must provide a model parameter'],
      [body.stream !== true, 'this server only streams'],
      [!body.messages?.length, 'messages must not be empty'],
      ['max_tokens' in body === 'max_completion_tokens' in body, 'set one of max_tokens and max_completion_tokens'],
    ]);
  },
  read(body) {
    const said = (role: string) =>
      textOf(body.messages.flatMap((turn: Body) => (turn.role === role ? blocksOf(turn.content) : [])));
    const [instructions, text] = [said('system'), said('user')];
    // Cached without being asked: prefixes of 1,024 tokens or more, in steps of 128.
    const bytes = Buffer.from(instructions + text);
    const hash = createHash('sha256').update(body.model);
    const prefixes = [];
    for (let tokens = 128; tokens * 4 <= bytes.length; tokens += 128) {
      hash.update(bytes.subarray((tokens - 128) * 4, tokens * 4));
      if (tokens >= 1024) prefixes.push({ key: hash.copy().digest('hex'), tokens });
    }
    return { instructions, text, prefixes };
  },
  billsCacheWrites: false,
  error: (status, message) => ({ error: { type: ERROR_TYPES[status] ?? 'server_error', message, code: null } }),
  errorEvent: () => data({ error: { type: 'server_error', message: 'Overloaded' } }),
  start: (_body, _usage, thinking) =>
    chunk({ role: 'assistant', content: '' }) + (thinking && chunk({ reasoning_content: thinking })),
  text: (content) => chunk({ content }),
  end(body, usage, ending) {
    const prompt_tokens = usage.inputTokens + usage.cacheReadTokens;
    const counts = {
      prompt_tokens,
      completion_tokens: usage.outputTokens,
      total_tokens: prompt_tokens + usage.outputTokens,
      prompt_tokens_details: { cached_tokens: usage.cacheReadTokens },
    };
    return [
      chunk({}, { finished: 'stop', 'cut-off': 'length', refused: 'content_filter' }[ending]),
      body.stream_options?.include_usage ? data({ choices: [], usage: counts }) : '',
      'data: [DONE]\n\n',
    ].join('');
  },
};

export const dialects = { anthropic, openai };
