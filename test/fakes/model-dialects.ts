import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Usage } from '../../src/campaign/model-call.ts';

// biome-ignore lint/suspicious/noExplicitAny: a request body is whatever JSON the client sent.
export type Body = any;
export type Ending = 'finished' | 'cut-off' | 'refused';

/** What the model produces for one request. */
export interface Output {
  thinking: string;
  text: string;
  toolCalls: { id: string; name: string; input: string }[];
  ending: Ending;
  usage: Usage;
}

interface Prefix {
  key: string;
  tokens: number;
  isWritten: boolean;
}

/** What differs between the vendors' wire formats. */
interface Dialect {
  flawIn(body: Body, headers: IncomingHttpHeaders): string | undefined;
  /** `prefixes` are those that can be cached, shortest first. */
  read(body: Body): { instructions: string; text: string; prefixes: Prefix[] };
  billsCacheWrites: boolean;
  error(status: number, message: string): unknown;
  errorEvent(): string;
  start(body: Body, output: Output): string;
  text(piece: string, output: Output): string;
  end(body: Body, output: Output): string;
}

export const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);

const blocksOf = (content: Body): Body[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
const wordsOf = (block: Body): string =>
  block.text ?? block.thinking ?? (block.input ? JSON.stringify(block.input) : textOf(block.content));
const textOf = (content: Body): string => blocksOf(content).map(wordsOf).join('');
const digest = (...parts: unknown[]) =>
  createHash('sha256')
    .update(JSON.stringify(parts, (key, value) => (key === 'cache_control' ? undefined : value)))
    .digest('base64');
const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];
const argumentsOf = ({ input }: { input: string }) => JSON.stringify({ input });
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

/** A signature holds only for the same model, after the same system prompt, tools and messages. */
const signatureOf = ({ model, system, tools }: Body, before: Body[], thinking: string) =>
  digest(model, system, tools, before, thinking);

function flawInTurns(body: Body): string | undefined {
  const flaws = body.messages.map((turn: Body, index: number) => {
    const blocks = blocksOf(turn.content);
    const before = body.messages.slice(0, index);
    const asked = blocksOf(before.at(-1)?.content).flatMap((block) => (block.type === 'tool_use' ? [block.id] : []));
    const answered = blocks.map((block) => block.tool_use_id).filter(Boolean);
    const isForged = ({ type, signature, thinking }: Body) =>
      type === 'thinking' && signature !== signatureOf(body, before, thinking);
    return firstFlaw([
      [blocks.some(isForged), `messages.${index}: Invalid signature in thinking block`],
      [blocks.at(-1)?.type === 'thinking', `messages.${index}: an assistant message cannot end in thinking`],
      [
        asked.join() !== answered.join() || blocks.slice(0, asked.length).some((block) => !block.tool_use_id),
        `messages.${index}: each tool_use needs its tool_result first in the next message`,
      ],
    ]);
  });
  return flaws.find(Boolean);
}

const inputCounts = (usage: Usage) => ({
  input_tokens: usage.inputTokens,
  cache_creation_input_tokens: usage.cacheWriteTokens,
  cache_read_input_tokens: usage.cacheReadTokens,
});

/** The whole reply, as a batch gives it. */
export function anthropicMessage(body: Body, { thinking, text, toolCalls, ending, usage }: Output) {
  const shown = body.thinking?.display === 'summarized' ? thinking : '';
  const reason = toolCalls.length > 0 ? 'tool_use' : 'end_turn';
  return {
    id: 'msg_fake',
    type: 'message',
    role: 'assistant',
    model: body.model,
    content: [
      ...(thinking ? [{ type: 'thinking', thinking: shown, signature: signatureOf(body, body.messages, shown) }] : []),
      { type: 'text', text },
      ...toolCalls.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input: { input } })),
    ] as Body[],
    stop_reason: { finished: reason, 'cut-off': 'max_tokens', refused: 'refusal' }[ending],
    stop_details: ending === 'refused' ? { type: 'refusal', category: 'cryptanalysis', explanation: null } : null,
    usage: { ...inputCounts(usage), output_tokens: usage.outputTokens },
  };
}

const streamedBlock = (index: number, content_block: Body, deltas: Body[]) =>
  event('content_block_start', { index, content_block }) +
  deltas.map((delta) => event('content_block_delta', { index, delta })).join('') +
  event('content_block_stop', { index });

