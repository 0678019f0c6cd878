import OpenAI from 'openai';
import { EFFORTS, type Stop, type Usage } from '../campaign/model-call.ts';
import { credibleUsage, httpProvider, type StreamEvent, withoutEnvironment } from './http-provider.ts';
import { effortWithin } from './models.ts';
import { joinParts } from './prompt-text.ts';
import type { ModelRequest, Provider } from './provider.ts';
import { isOpenaiItself, type OpenaiSettings } from './settings.ts';

/** Any other reason, known or new, leaves the reply unfinished. */
const STOPS = new Map<string, Stop>([
  ['stop', 'finished'],
  ['eos', 'finished'],
  ['length', 'cut-off'],
  ['content_filter', 'refused'],
]);

/** Compatible servers stream thinking under one of these names. */
type Delta = OpenAI.ChatCompletionChunk.Choice.Delta & { reasoning_content?: unknown; reasoning?: unknown };

export function openaiProvider(settings: OpenaiSettings, key: string | undefined): Provider {
  const apiKey = key?.trim() ?? '';
  // The SDK insists on a key, but lets its header be removed.
  const credentials = apiKey ? { apiKey } : { apiKey: 'unused', defaultHeaders: { Authorization: null } };
  return httpProvider(settings, apiKey, async function* (request, transport, signal) {
    const client = withoutEnvironment(() => new OpenAI({ ...transport, ...credentials }));
    yield* translate(await client.chat.completions.create(bodyOf(request, settings), { signal }));
  });
}

function bodyOf(
  { model, effort, maxTokens, prompt }: ModelRequest,
  settings: OpenaiSettings,
): OpenAI.ChatCompletionCreateParamsStreaming {
  const capField =
    settings.max_tokens_field ?? (isOpenaiItself(settings.base_url) ? 'max_completion_tokens' : 'max_tokens');
  const level = effortWithin(effort, EFFORTS.slice(0, EFFORTS.indexOf(settings.max_effort) + 1));
  const content = joinParts(prompt.material, prompt.tail);
  return {
    model,
    messages: content
      ? [
          { role: 'system', content: prompt.instructions },
          { role: 'user', content },
        ]
      : [{ role: 'user', content: prompt.instructions }],
    stream: true,
    stream_options: { include_usage: true },
    [capField]: maxTokens,
    ...(settings.effort_field === 'reasoning_effort' && { reasoning_effort: level }),
    ...(settings.effort_field === 'reasoning.effort' && { reasoning: { effort: level } }),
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

async function* translate(chunks: AsyncIterable<OpenAI.ChatCompletionChunk>): AsyncIterable<StreamEvent> {
  let reason: string | undefined;
  let refusal = '';
  let usage: Usage | undefined;
  for await (const chunk of chunks) {
    yield { type: 'start' };
    const choice = chunk.choices?.[0];
    const delta: Delta = choice?.delta ?? {};
    const thinking = delta.reasoning_content || delta.reasoning;
    if (thinking && typeof thinking === 'string') yield { type: 'thinking', text: thinking };
    if (delta.content && typeof delta.content === 'string') yield { type: 'text', text: delta.content };
    refusal += delta.refusal ?? '';
    reason = choice?.finish_reason || reason;
    if (!reason) continue;
    // Some servers send running counts all along; only those from the finish onward are final.
    if (chunk.usage) usage = usageOf(chunk.usage);
    const stop = refusal ? 'refused' : (STOPS.get(reason) ?? 'severed');
    const detail = stop === 'refused' || stop === 'severed' ? `The model stopped (${refusal || reason}).` : undefined;
    yield { type: 'end', stop, usage, detail };
  }
}
