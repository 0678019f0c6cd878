import type OpenAI from 'openai';
import type { Exchange, Stop, Usage } from '../campaign/model-call.ts';
import type { Terms } from './concessions.ts';
import type { Transport } from './endpoint.ts';
import { stopDetail } from './faults.ts';
import { credibleUsage, type StreamEvent, type VendorCall } from './http-provider.ts';
import { answerText, foldedAnswer, joinParts, spokenText } from './prompt-text.ts';
import type { ModelRequest } from './provider.ts';
import type { OpenaiSettings } from './settings.ts';
import { parseArguments, TOOL_SCHEMA, toolCallOf, toolDescription } from './tool-calls.ts';

/** Any other reason, known or new, leaves the reply unfinished. */
const STOPS = new Map<string, Stop>([
  ['stop', 'finished'],
  ['eos', 'finished'],
  ['tool_calls', 'finished'],
  ['length', 'cut-off'],
  ['content_filter', 'refused'],
]);

type Message = OpenAI.ChatCompletionMessageParam;
type Detail = { type?: string; index?: number; text?: string; summary?: string };
type Call = OpenAI.ChatCompletionMessageFunctionToolCall & { extra_content?: unknown };

/** Where compatible servers put thinking. Each wants it back in the field in which it came. */
interface Thinking {
  reasoning_content?: string;
  reasoning?: string;
  /** OpenRouter's. */
  reasoning_details?: Detail[];
  /** Gemini's signature, which also comes on a tool call. */
  extra_content?: unknown;
}

interface Draft {
  thinking: Thinking;
  calls: { index?: number; call: Call }[];
}

function messagesOf(exchange: Exchange, terms: Terms): Message[] {
  if (exchange.native?.dialect !== 'chat' || (exchange.toolCalls && !terms.tools)) {
    return [
      { role: 'assistant', content: spokenText(exchange) },
      { role: 'user', content: answerText(exchange) },
    ];
  }
  const answers = foldedAnswer(exchange, (id, content): Message => ({ role: 'tool', tool_call_id: id, content }));
  return [...(exchange.native.items as Message[]), ...answers];
}

function bodyOf(
  { model, prompt }: ModelRequest,
  terms: Terms,
  settings: OpenaiSettings,
): OpenAI.ChatCompletionCreateParamsStreaming {
  const content = joinParts(prompt.material, prompt.tail);
  const first: Message[] = content
    ? [
        { role: 'system', content: prompt.instructions },
        { role: 'user', content },
      ]
    : [{ role: 'user', content: prompt.instructions }];
  const tools = prompt.tools?.map((name) => ({
    type: 'function' as const,
    function: { name, description: toolDescription(name), parameters: TOOL_SCHEMA },
  }));
  const { effort } = terms;
  return {
    model,
    messages: [...first, ...(prompt.exchanges ?? []).flatMap((exchange) => messagesOf(exchange, terms))],
    stream: true,
    stream_options: { include_usage: true },
    [settings.max_tokens_field ?? 'max_tokens']: terms.maxTokens,
    ...(terms.tools && { tools }),
    ...(effort &&
      (settings.effort_field === 'reasoning.effort' ? { reasoning: { effort } } : { reasoning_effort: effort })),
  };
}

function usageOf(counts: OpenAI.CompletionUsage & { prompt_cache_hit_tokens?: number }): Usage | undefined {
  const cacheReadTokens = counts.prompt_tokens_details?.cached_tokens ?? counts.prompt_cache_hit_tokens ?? 0;
  const cacheWriteTokens = counts.prompt_tokens_details?.cache_write_tokens ?? 0;
  return credibleUsage({
    inputTokens: counts.prompt_tokens - cacheReadTokens - cacheWriteTokens,
    cacheWriteTokens,
    cacheReadTokens,
    // A server may count thinking, which is billed as output, in the total alone.
    outputTokens: Math.max(counts.completion_tokens ?? Number.NaN, (counts.total_tokens ?? 0) - counts.prompt_tokens),
  });
}

