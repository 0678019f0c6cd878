import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tryModel } from '../../src/cli/model-trials.ts';
import { routeFor } from '../../src/orchestrator/routes.ts';
import { parseSettings } from '../../src/orchestrator/settings.ts';
import { packageRoot } from '../../src/paths.ts';
import { builtInPrice } from '../../src/providers/models.ts';
import { startModelServer } from '../fakes/model-server.ts';
import { obliging, providerFor, rawServer } from './harness.ts';

const MANUAL = readFileSync(join(packageRoot, 'docs/providers.md'), 'utf8');
const refusal = (message) => ({ status: 400, body: { error: { message } } });

/** The manual's settings for a service, with only the host changed to that of a loopback server. */
async function tried(service, quirk = () => undefined) {
  const server = await startModelServer({ respond: (request) => quirk(request) ?? obliging(request) });
  onTestFinished(server.close);
  const text = new RegExp(`\`\`\`toml\\n(# ${service}[^\`]*)`).exec(MANUAL)?.[1] ?? '';
  const route = routeFor(parseSettings(text, 'belay.toml'), 'prover');
  const provider = { ...route.provider, base_url: route.provider.base_url.replace(/^\w+:\/\/[^/]+/, server.url) };
  return { ...(await tryModel(providerFor(provider), { ...route, provider })), first: server.requests[0] };
}

const ALL_WELL = [
  'it answered',
  'it thinks',
  'it made a tool turn',
  'it keeps to an output limit',
  'it reads a long prompt whole',
];

test.each([
  ['Anthropic', 'anthropic', { max_tokens: 128_000, output_config: { effort: 'xhigh' } }],
  ['OpenAI', 'responses', { max_output_tokens: 128_000, reasoning: { effort: 'xhigh' } }],
  ['Gemini', 'openai', { max_tokens: 65_536, reasoning_effort: 'high' }],
  ['OpenRouter', 'openai', { max_tokens: 128_000, reasoning: { effort: 'xhigh' } }],
  ['Ollama', 'openai', { max_tokens: 32_000, reasoning_effort: 'high' }],
])("the manual's settings for %s pass the doctor", async (service, vendor, body) => {
  expect(await tried(service)).toMatchObject({ seen: ALL_WELL, first: { vendor, body } });
});

test('the doctor says what a plain model in Ollama lacks, and finds its small context', async () => {
  const { seen, problem } = await tried('Ollama', ({ body, text }) => {
    if (body.reasoning_effort) return refusal('"gemma3" does not support thinking');
    if (body.tools) return refusal('gemma3 does not support tools');
    return text.length > 20_000 ? { text: 'Yes.', contextTokens: 2050 } : undefined;
  });
  expect(seen.join('; ')).toMatch(/no effort setting and tools in the text form; it showed no thinking; .*text form/);
  expect(problem).toContain('OLLAMA_CONTEXT_LENGTH');
});

test('the doctor finds a server that ignores the output limit', async () => {
  const chunk = {
    choices: [{ delta: { content: '1 2 3' }, finish_reason: 'stop' }],
    usage: { prompt_tokens: 200, completion_tokens: 600 },
  };
  const base_url = await rawServer((_, response) => response.end(`data: ${JSON.stringify(chunk)}\n\n`));
  const route = { model: 'm', effort: 'high', maxTokens: 1000, provider: { base_url } };
  expect((await tryModel(providerFor({ kind: 'openai', base_url }), route)).problem).toMatch(
    /600 tokens.*max_tokens_field/,
  );
});

test('an output limit is lowered to what the model allows', () => {
  const settings = parseSettings('[roles.default]\nmodel = "claude-haiku-4-5"', 'belay.toml');
  expect(routeFor(settings, 'prover').maxTokens).toBe(64_000);
});

test("Fable 5.1's cache read costs a quarter of Fable 5's", () => {
  expect(builtInPrice('claude-fable-5-1').cache_read).toBe(builtInPrice('claude-fable-5').cache_read / 4);
});
