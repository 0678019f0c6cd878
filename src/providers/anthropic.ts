import Anthropic from '@anthropic-ai/sdk';
import type { Stop, Usage } from '../campaign/model-call.ts';
import { credibleUsage, httpProvider, type StreamEvent, withoutEnvironment } from './http-provider.ts';
import { claudeAbilities, effortWithin } from './models.ts';
import type { ModelRequest, Provider } from './provider.ts';
import type { AnthropicSettings } from './settings.ts';

/** Any other reason, known or new, leaves the reply unfinished. */
const STOPS = new Map<string | undefined, Stop>([
  ['end_turn', 'finished'],
  ['stop_sequence', 'finished'],
  ['max_tokens', 'cut-off'],
  ['model_context_window_exceeded', 'cut-off'],
  ['refusal', 'refused'],
]);

export function anthropicProvider(settings: AnthropicSettings, key: string): Provider {
  const apiKey = key.trim();
  if (apiKey === '') {
    return {
      send: async () => ({
        kind: 'fault',
        fault: 'key',
        message: `${settings.api_key_env} is empty; set it to your key.`,
      }),
    };
  }
  return httpProvider(settings, apiKey, async function* (request, transport, signal) {
    const client = withoutEnvironment(
      () => new Anthropic({ ...transport, apiKey, streamIdleTimeout: null, openTelemetry: false }),
    );
    yield* translate(await client.messages.create(bodyOf(request), { signal }));
  });
}

function bodyOf({ model, effort, maxTokens, prompt, cache }: ModelRequest): Anthropic.MessageCreateParamsStreaming {
  const blocks = (text: string): Anthropic.TextBlockParam[] => (text.trim() ? [{ type: 'text', text }] : []);
  const system = blocks(prompt.instructions);
  const material = blocks(prompt.material);
  const endOfPrefix = material[0] ?? system[0];
  if (cache && endOfPrefix) endOfPrefix.cache_control = { type: 'ephemeral' };
  const content = [...material, ...blocks(material.length > 0 ? `\n\n${prompt.tail}` : prompt.tail)];
  const { efforts, adaptiveThinking } = claudeAbilities(model);
  const level = effortWithin(effort, efforts);
  return {
    model,
    max_tokens: maxTokens,
    stream: true,
    // A user message cannot be empty, so instructions that stand alone become it.
    ...(content.length > 0
      ? { system, messages: [{ role: 'user', content }] }
      : { messages: [{ role: 'user', content: system }] }),
    ...(adaptiveThinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(level && { output_config: { effort: level } }),
  };
}

/** Counts are cumulative: a later one replaces an earlier one. */
function updated(usage: Usage, counts: Partial<Anthropic.MessageDeltaUsage> | undefined): Usage {
  return {
    inputTokens: counts?.input_tokens ?? usage.inputTokens,
    cacheWriteTokens: counts?.cache_creation_input_tokens ?? usage.cacheWriteTokens,
    cacheReadTokens: counts?.cache_read_input_tokens ?? usage.cacheReadTokens,
    outputTokens: counts?.output_tokens ?? Number.NaN,
  };
}

async function* translate(events: AsyncIterable<Anthropic.RawMessageStreamEvent>): AsyncIterable<StreamEvent> {
  let usage: Usage = { inputTokens: Number.NaN, cacheWriteTokens: 0, cacheReadTokens: 0, outputTokens: Number.NaN };
  let reason: string | undefined;
  let refusal: Anthropic.RefusalStopDetails | undefined;
  for await (const event of events) {
    if (event.type === 'message_start') {
      usage = updated(usage, event.message.usage);
      yield { type: 'start' };
    } else if (event.type === 'content_block_start') {
      const block = event.content_block;
      if (block.type === 'text' && block.text) yield { type: 'text', text: block.text };
    } else if (event.type === 'content_block_delta') {
      if (event.delta.type === 'text_delta' && event.delta.text) yield { type: 'text', text: event.delta.text };
      if (event.delta.type === 'thinking_delta' && event.delta.thinking)
        yield { type: 'thinking', text: event.delta.thinking };
    } else if (event.type === 'message_delta') {
      usage = updated(usage, event.usage);
      reason = event.delta.stop_reason ?? reason;
      refusal = event.delta.stop_details ?? refusal;
    } else if (event.type === 'message_stop') {
      const stop = STOPS.get(reason) ?? 'severed';
      const cause = [reason ?? 'no reason given', refusal?.category, refusal?.explanation].filter(Boolean).join(': ');
      const detail = stop === 'refused' || stop === 'severed' ? `The model stopped (${cause}).` : undefined;
      yield { type: 'end', stop, usage: reason ? credibleUsage(usage) : undefined, detail };
      return;
    }
  }
}