const anthropic: Dialect = {
  flawIn(body, headers) {
    const all = [...blocksOf(body.system), ...(body.messages ?? []).flatMap((turn: Body) => blocksOf(turn.content))];
    const blocks = all.filter(({ type }) => type === 'text');
    const effort = body.output_config?.effort;
    const stray = strayKey(body, 'model max_tokens system messages stream thinking output_config metadata tools');
    return (
      firstFlaw([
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
        [all.filter((block) => block.cache_control).length > 4, 'at most 4 blocks may have cache_control'],
        [effort && !['low', 'medium', 'high', 'xhigh', 'max'].includes(effort), 'output_config.effort: unknown level'],
        [effort === 'xhigh' && /-4-6/.test(body.model), 'this model does not support xhigh effort'],
        [
          (effort || body.thinking) && /haiku-4-5/.test(body.model),
          'this model supports neither effort nor adaptive thinking',
        ],
        [body.thinking && body.thinking.type !== 'adaptive', 'thinking.type: only adaptive is supported'],
        [body.max_tokens > 64_000 && /haiku-4-5/.test(body.model), `max_tokens: ${body.max_tokens} > 64000`],
        [body.tools?.some((tool: Body) => tool.input_schema?.type !== 'object'), 'tools: input_schema is required'],
      ]) ?? flawInTurns(body)
    );
  },
  read(body) {
    const user = body.messages.flatMap((turn: Body) => blocksOf(turn.content));
    const minimum = /-4-\d/.test(body.model) ? 4096 : 512;
    const hash = createHash('sha256').update(digest(body.model, body.thinking, body.output_config, body.tools));
    const prefixes = [];
    let prefix = '';
    const blocks = [...blocksOf(body.system), ...user];
    // An entry is written only at a mark, but a mark also finds those that earlier requests wrote before it.
    for (const block of blocks.slice(0, blocks.findLastIndex(({ cache_control }) => cache_control) + 1)) {
      prefix += wordsOf(block);
      hash.update(digest(block));
      if (tokensIn(prefix) < minimum) continue;
      prefixes.push({ key: hash.copy().digest('hex'), tokens: tokensIn(prefix), isWritten: 'cache_control' in block });
    }
    return { instructions: textOf(body.system), text: textOf(user), prefixes };
  },
  billsCacheWrites: true,
  error: (status, message) => ({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }),
  errorEvent: () => event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } }),
  start(body, output) {
    const whole = anthropicMessage(body, output);
    const message = { ...whole, content: [], stop_reason: null, usage: { ...whole.usage, output_tokens: 1 } };
    const [{ thinking, signature }] = whole.content;
    const thought = streamedBlock(0, { type: 'thinking', thinking: '', signature: '' }, [
      { type: 'thinking_delta', thinking },
      { type: 'signature_delta', signature },
    ]);
    return [
      event('message_start', { message }),
      output.thinking && thought,
      event('ping'),
      event('content_block_start', { index: output.thinking ? 1 : 0, content_block: { type: 'text', text: '' } }),
    ].join('');
  },
  text: (text, { thinking }) =>
    event('content_block_delta', { index: thinking ? 1 : 0, delta: { type: 'text_delta', text } }),
  end(body, output) {
    const { stop_reason, stop_details, usage } = anthropicMessage(body, output);
    const index = output.thinking ? 1 : 0;
    const calls = output.toolCalls.map((call, number) =>
      streamedBlock(
        index + 1 + number,
        { type: 'tool_use', id: call.id, name: call.name, input: {} },
        halves(argumentsOf(call)).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      ),
    );
    const counts = {
      input_tokens: usage.input_tokens,
      cache_read_input_tokens: null,
      output_tokens: usage.output_tokens,
    };
    return [
      event('content_block_stop', { index }),
      ...calls,
      event('message_delta', { delta: { stop_reason, stop_details }, usage: counts }),
      event('message_stop'),
    ].join('');
  },
};

/** Cached without being asked: prefixes of 1,024 tokens or more, in steps of 128. */
function cachedByOpenai(body: Body, instructions: string, text: string): ReturnType<Dialect['read']> {
  const bytes = Buffer.from(instructions + text);
  const hash = createHash('sha256').update(digest(body.model, body.tools));
  const prefixes = [];
  for (let tokens = 128; tokens * 4 <= bytes.length; tokens += 128) {
    hash.update(bytes.subarray((tokens - 128) * 4, tokens * 4));
    if (tokens >= 1024) prefixes.push({ key: hash.copy().digest('hex'), tokens, isWritten: true });
  }
  return { instructions, text, prefixes };
}

