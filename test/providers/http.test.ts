import { afterEach, describe, expect, it, vi } from 'vitest';
import { call, closedUrl, KEY, PROMPT, providerFor, rawServer, served, VENDORS } from './harness.ts';

afterEach(() => vi.unstubAllEnvs());

const LONG = { ...PROMPT, material: 'Let n be odd. '.repeat(715) };

async function streaming(kind: string, events: string) {
  const base_url = await rawServer((_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events),
  );
  return (await call(providerFor({ kind, base_url }))).result;
}

describe.each(VENDORS)('%s', (kind) => {
  it('sends one user message, and keeps thinking out of the reply', async () => {
    const { server, provider } = await served(kind, { text: 'Yes.', thinking: 'Hmm.' });
    const { result, heard } = await call(provider);
    expect(server.requests).toMatchObject([
      { role: 'verifier', instructions: PROMPT.instructions, text: 'The proof.\n\nPass 1.' },
    ]);
    expect(server.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(result).toMatchObject({ kind: 'reply', text: 'Yes.', stop: 'finished', usage: server.requests[0].usage });
    expect(heard.thinking).toBe('Hmm.');
  });

  it.each([{ tail: '' }, { material: ' ' }, { material: '', tail: '' }, { material: 'half of \ud835' }])(
    'sends a valid request for %j',
    async (parts) => {
      const { provider } = await served(kind, 'Yes.');
      expect((await call(provider, { prompt: { ...PROMPT, ...parts }, cache: true })).result).toMatchObject({
        stop: 'finished',
      });
    },
  );

  it('lets calls begun at the first event read the cache, and counts each token once', async () => {
    const { server, provider } = await served(kind, 'Yes.');
    const pass = (n: number, hooks = {}) =>
      call(provider, { prompt: { ...LONG, tail: `Pass ${n}.` }, cache: true }, hooks);
    const later = [];
    const first = await pass(1, { onStart: () => later.push(...[2, 3, 4, 5].map((n) => pass(n))) });
    const usages = [first, ...(await Promise.all(later))].map(({ result }) => result.usage);
    expect(usages).toEqual(server.requests.map(({ usage }) => usage));
    expect(usages.map((usage) => usage.cacheReadTokens > 2400)).toEqual([false, true, true, true, true]);
    const inputCost = usages.reduce(
      (sum, u) => sum + u.inputTokens * 4 + u.cacheWriteTokens * 5 + u.cacheReadTokens * 0.2,
      0,
    );
    expect(inputCost / (5 * (usages[0].inputTokens + usages[0].cacheWriteTokens) * 4)).toBeLessThan(1 / 3);
  });

  it.each([
    ['cut-off', 'cut-off', true],
    ['refused', 'refused', true],
    ['closed', 'severed', false],
    ['error', 'outage', true],
  ] as const)('takes the ending %s for %s', async (ending, stop, hasUsage) => {
    const { result } = await call((await served(kind, { text: 'So far', ending })).provider);
    expect(result).toMatchObject({ kind: 'reply', text: 'So far', stop });
    expect('usage' in result).toBe(hasUsage);
    expect('detail' in result).toBe(stop !== 'cut-off');
  });

  it.each(['silent', 'severed'] as const)(
    'does not take a request for free when the server is %s after it',
    async (beforeResponse) => {
      const { server, provider } = await served(kind, { beforeResponse }, { idle_timeout_seconds: 0.5 });
      expect((await call(provider)).result).toEqual({
        kind: 'reply',
        text: '',
        stop: 'severed',
        detail: expect.any(String),
      });
      expect(server.requests).toHaveLength(1);
    },
  );

  it('takes a refused connection for a free fault', async () => {
    const { result } = await call(providerFor({ kind, base_url: await closedUrl() }));
    expect(result).toMatchObject({ fault: 'unavailable', message: expect.stringContaining('ECONNREFUSED') });
  });

  it('takes a failed TLS handshake for a free fault', async () => {
    const { server } = await served(kind, 'Yes.');
    const { result } = await call(providerFor({ kind, base_url: server.url.replace('http', 'https') }));
    expect(result).toMatchObject({ fault: 'unavailable' });
  });

  it('leaves a placeholder key alone in a reply', async () => {
    const { server } = await served(kind, 'There is none.');
    expect((await call(providerFor({ kind, base_url: server.url }, 'none'))).result.text).toBe('There is none.');
  });

  it('outlasts the idle time while bytes keep coming', async () => {
    const { provider } = await served(kind, { text: 'Slowly.', delayMs: 1200 }, { idle_timeout_seconds: 1 });
    expect((await call(provider)).result).toMatchObject({ stop: 'finished' });
  });

  it('passes on retry-after and does not retry', async () => {
    const { server, provider } = await served(kind, { status: 429, headers: { 'retry-after': '7' } });
    expect((await call(provider)).result).toMatchObject({ fault: 'rate-limit', retryAfterMs: 7000 });
    expect(server.requests).toHaveLength(1);
  });

  it('takes an error before any other event for a fault', async () => {
    const events = 'event: error\ndata: {"error":{"type":"overloaded_error","message":"Busy"}}\n\n';
    expect(await streaming(kind, events)).toMatchObject({
      fault: 'unavailable',
      message: expect.stringContaining('Busy'),
    });
  });

  it.each(['', 'event: message_start\ndata: {oops\n\n', 'event: message_start\ndata: null\n\n'])(
    'survives the stream %j',
    async (events) => {
      expect(await streaming(kind, events)).toMatchObject({ stop: 'severed' });
    },
  );

  it('blames base_url for a web page', async () => {
    const { provider } = await served(kind, { status: 200, headers: { 'content-type': 'text/html' }, body: '<html>' });
    expect((await call(provider)).result).toMatchObject({
      fault: 'request',
      message: expect.stringContaining('base_url'),
    });
  });

  it('follows no redirect', async () => {
    const { server: elsewhere } = await served(kind, 'Yes.');
    const location = `${elsewhere.url}/v1/${kind === 'openai' ? 'chat/completions' : 'messages'}`;
    const { provider } = await served(kind, { status: 307, headers: { location } });
    expect((await call(provider)).result).toMatchObject({
      fault: 'request',
      message: expect.stringContaining('redirect'),
    });
    expect(elsewhere.requests).toEqual([]);
  });

  it('keeps an echoed key and terminal codes out of results', async () => {
    const { provider } = await served(kind, { status: 401, body: { error: { message: `\x1b[2JBad\n${KEY}` } } });
    expect((await call(provider)).result.message).toMatch(/401 \(.*\): Bad \[key\]$/);
    expect((await call((await served(kind, `It is ${KEY}`)).provider)).result.text).toBe('It is [key]');
  });

  it('refuses a malformed key without showing it', async () => {
    const { result } = await call(providerFor({ kind, base_url: await closedUrl(), api_key_env: 'K' }, `${KEY}\nmore`));
    expect(result).toMatchObject({ fault: 'key', message: expect.not.stringContaining(KEY) });
  });

  it('takes nothing from ambient variables', async () => {
    for (const vendor of ['ANTHROPIC', 'OPENAI']) {
      for (const name of ['API_KEY', 'AUTH_TOKEN', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
        vi.stubEnv(`${vendor}_${name}`, 'ambient');
      vi.stubEnv(`${vendor}_BASE_URL`, await closedUrl());
      vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, 'X-Extra: ambient\nAuthorization: ambient');
    }
    const { server, provider } = await served(kind, 'Yes.');
    await call(provider);
    await call(providerFor({ kind, base_url: server.url }, ''));
    expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([
      `Bearer ${KEY}`,
      ...(kind === 'anthropic' ? [] : [undefined]),
    ]);
    expect(JSON.stringify(server.requests)).not.toContain('ambient');
    expect(process.env.OPENAI_API_KEY).toBe('ambient');
  });
});

describe('anthropic requests', () => {
  it.each([
    ['claude-fable-5-2', 'xhigh'],
    ['claude-sonnet-4-6', 'high'],
    ['claude-haiku-4-5-20251001', undefined],
  ])('sends %s the effort %s for xhigh', async (model, effort) => {
    const { server, provider } = await served('anthropic', 'Yes.');
    expect((await call(provider, { model, effort: 'xhigh' })).result).toMatchObject({ stop: 'finished' });
    expect(server.requests[0].body.output_config?.effort).toBe(effort);
  });

  it('pays for no cache write unless asked', async () => {
    const { provider } = await served('anthropic', 'Yes.');
    expect((await call(provider, { prompt: LONG })).result.usage.cacheWriteTokens).toBe(0);
  });

  it('names the category of a refusal', async () => {
    const { provider } = await served('anthropic', { ending: 'refused' });
    expect((await call(provider)).result.detail).toContain('cryptanalysis');
  });
});

describe('openai-compatible servers', () => {
  it.each([
    [{}, { max_tokens: 1000, reasoning_effort: 'high' }],
    [{ max_tokens_field: 'max_completion_tokens', effort_field: 'none' }, { max_completion_tokens: 1000 }],
    [
      { effort_field: 'reasoning.effort', max_effort: 'xhigh' },
      { max_tokens: 1000, reasoning: { effort: 'xhigh' } },
    ],
  ])('spells cap and effort for %j', async (settings, fields) => {
    const { server, provider } = await served('openai', 'Yes.', settings);
    await call(provider, { effort: 'max' });
    const { model: _model, messages: _messages, ...rest } = server.requests[0].body;
    expect(rest).toEqual({ stream: true, stream_options: { include_usage: true }, ...fields });
  });

  const finish = (finish_reason = 'stop', delta = {}) => ({ choices: [{ delta, finish_reason }] });
  const chunks = (...values) =>
    streaming('openai', values.map((value) => `data: ${JSON.stringify(value)}\n\n`).join(''));
  const counts = { prompt_tokens: 100, completion_tokens: 10 };

  it.each([
    [{ ...counts, prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 } }, [10, 30, 60, 10]],
    [{ ...counts, prompt_cache_hit_tokens: 64 }, [36, 0, 64, 10]],
    [{ ...counts, total_tokens: 900 }, [100, 0, 0, 800]],
    [{ ...counts, prompt_tokens_details: { cached_tokens: 101 } }, []],
    [{ prompt_tokens: 0, completion_tokens: 0 }, []],
    [{ prompt_tokens: 100 }, []],
  ])('reads the usage %j', async (usage, expected) => {
    expect(Object.values((await chunks(finish(), { choices: [], usage })).usage ?? {})).toEqual(expected);
  });

  it('does not take running counts for final ones', async () => {
    expect(await chunks({ choices: [{ delta: { content: 'A' } }], usage: counts }, finish())).toEqual({
      kind: 'reply',
      text: 'A',
      stop: 'finished',
    });
  });

  it('reads refusals, unknown endings and statuses inside a stream', async () => {
    expect(await chunks(finish('stop', { refusal: 'No.' }))).toMatchObject({ stop: 'refused' });
    expect(await chunks(finish('insufficient_system_resource'))).toMatchObject({ stop: 'severed' });
    expect(await chunks({ error: { code: 402, message: 'Pay' } })).toMatchObject({ fault: 'credit' });
  });
});
