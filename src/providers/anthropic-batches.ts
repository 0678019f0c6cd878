import type Anthropic from '@anthropic-ai/sdk';
import type { CallResult, Refusal } from '../campaign/model-call.ts';
import { bodyOf, endingOf, keptOf, termsFor, usageOf } from './anthropic-messages.ts';
import { Connection } from './connection.ts';
import { describe, malformedKey, rejected, type Transport, transportTo, unreachable } from './endpoint.ts';
import { cancelledUnsent, classify } from './faults.ts';
import { credibleUsage, replyOf, wellFormed, withoutKey } from './http-provider.ts';
import type { BatchService } from './provider.ts';
import type { AnthropicSettings } from './settings.ts';

/** How far a batch's time of making can be from the moment at which it was sent, on the server's own clock. */
const SLACK_MS = { before: 60_000, after: 3_600_000 };

/** `status` is absent when no answer came; `arrived` says whether the request can have reached the server even so. */
type Answer<Value> = { value: Value } | { refusal: Refusal; status?: number; arrived: boolean };

/** Only a request that succeeded is billed. */
function resultOf(result: Anthropic.Messages.MessageBatchResult): CallResult {
  if (result.type === 'canceled') return cancelledUnsent();
  if (result.type === 'expired')
    return { kind: 'fault', fault: 'unavailable', message: 'Its batch expired after a day without being run.' };
  if (result.type === 'errored') {
    const message = `Its batch failed: ${result.error.error.message}`;
    return { kind: 'fault', fault: classify(undefined, JSON.stringify(result.error)), message };
  }
  const { content } = result.message;
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  const thinking = content.map((block) => (block.type === 'thinking' ? block.thinking : '')).join('');
  const { stop, detail } = endingOf(result.message);
  const reply = replyOf({ kept: (said, isFinished) => keptOf(content, said, isFinished) }, text, thinking, stop);
  return { ...reply, usage: credibleUsage(usageOf(result.message.usage)), detail };
}

export function anthropicBatches(
  settings: AnthropicSettings,
  key: string,
  clientOn: (transport: Transport) => Anthropic,
): BatchService {
  async function ask<Value>(
    signal: AbortSignal,
    request: (client: Anthropic, options: { signal: AbortSignal }) => Promise<Value>,
  ): Promise<Answer<Value>> {
    const malformed = malformedKey(settings, key);
    if (malformed) return { refusal: malformed, arrived: false };
    const connection = new Connection(settings.idle_timeout_seconds * 1000);
    // Closing the connection also ends the reading of a body, which the SDK's signal does not always reach.
    const close = (): void => void connection.close();
    for (const cause of [signal, connection.silence]) cause.addEventListener('abort', close);
    try {
      return { value: await request(clientOn(transportTo(settings, connection)), { signal }) };
    } catch (error) {
      const { rejection, failure, connected } = connection;
      const refusal = rejection ? rejected(rejection, settings) : unreachable(settings, describe(failure ?? error));
      return { refusal: withoutKey(refusal, key), status: rejection?.status, arrived: connected };
    } finally {
      signal.removeEventListener('abort', close);
      await connection.close();
    }
  }

  /** The key goes to `base_url` alone, wherever the batch says that its results are. */
  function resultsAddress({ id, results_url }: Anthropic.Messages.MessageBatch): string {
    const isOurs = results_url?.startsWith(`${new URL(settings.base_url).origin}/`);
    return results_url && isOurs ? results_url : `/v1/messages/batches/${encodeURIComponent(id)}/results`;
  }

  return {
    async submit(request, tag, signal) {
      const params = bodyOf({ ...request, prompt: wellFormed(request.prompt) }, termsFor(request));
      const answer = await ask(signal, (client, options) =>
        client.messages.batches.create({ requests: [{ custom_id: tag, params }] }, options),
      );
      if ('value' in answer) return typeof answer.value?.id === 'string' ? { batchId: answer.value.id } : 'unsure';
      // A gateway's 5xx may come after the batch was made. 529 is the API's own refusal.
      const { refusal, status, arrived } = answer;
      return arrived && (status === undefined || (status >= 500 && status !== 529)) ? 'unsure' : refusal;
    },

    async collect(batchId, tag, signal) {
      const answer = await ask(signal, async (client, options) => {
        const batch = await client.messages.batches.retrieve(batchId, {}, options);
        if (batch.processing_status !== 'ended') return 'waiting';
        // As the SDK's own `results` asks, which would follow the batch's address to any host.
        const headers = { Accept: 'application/binary' };
        const response = await client.get(resultsAddress(batch), { ...options, headers }).asResponse();
        const line: Anthropic.Messages.MessageBatchIndividualResponse = JSON.parse(await response.text());
        return line.custom_id === tag ? { result: withoutKey(resultOf(line.result), key) } : 'another';
      });
      if ('value' in answer) return answer.value;
      return answer.status === 404 ? 'gone' : answer.refusal;
    },

    async madeAround(ageMs, signal) {
      const answer = await ask(signal, async (client, options) => {
        const askedAt = Date.now();
        const { data: pages, response } = await client.messages.batches.list({ limit: 100 }, options).withResponse();
        const serverNow = Date.parse(response.headers.get('date') ?? '') || Date.now();
        const sentAt = serverNow - (Date.now() - askedAt) - ageMs;
        const ids: string[] = [];
        // The newest come first.
        for await (const { id, created_at, request_counts } of pages) {
          const lateMs = Date.parse(created_at) - sentAt;
          if (lateMs < -SLACK_MS.before) break;
          const calls = Object.values(request_counts).reduce((sum, count) => sum + count, 0);
          if (calls === 1 && lateMs <= SLACK_MS.after) ids.push(id);
        }
        return ids;
      });
      return 'value' in answer ? answer.value : answer.refusal;
    },

    cancel: (batchId, signal) => ask(signal, (client, options) => client.messages.batches.cancel(batchId, {}, options)),
  };
}
