import OpenAI from 'openai';
import type { Exchange, Stop, Usage } from '../campaign/model-call.ts';
import { shortHash } from '../text/hash.ts';
import type { Terms } from './concessions.ts';
import type { Transport } from './endpoint.ts';
import { stopDetail } from './faults.ts';
import { credibleUsage, type StreamEvent, type VendorCall } from './http-provider.ts';
import { answerText, foldedAnswer, joinParts, spokenText } from './prompt-text.ts';
import type { ModelRequest } from './provider.ts';
import type { OpenaiSettings } from './settings.ts';
import { parseArguments, TOOL_SCHEMA, toolCallOf, toolDescription } from './tool-calls.ts';

type Item = OpenAI.Responses.ResponseInputItem;
type Output = OpenAI.Responses.ResponseOutputItem;

/** Any other reason, known or new, leaves the reply unfinished. */
const STOPS = new Map<string | undefined, Stop>([
  ['max_output_tokens', 'cut-off'],
  ['content_filter', 'refused'],
]);

function itemsOf(exchange: Exchange): Item[] {
  if (exchange.native?.dialect !== 'responses') {
    return [
      { role: 'assistant', content: spokenText(exchange) },
      { role: 'user', content: answerText(exchange) },
    ];
  }
  const answers = foldedAnswer(exchange, (id, output): Item => ({ type: 'function_call_output', call_id: id, output }));
  return [...(exchange.native.items as Item[]), ...answers];
}

function bodyOf(
  { model, prompt, cache }: ModelRequest,
  { maxTokens, effort, summary, tools: declares }: Terms,
  { reasoning_mode: mode }: OpenaiSettings,
): OpenAI.Responses.ResponseCreateParamsStreaming {
  const content = joinParts(prompt.material, prompt.tail);
  const tools = prompt.tools?.map((name) => ({
    type: 'function' as const,
    name,
    description: toolDescription(name),
    parameters: TOOL_SCHEMA,
    strict: true,
  }));
  return {
    model,
    ...(content && { instructions: prompt.instructions }),
    input: [{ role: 'user', content: content || prompt.instructions }, ...(prompt.exchanges ?? []).flatMap(itemsOf)],
    stream: true,
    // The log is the only memory: nothing is left with the vendor, and the thinking comes back sealed.
    store: false,
    max_output_tokens: maxTokens,
    ...(declares && { tools }),
    ...(cache && { prompt_cache_key: shortHash(prompt.instructions + prompt.material) }),
    ...((effort || mode) && {
      reasoning: { effort, mode, ...(summary && { summary: 'auto' }) },
      include: ['reasoning.encrypted_content'],
    }),
  };
}

function usageOf(counts: OpenAI.Responses.ResponseUsage | undefined): Usage | undefined {
  if (!counts) return undefined;
  const cacheReadTokens = counts.input_tokens_details?.cached_tokens ?? 0;
  const cacheWriteTokens = counts.input_tokens_details?.cache_write_tokens ?? 0;
  const inputTokens = counts.input_tokens - cacheReadTokens - cacheWriteTokens;
  return credibleUsage({ inputTokens, cacheWriteTokens, cacheReadTokens, outputTokens: counts.output_tokens });
}

function textIn(output: Output[]): string {
  const parts = output.flatMap((item) => (item.type === 'message' ? item.content : []));
  return parts.map((part) => (part.type === 'output_text' ? part.text : '')).join('');
}

async function* translate(
  events: AsyncIterable<OpenAI.Responses.ResponseStreamEvent>,
  output: Output[],
): AsyncIterable<StreamEvent> {
  let refusal = '';
  let hasText = false;
  for await (const event of events) {
    // The SDK throws for an error that is wrapped in `error`, and passes these two on.
    if (event.type === 'error') throw new OpenAI.APIError(undefined, event, undefined, undefined);
    if (event.type === 'response.failed')
      throw new OpenAI.APIError(undefined, event.response.error ?? { code: 'server_error' }, undefined, undefined);
    yield { type: 'start' };
    if (event.type === 'response.output_text.delta') {
      hasText = true;
      yield { type: 'text', text: event.delta };
    } else if (
      event.type === 'response.reasoning_summary_text.delta' ||
      event.type === 'response.reasoning_text.delta'
    ) {
      yield { type: 'thinking', text: event.delta };
    } else if (event.type === 'response.refusal.delta') refusal += event.delta;
    else if (event.type === 'response.output_item.done') output.push(event.item);
    else if (event.type === 'response.completed' || event.type === 'response.incomplete') {
      const { status, incomplete_details, usage, output: whole } = event.response;
      if (whole?.length > 0) output.splice(0, output.length, ...whole);
      // A pro model may give its text only at the end.
      if (!hasText && textIn(output)) yield { type: 'text', text: textIn(output) };
      const reason = incomplete_details?.reason;
      const isWhole = event.type === 'response.completed' && status !== 'incomplete';
      const stop = refusal ? 'refused' : isWhole ? 'finished' : (STOPS.get(reason) ?? 'severed');
      const detail = stopDetail(stop, refusal || reason || status);
      yield { type: 'end', stop, usage: usageOf(usage), detail };
      return;
    }
  }
}

export function responsesCall(
  request: ModelRequest,
  terms: Terms,
  settings: OpenaiSettings,
  clientOn: (transport: Transport) => OpenAI,
): VendorCall {
  const output: Output[] = [];
  return {
    async *events(transport, signal) {
      yield* translate(
        await clientOn(transport).responses.create(bodyOf(request, terms, settings), { signal }),
        output,
      );
    },
    kept(said, isFinished) {
      // With nothing stored, reasoning that has no content of its own could not be looked up by its id.
      const whole = output.filter((item) =>
        item.type === 'reasoning' ? item.encrypted_content || item.content?.length : isFinished,
      );
      const calls = whole.filter((item) => item.type === 'function_call');
      // Reasoning must be followed by a message. That repeats its summary, for models that are not shown past turns.
      const ending = whole.at(-1)?.type === 'reasoning' ? [{ role: 'assistant', content: spokenText(said) }] : [];
      return {
        native: { dialect: 'responses', items: [...whole, ...ending] },
        toolCalls: calls.map((call) => toolCallOf(call.call_id, call.name, parseArguments(call.arguments))),
      };
    },
  };
}
