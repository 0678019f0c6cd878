import { expect, it, onTestFinished } from 'vitest';
import { startModelServer } from '../fakes/model-server.ts';
import { call, PROMPT, providerFor } from './harness.ts';

const limitOf = (body) => body.max_tokens ?? body.max_output_tokens;
const effortOf = (body) => body.reasoning_effort ?? body.reasoning?.effort;
const above = (most) => (body) => limitOf(body) > most;

async function against(kind, refuses, message, settings = {}) {
  const server = await startModelServer({
    respond: ({ body }) => (refuses(body) ? { status: 400, body: { error: { message } } } : 'Yes.'),
  });
  onTestFinished(server.close);
  const provider = providerFor({ kind, base_url: server.url, ...settings });
  const prompt = { ...PROMPT, tools: ['python'] };
  const { result } = await call(provider, { prompt, maxTokens: 128_000, effort: 'max' });
  return { result, requests: server.requests };
}

it.each([
  [
    'a model in Ollama with no thinking',
    'openai',
    effortOf,
    '"llama3.1" does not support thinking',
    'no effort setting',
  ],
  [
    'a model in Ollama with no tools',
    'openai',
    (body) => body.tools,
    'gemma3 does not support tools',
    'tools in the text form',
  ],
  [
    'vLLM without a tool parser',
    'openai',
    (body) => body.tools,
    '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
    'tools in the text form',
  ],
  [
    "vLLM's context",
    'openai',
    above(28_960),
    "'max_tokens' or 'max_completion_tokens' is too large: 128000. This model's maximum context length is 40960 tokens and your request has 12000 input tokens (128000 > 40960 - 12000).",
    'an output limit of 28720',
  ],
  [
    "an older vLLM's context",
    'openai',
    above(11_384),
    "This model's maximum context length is 16384 tokens. However, you requested 133000 tokens (5000 in the messages, 128000 in the completion).",
    'an output limit of 11284',
  ],
  [
    'a smaller output limit at OpenAI',
    'responses',
    above(16_384),
    'max_tokens is too large: 128000. This model supports at most 16384 completion tokens, whereas you provided 128000.',
    'an output limit of 16384',
  ],
  [
    'a smaller output limit at Anthropic',
    'anthropic',
    above(32_000),
    'max_tokens: 128000 > 32000',
    'an output limit of 32000',
  ],
  ['a limit in words of its own', 'openai', above(40_000), 'max_tokens is out of range', 'an output limit of 32000'],
  [
    'an account that may not see summaries',
    'responses',
    (body) => body.reasoning.summary,
    'Your organization must be verified to generate reasoning summaries.',
    'no summary of its thinking',
  ],
])('scales a request down for %s, and says so', async (_name, kind, refuses, message, concession) => {
  const { result, requests } = await against(kind, refuses, message);
  expect(result).toMatchObject({ stop: 'finished', concessions: [concession] });
  expect(requests.filter(({ usage }) => usage)).toHaveLength(1);
});

it('takes the highest effort that a refusal lists', async () => {
  const message =
    "reasoning.effort: 'max' is not supported with this model. Supported values are: 'low', 'high', and 'xhigh'.";
  const { requests } = await against('responses', (body) => effortOf(body) === 'max', message, { max_effort: 'max' });
  expect(requests.map(({ body }) => effortOf(body))).toEqual(['max', 'xhigh']);
});

it.each([
  "This model's maximum context length is 16384 tokens. However, you requested 240946 tokens (112946 in the messages, 128000 in the completion).",
  "Unsupported parameter: 'max_tokens' is not supported with this model.",
  'No such model',
])('asks the person, and never drops the output limit, after: %s', async (message) => {
  const { result, requests } = await against('openai', () => true, message);
  expect(result).toMatchObject({ fault: 'request' });
  expect(requests.map(({ body }) => limitOf(body))).toEqual([128_000]);
});

it('sends pro mode, stores nothing, and refuses the mode for chat completions', async () => {
  const { requests } = await against('responses', () => false, '', { reasoning_mode: 'pro' });
  expect(requests[0].body).toMatchObject({ store: false, reasoning: { mode: 'pro' }, max_output_tokens: 128_000 });
  expect(() => providerFor({ kind: 'openai', api: 'chat', reasoning_mode: 'pro' })).toThrow(/needs api/);
});