/** A block of thinking comes in pieces, and its signature holds only for the whole. */
function addDetail(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  const field = piece.type === 'reasoning.summary' ? 'summary' : piece.type === 'reasoning.text' ? 'text' : undefined;
  if (!last || !field || last.type !== piece.type || last.index !== piece.index) {
    details.push(piece);
    return;
  }
  const given = Object.fromEntries(Object.entries(piece).filter(([, value]) => value));
  Object.assign(last, given, { [field]: (last[field] ?? '') + (piece[field] ?? '') });
}

/** Gemini gives each call whole, and does not number them; so a new id also begins a new call. */
function addCall({ calls }: Draft, piece: OpenAI.ChatCompletionChunk.Choice.Delta.ToolCall & Thinking): void {
  const { index, id, function: given, extra_content } = piece;
  const known = calls.findLast((one) => one.index === index && (id ? one.call.id === id : !given?.name))?.call;
  const call: Call = known ?? {
    id: id || `call_${calls.length}`,
    type: 'function',
    function: { name: '', arguments: '' },
  };
  if (!known) calls.push({ index, call });
  call.function.name ||= given?.name ?? '';
  call.function.arguments += given?.arguments ?? '';
  if (extra_content) call.extra_content = extra_content;
}

async function* translate(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>, draft: Draft): AsyncIterable<StreamEvent> {
  const { thinking } = draft;
  let reason: string | undefined;
  let refusal = '';
  let usage: Usage | undefined;
  for await (const chunk of chunks) {
    yield { type: 'start' };
    const choice = chunk.choices?.[0];
    const delta: OpenAI.ChatCompletionChunk.Choice.Delta & Thinking = choice?.delta ?? {};
    const field = delta.reasoning_content ? 'reasoning_content' : 'reasoning';
    const thought = delta[field];
    if (thought && typeof thought === 'string') {
      thinking[field] = (thinking[field] ?? '') + thought;
      yield { type: 'thinking', text: thought };
    }
    for (const piece of delta.reasoning_details ?? []) {
      thinking.reasoning_details ??= [];
      addDetail(thinking.reasoning_details, piece);
    }
    if (delta.extra_content) thinking.extra_content = delta.extra_content;
    for (const piece of delta.tool_calls ?? []) addCall(draft, piece);
    if (delta.content && typeof delta.content === 'string') yield { type: 'text', text: delta.content };
    refusal += delta.refusal ?? '';
    reason = choice?.finish_reason || reason;
    if (!reason) continue;
    // Some servers send running counts all along; only those from the finish onward are final.
    if (chunk.usage) usage = usageOf(chunk.usage);
    const stop = refusal ? 'refused' : (STOPS.get(reason) ?? 'severed');
    const detail = stopDetail(stop, refusal || reason);
    yield { type: 'end', stop, usage, detail };
  }
}

export function chatCall(
  request: ModelRequest,
  terms: Terms,
  settings: OpenaiSettings,
  clientOn: (transport: Transport) => OpenAI,
): VendorCall {
  const draft: Draft = { thinking: {}, calls: [] };
  return {
    async *events(transport, signal) {
      const body = bodyOf(request, terms, settings);
      yield* translate(await clientOn(transport).chat.completions.create(body, { signal }), draft);
    },
    kept({ text }, isFinished) {
      const calls = isFinished ? draft.calls.map(({ call }) => call) : [];
      // Most servers drop the thinking of a turn that has ended, so that of an unfinished reply goes back as text.
      const isWorthKeeping = calls.length > 0 || (isFinished && text !== '' && Object.keys(draft.thinking).length > 0);
      const message = {
        role: 'assistant',
        content: text || null,
        ...draft.thinking,
        ...(calls.length > 0 && { tool_calls: calls }),
      };
      return {
        native: { dialect: 'chat', items: isWorthKeeping ? [message] : [] },
        toolCalls: calls.map(({ id, function: called }) =>
          toolCallOf(id, called.name, parseArguments(called.arguments)),
        ),
      };
    },
  };
}
