import { LLMock } from '@copilotkit/aimock';
import { describe, expect, it, onTestFinished } from 'vitest';
import { inputTokenBound } from '../../src/campaign/work/token-bound.ts';
import { startModelServer } from '../fakes/model-server.ts';
import { call, PROMPT, providerFor, rawServer, served, VENDORS } from './harness.ts';

const SCRIPT = 'print("\\\\frac", \'𝔽\')\n# </tool>';
const FIRST = { ...PROMPT, material: 'Let n be odd. '.repeat(715), tools: ['python'], exchanges: [] };

/** The request that follows a reply, with each of its tool calls run. */
function after(prompt, { text, thinking, toolCalls, native, usage }, note = 'Go on.') {
  const runs = (toolCalls ?? []).map((one, index) => ({ ...one, number: index + 1, result: `It printed ${index}.` }));
  const exchange = {
    callId: 'A1',
    text,
    thinking,
    toolCalls,
    native,
    outputTokens: usage?.outputTokens ?? 0,
    runs,
    note,
  };
  return { ...prompt, exchanges: [...prompt.exchanges, exchange] };
}

async function scripted(kind, ...behaviours) {
  const server = await startModelServer({ respond: ({ index }) => behaviours[index] ?? 'Done.' });
  onTestFinished(server.close);
  return { server, provider: providerFor({ kind, base_url: server.url }) };
}

describe.each(VENDORS)('%s', (kind) => {
  const python = { name: 'python', input: SCRIPT };

  it('sends thinking and tool calls back as they came, on a cached prefix that grows', async () => {
    const turn = (thinking) => ({ thinking, text: 'Let me see. '.repeat(300), toolCalls: [python, python] });
    const { server, provider } = await scripted(kind, turn('First thought.'), turn('Second thought.'));
    const results = [];
    for (let prompt = FIRST; results.length < 3; prompt = after(prompt, results.at(-1))) {
      results.push((await call(provider, { prompt, cache: true })).result);
      expect(Buffer.byteLength(JSON.stringify(server.requests.at(-1).body))).toBeLessThan(inputTokenBound(prompt));
    }
    expect(results.map(({ stop }) => stop)).toEqual(['finished', 'finished', 'finished']);
    expect(results[0].toolCalls).toMatchObject([python, python]);
    const sent = JSON.stringify(server.requests[2].body);
    for (const { native } of results.slice(0, 2)) expect(sent).toContain(JSON.stringify(native.items).slice(1, -1));
    expect(sent).toMatch(/First thought.*It printed 0.*It printed 1.*Second thought/);
    const [first, second, third] = results.map(({ usage }) => usage.cacheReadTokens);
    expect([first, second > 2400, third > second + 700]).toEqual([0, true, true]);
  });

  it.each(['cut-off', 'error', 'severed'])('carries on from thinking alone, after the ending %s', async (ending) => {
    const { server, provider } = await scripted(kind, { thinking: 'Try descent.', ending, toolCalls: [python] });
    const { result } = await call(provider, { prompt: FIRST });
    expect(result.toolCalls).toBeUndefined();
    expect((await call(provider, { prompt: after(FIRST, result) })).result).toMatchObject({ text: 'Done.' });
    expect(server.requests[1].text).toMatch(/Try descent\..*Go on\.$/s);
  });

  it('answers a call that was not run', async () => {
    const { server, provider } = await scripted(kind, { toolCalls: [python] });
    const prompt = after(FIRST, (await call(provider, { prompt: FIRST })).result);
    prompt.exchanges[0].runs = [];
    expect((await call(provider, { prompt })).result.stop).toBe('finished');
    expect(server.requests[1].text).toContain('not run');
  });

  it("takes over another vendor's conversation as text", async () => {
    const other = await scripted(kind === 'anthropic' ? 'responses' : 'anthropic', {
      thinking: 'Hm.',
      toolCalls: [python],
    });
    const prompt = after(FIRST, (await call(other.provider, { prompt: FIRST })).result);
    const { server, provider } = await scripted(kind);
    expect((await call(provider, { prompt })).result.stop).toBe('finished');
    expect(server.requests[0].text).toMatch(/<tool name="python">.*RUN 1.*It printed 0/s);
  });

  it('makes a tool turn with aimock', async () => {
    const mock = new LLMock({ port: 0, host: '127.0.0.1' });
    const hasResult = ({ messages }) => messages.some(({ role }) => role === 'tool');
    mock.on({ predicate: hasResult }, { content: 'Done.' });
    mock.on({ toolName: 'python' }, { toolCalls: [{ name: 'python', arguments: JSON.stringify({ input: SCRIPT }) }] });
    const url = await mock.start();
    onTestFinished(() => mock.stop());
    const provider = providerFor({ kind, base_url: kind === 'anthropic' ? url : `${url}/v1` });
    const first = { ...PROMPT, tools: ['python'], exchanges: [] };
    const { result } = await call(provider, { prompt: first, cache: true });
    expect(result).toMatchObject({ stop: 'finished', toolCalls: [python] });
    const next = await call(provider, { prompt: after(first, result), cache: true });
    expect(next.result).toMatchObject({ stop: 'finished', text: 'Done.' });
  });

  it('carries on a reply that aimock cuts off', async () => {
    const mock = new LLMock({ port: 0, host: '127.0.0.1' });
    mock.onMessage('Go on.', { content: 'Done.' });
    mock.onMessage('proof', { reasoning: 'Try descent.', content: 'So far', finishReason: 'length' });
    const url = await mock.start();
    onTestFinished(() => mock.stop());
    const provider = providerFor({ kind, base_url: kind === 'anthropic' ? url : `${url}/v1` });
    const { result } = await call(provider);
    expect(result).toMatchObject({ text: 'So far', thinking: 'Try descent.' });
    const next = await call(provider, { prompt: after({ ...PROMPT, exchanges: [] }, result) });
    expect(next.result).toMatchObject({ stop: 'finished', text: 'Done.' });
  });

  it('charges an error in mid-stream for what can have been generated, and at least for that', async () => {
    const { server, provider } = await served(kind, { text: 'So far', ending: 'error' });
    const began = Date.now();
    const { result } = await call(provider, { maxTokens: 128_000 });
    expect(result).toMatchObject({ stop: 'outage', estimated: true, detail: expect.stringContaining('Overloaded') });
    expect(result.usage.outputTokens).toBeGreaterThanOrEqual(server.requests[0].usage.outputTokens);
    expect(result.usage.outputTokens).toBeLessThanOrEqual('So far'.length + Math.ceil((Date.now() - began) / 2));
  });

  it.each([
    [54_000, 2050, 'prompt-cut'],
    [54_000, 3000, 'prompt-cut'],
    [15_000, 2050, 'prompt-cut'],
    [30_000, 4096, 'prompt-cut'],
    [54_000, 100_000, 'finished'],
    [8170, 100_000, 'finished'],
  ])('takes %i characters in a context of %i tokens for %s', async (length, contextTokens, stop) => {
    const { provider } = await served(kind, { text: 'Clean.', contextTokens });
    const material = 'Let n be odd. '.repeat(4000).slice(0, length);
    expect((await call(provider, { prompt: { ...PROMPT, material } })).result.stop).toBe(stop);
  });
});