const openai: Dialect = {
  flawIn(body) {
    const known =
      'model messages stream stream_options max_tokens max_completion_tokens reasoning_effort reasoning tools';
    const asked = body.messages?.flatMap((turn: Body) => turn.tool_calls ?? []).map(({ id }: Body) => id);
    const answered = body.messages?.flatMap((turn: Body) => turn.tool_call_id ?? []);
    const stray = strayKey(body, known);
    return firstFlaw([
      [stray, `Unrecognized request argument supplied: ${stray}`],
      [!body.model, 'you must provide a model parameter'],
      [body.stream !== true, 'this server only streams'],
      [!body.messages?.length, 'messages must not be empty'],
      [String(asked) !== String(answered), 'each tool call must be followed by a message with its tool_call_id'],
      ['max_tokens' in body === 'max_completion_tokens' in body, 'set one of max_tokens and max_completion_tokens'],
    ]);
  },
  read(body) {
    const said = (isSystem: boolean) =>
      textOf(
        body.messages.flatMap((turn: Body) => ((turn.role === 'system') === isSystem ? blocksOf(turn.content) : [])),
      );
    return cachedByOpenai(body, said(true), said(false));
  },
  billsCacheWrites: false,
  error: (status, message) => ({ error: { type: ERROR_TYPES[status] ?? 'server_error', message, code: null } }),
  errorEvent: () => data({ error: { type: 'server_error', message: 'Overloaded' } }),
  start: (_body, { thinking }) =>
    chunk({ role: 'assistant', content: '' }) + (thinking && chunk({ reasoning_content: thinking })),
  text: (content) => chunk({ content }),
  end(body, { usage, ending, toolCalls }) {
    const calls = toolCalls.flatMap((call, index) => [
      { index, id: call.id, type: 'function', function: { name: call.name, arguments: '' } },
      ...halves(argumentsOf(call)).map((piece) => ({ index, function: { arguments: piece } })),
    ]);
    const prompt_tokens = usage.inputTokens + usage.cacheReadTokens;
    const counts = {
      prompt_tokens,
      completion_tokens: usage.outputTokens,
      total_tokens: prompt_tokens + usage.outputTokens,
      prompt_tokens_details: { cached_tokens: usage.cacheReadTokens },
    };
    return [
      ...calls.map((piece) => chunk({ tool_calls: [piece] })),
      chunk(
        {},
        { finished: calls.length > 0 ? 'tool_calls' : 'stop', 'cut-off': 'length', refused: 'content_filter' }[ending],
      ),
      body.stream_options?.include_usage ? data({ choices: [], usage: counts }) : '',
      'data: [DONE]\n\n',
    ].join('');
  },
};

const reasoningItems = (body: Body, thinking: string) =>
  [thinking].filter(Boolean).map((text) => ({
    type: 'reasoning',
    id: 'rs_fake',
    summary: body.reasoning?.summary ? [{ type: 'summary_text', text }] : [],
    encrypted_content: body.include?.includes('reasoning.encrypted_content') ? digest(body.model) : null,
  }));

const responses: Dialect = {
  flawIn(body) {
    const known = 'model instructions input stream store max_output_tokens tools prompt_cache_key reasoning include';
    const stray = strayKey(body, known);
    const ids = (type: string) =>
      String(body.input.flatMap((item: Body) => (item.type === type ? [item.call_id] : [])));
    const isOrphan = (item: Body, index: number) =>
      item.type === 'reasoning' &&
      body.input[index + 1]?.type !== 'function_call' &&
      body.input[index + 1]?.role !== 'assistant';
    return firstFlaw([
      [stray, `Unknown parameter: '${stray}'.`],
      [body.stream !== true, 'this server only streams'],
      [!(body.max_output_tokens >= 16), 'max_output_tokens must be at least 16'],
      [body.tools?.some((tool: Body) => !tool.name), "Missing required parameter: 'tools[0].name'."],
      [ids('function_call') !== ids('function_call_output'), 'No tool output found for function call'],
      [body.input.some(isOrphan), 'A reasoning item lacks the item that must follow it'],
      [
        body.input.some((item: Body) => item.type === 'reasoning' && item.encrypted_content !== digest(body.model)),
        'The encrypted content could not be verified',
      ],
    ]);
  },
  read: (body) =>
    cachedByOpenai(
      body,
      body.instructions ?? '',
      body.input.map((item: Body) => textOf(item.content ?? item.output)).join(''),
    ),
  billsCacheWrites: false,
  error: openai.error,
  errorEvent: () => event('response.failed', { response: { error: { code: 'server_error', message: 'Overloaded' } } }),
  start: (body, { thinking }) =>
    event('response.created', { response: { status: 'in_progress', output: [] } }) +
    reasoningItems(body, thinking)
      .map(
        (item) =>
          event('response.reasoning_summary_text.delta', { delta: textOf(item.summary) }) +
          event('response.output_item.done', { item }),
      )
      .join(''),
  text: (delta) => event('response.output_text.delta', { delta }),
  end(body, { thinking, text, toolCalls, ending, usage }) {
    const reason = { finished: undefined, 'cut-off': 'max_output_tokens', refused: 'content_filter' }[ending];
    const status = reason ? 'incomplete' : 'completed';
    const content = [{ type: 'output_text', text, annotations: [] }];
    const response = {
      status,
      incomplete_details: reason ? { reason } : null,
      output: [
        ...reasoningItems(body, thinking),
        ...(text ? [{ type: 'message', id: 'msg_fake', role: 'assistant', status, content }] : []),
        ...toolCalls.map((call) => ({
          type: 'function_call',
          call_id: call.id,
          name: call.name,
          arguments: argumentsOf(call),
        })),
      ],
      usage: {
        input_tokens: usage.inputTokens + usage.cacheReadTokens,
        input_tokens_details: { cached_tokens: usage.cacheReadTokens },
        output_tokens: usage.outputTokens,
      },
    };
    return event(`response.${status}`, { response });
  },
};

export const dialects = { anthropic, openai, responses };
