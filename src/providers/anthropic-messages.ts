import type Anthropic from '@anthropic-ai/sdk';
import type { Exchange, Said, Stop, Usage } from '../campaign/model-call.ts';
import type { Terms } from './concessions.ts';
import { stopDetail } from './faults.ts';
import type { VendorCall } from './http-provider.ts';
import { claudeAbilities, effortWithin } from './models.ts';
import { answerText, NOTHING_WRITTEN, nativeAnswer, spokenText } from './prompt-text.ts';
import type { ModelRequest } from './provider.ts';
import { TOOL_SCHEMA, toolCallOf, toolDescription } from './tool-calls.ts';

/** Any other reason, known or new, leaves the reply unfinished. */
const STOPS = new Map<string | null | undefined, Stop>([
  ['end_turn', 'finished'],
  ['stop_sequence', 'finished'],
  ['tool_use', 'finished'],
  ['max_tokens', 'cut-off'],
  ['model_context_window_exceeded', 'cut-off'],
  ['refusal', 'refused'],
]);

type UserBlock = Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam;

function blocks(text: string): Anthropic.TextBlockParam[] {
  return text.trim() ? [{ type: 'text', text }] : [];
}

function turnsOf(exchange: Exchange): { reply: Anthropic.ContentBlockParam[]; answer: UserBlock[] } {
  if (exchange.native?.dialect !== 'anthropic')
    return { reply: blocks(spokenText(exchange)), answer: blocks(answerText(exchange)) };
  const { results, rest } = nativeAnswer(exchange);
  return {
    reply: exchange.native.items as Anthropic.ContentBlockParam[],
    answer: [
      ...results.map(({ id, text }): UserBlock => ({ type: 'tool_result', tool_use_id: id, content: text })),
      ...blocks(rest),
    ],
  };
}

export function termsFor({ model, effort, maxTokens, prompt }: ModelRequest): Terms {
  const { efforts } = claudeAbilities(model);
  return { maxTokens, effort: effortWithin(effort, efforts), summary: true, tools: prompt.tools !== undefined };
}

export function bodyOf(
  { model, prompt, cache }: ModelRequest,
  terms: Terms,
): Anthropic.MessageCreateParamsNonStreaming {
  const system = blocks(prompt.instructions);
  const material = blocks(prompt.material);
  const content = [...material, ...blocks(material.length > 0 ? `\n\n${prompt.tail}` : prompt.tail)];
  const turns = (prompt.exchanges ?? []).map(turnsOf);
  // One mark ends what several jobs share, and one ends this job's conversation so far.
  for (const block of cache ? [material[0] ?? system[0], turns.at(-1)?.answer.at(-1)] : [])
    if (block) block.cache_control = { type: 'ephemeral' };
  const tools = prompt.tools?.map((name) => ({ name, description: toolDescription(name), input_schema: TOOL_SCHEMA }));
  return {
    model,
    max_tokens: terms.maxTokens,
    ...(terms.tools && { tools }),
    // A user message cannot be empty, so instructions that stand alone become it.
    ...(content.length > 0 && { system }),
    messages: [
      { role: 'user', content: content.length > 0 ? content : system },
      ...turns.flatMap(({ reply, answer }): Anthropic.MessageParam[] => [
        { role: 'assistant', content: reply },
        { role: 'user', content: answer },
      ]),
    ],
    ...(claudeAbilities(model).adaptiveThinking &&
      terms.effort && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(terms.effort && { output_config: { effort: terms.effort } }),
  };
}

/** Counts are cumulative: a later one replaces an earlier one. */
export function usageOf(counts: Partial<Anthropic.MessageDeltaUsage> | undefined, earlier?: Usage): Usage {
  return {
    inputTokens: counts?.input_tokens ?? earlier?.inputTokens ?? Number.NaN,
    cacheWriteTokens: counts?.cache_creation_input_tokens ?? earlier?.cacheWriteTokens ?? 0,
    cacheReadTokens: counts?.cache_read_input_tokens ?? earlier?.cacheReadTokens ?? 0,
    outputTokens: counts?.output_tokens ?? Number.NaN,
  };
}

export function endingOf({
  stop_reason,
  stop_details,
}: Partial<Pick<Anthropic.Message, 'stop_reason' | 'stop_details'>>): {
  stop: Stop;
  detail: string | undefined;
} {
  const stop = STOPS.get(stop_reason) ?? 'severed';
  const refusal = stop_details?.type === 'refusal' ? stop_details : undefined;
  const cause = [stop_reason ?? 'no reason given', refusal?.category, refusal?.explanation].filter(Boolean).join(': ');
  return { stop, detail: stopDetail(stop, cause) };
}

/** The API takes back no blank text, no thinking without its signature, and no message that ends in thinking. */
export function keptOf(
  content: Anthropic.ContentBlock[],
  said: Said,
  isFinished: boolean,
): ReturnType<VendorCall['kept']> {
  const whole = content.filter((block) => {
    if (block.type === 'text') return block.text?.trim();
    if (block.type === 'thinking') return block.signature;
    return block.type === 'redacted_thinking' || (block.type === 'tool_use' && isFinished);
  });
  const toolCalls = whole
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => toolCallOf(id, name, Object(input)));
  // With nothing but text, the text form says as much, and also carries thinking that was never signed.
  if (whole.every(({ type }) => type === 'text')) return { native: { dialect: 'anthropic', items: [] }, toolCalls };
  const unsigned = content.findLast((block) => block.type === 'thinking' && !block.signature);
  const ending = unsigned && said.thinking ? spokenText({ text: '', thinking: said.thinking }) : NOTHING_WRITTEN;
  const items = whole.at(-1)?.type.endsWith('thinking') ? [...whole, ...blocks(ending)] : whole;
  return { native: { dialect: 'anthropic', items }, toolCalls };
}
