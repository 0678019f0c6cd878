import Anthropic from '@anthropic-ai/sdk';
import type { Usage } from '../campaign/model-call.ts';
import { anthropicBatches } from './anthropic-batches.ts';
import { bodyOf, endingOf, keptOf, termsFor, usageOf } from './anthropic-messages.ts';
import { type Transport, withoutEnvironment } from './endpoint.ts';
import { credibleUsage, httpProvider, type StreamEvent } from './http-provider.ts';
import type { Provider } from './provider.ts';
import type { AnthropicSettings } from './settings.ts';
import { parseArguments } from './tool-calls.ts';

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
  const clientOn = (transport: Transport): Anthropic =>
    withoutEnvironment(() => new Anthropic({ ...transport, apiKey, streamIdleTimeout: null, openTelemetry: false }));
  const streaming = httpProvider(settings, apiKey, {
    termsFor,
    call(request, terms) {
      const content: Anthropic.ContentBlock[] = [];
      return {
        async *events(transport, signal) {
          const body = { ...bodyOf(request, terms), stream: true } as const;
          yield* translate(await clientOn(transport).messages.create(body, { signal }), content);
        },
        kept: (said, isFinished) => keptOf(content, said, isFinished),
      };
    },
  });
  return { ...streaming, batches: anthropicBatches(settings, apiKey, clientOn) };
}

/** Builds the reply's blocks in `content` as they come, so that a stream that breaks leaves what it had. */
async function* translate(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  content: Anthropic.ContentBlock[],
): AsyncIterable<StreamEvent> {
  let usage: Usage | undefined;
  let ending: Anthropic.RawMessageDeltaEvent.Delta | undefined;
  let toolInput = '';
  for await (const event of events) {
    const block = content.at(-1);
    if (event.type === 'message_start') {
      usage = usageOf(event.message.usage);
      yield { type: 'start', input: credibleUsage({ ...usage, outputTokens: 0 }) };
    } else if (event.type === 'content_block_start') {
      const opened = event.content_block;
      content.push(opened);
      toolInput = '';
      if (opened.type === 'text' && opened.text) yield { type: 'text', text: opened.text };
    } else if (event.type === 'content_block_delta') {
      const { delta } = event;
      if (delta.type === 'text_delta' && delta.text) {
        if (block?.type === 'text') block.text += delta.text;
        else content.push({ type: 'text', text: delta.text, citations: null });
        yield { type: 'text', text: delta.text };
      } else if (delta.type === 'thinking_delta' && delta.thinking) {
        if (block?.type === 'thinking') block.thinking += delta.thinking;
        yield { type: 'thinking', text: delta.thinking };
      } else if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature = delta.signature;
      else if (delta.type === 'input_json_delta') toolInput += delta.partial_json;
    } else if (event.type === 'content_block_stop') {
      if (block?.type === 'tool_use' && toolInput) block.input = parseArguments(toolInput);
    } else if (event.type === 'message_delta') {
      usage = usageOf(event.usage, usage);
      if (event.delta.stop_reason) ending = event.delta;
    } else if (event.type === 'message_stop') {
      yield { type: 'end', ...endingOf(ending ?? {}), usage: ending && usage && credibleUsage(usage) };
      return;
    }
  }
}