describe('thinking in the fields of compatible servers', () => {
  async function sentBack(...deltas) {
    const chunks = deltas.map((delta) => ({ choices: [{ delta }] }));
    const events = [...chunks, { choices: [{ finish_reason: 'stop' }] }].map(
      (one) => `data: ${JSON.stringify(one)}\n\n`,
    );
    const base_url = await rawServer((_, response) => response.end(events.join('')));
    const { result } = await call(providerFor({ kind: 'openai', base_url }));
    const { server, provider } = await scripted('openai');
    await call(provider, { prompt: after(FIRST, result) });
    return server.requests[0].body.messages[2];
  }
  const whole = (id) => ({ id, type: 'function', function: { name: 'python', arguments: '{"input":"1"}' } });

  it("keeps Gemini's signature on its call, and its unnumbered calls apart", async () => {
    const signed = { ...whole('a'), extra_content: { google: { thought_signature: 'c2ln' } } };
    expect((await sentBack({ tool_calls: [signed] }, { tool_calls: [whole('b')] })).tool_calls).toEqual([
      signed,
      whole('b'),
    ]);
  });

  it("joins OpenRouter's pieces under their signature", async () => {
    const piece = (fields) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
    const sealed = { type: 'reasoning.encrypted', index: 1, data: 'abc' };
    const message = await sentBack(
      piece({ text: 'Try ' }),
      piece({ text: 'descent.' }),
      piece({ signature: 'c2ln' }),
      { reasoning_details: [sealed] },
      { tool_calls: [{ index: 0, ...whole('a') }] },
    );
    expect(message.reasoning_details).toEqual([
      { type: 'reasoning.text', index: 0, text: 'Try descent.', signature: 'c2ln' },
      sealed,
    ]);
  });
});
