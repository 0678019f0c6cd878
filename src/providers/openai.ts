import OpenAI from 'openai';
import { EFFORTS } from '../campaign/model-call.ts';
import { type Transport, withoutEnvironment } from './endpoint.ts';
import { httpProvider } from './http-provider.ts';
import { effortWithin } from './models.ts';
import { chatCall } from './openai-chat.ts';
import { responsesCall } from './openai-responses.ts';
import type { Provider } from './provider.ts';
import type { OpenaiSettings } from './settings.ts';

export function openaiProvider(settings: OpenaiSettings, key: string | undefined): Provider {
  const apiKey = key?.trim() ?? '';
  // The SDK insists on a key, but lets its header be removed.
  const credentials = apiKey ? { apiKey } : { apiKey: 'unused', defaultHeaders: { Authorization: null } };
  const clientOn = (transport: Transport): OpenAI =>
    withoutEnvironment(() => new OpenAI({ ...transport, ...credentials }));
  const highest = settings.max_effort ?? 'high';
  const efforts = settings.effort_field === 'none' ? [] : EFFORTS.slice(0, EFFORTS.indexOf(highest) + 1);
  const isResponses = settings.api === 'responses';
  return httpProvider(settings, apiKey, {
    termsFor: ({ maxTokens, effort, prompt }) => ({
      maxTokens,
      effort: effortWithin(effort, efforts),
      summary: isResponses,
      tools: prompt.tools !== undefined,
    }),
    call: (request, terms) => (isResponses ? responsesCall : chatCall)(request, terms, settings, clientOn),
  });
}
