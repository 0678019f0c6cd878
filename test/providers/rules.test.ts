import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { classify, retryAfterMs, safeLine } from '../../src/providers/faults.ts';
import { builtInPrice, claudeAbilities, familyOf } from '../../src/providers/models.ts';
import { providerSettings } from '../../src/providers/settings.ts';
import { backoffMs, Throttle } from '../../src/providers/throttle.ts';
import { KEY } from './harness.ts';

describe('settings', () => {
  it("names OpenAI's key by default only for OpenAI", () => {
    expect(providerSettings.parse({ kind: 'openai' }).api_key_env).toBe('OPENAI_API_KEY');
    expect(providerSettings.parse({ kind: 'openai', api_key_env: 'MINE' }).api_key_env).toBe('MINE');
    expect(
      providerSettings.parse({ kind: 'openai', base_url: 'https://api.openai.com.example/v1' }).api_key_env,
    ).toBeUndefined();
  });

  it.each([
    { kind: 'anthropic', api_key: KEY },
    { kind: 'anthropic', api_key_env: KEY },
    { kind: 'anthropic', base_url: `https://me:${KEY}@example.org` },
    { kind: 'openai', base_url: 'localhost:8080' },
    { kind: 'openai', base_url: 'not an address' },
    { kind: 'openai', idle_timeout_seconds: 1e9 },
    { kind: 'command', command: [] },
    { kind: 'command', command: ' ' },
    { kind: 'replay' },
  ])('refuses %j without repeating a key', (raw) => {
    expect(providerSettings.safeParse(raw).error.message).not.toContain(KEY);
  });
});

describe('models', () => {
  it('prices long prompts, dated names and nothing unknown', () => {
    expect([100_000, 100_001].map((tokens) => builtInPrice('claude-haiku-5-5', tokens).output)).toEqual([0.5, 2.5]);
    expect(builtInPrice('claude-haiku-4-5-20251001').input).toBe(1);
    expect(['claude-opus-5-7', 'constructor'].map((model) => builtInPrice(model))).toEqual([undefined, undefined]);
  });

  it('finds families', () => {
    const models = [
      'anthropic/claude-opus-5-6',
      'o3-mini',
      'GPT-5',
      'models/gemini-3-pro',
      'DeepSeek-R1-Distill-Qwen',
      'ollama/mine',
    ];
    expect(models.map(familyOf)).toEqual(['claude', 'gpt', 'gpt', 'gemini', 'deepseek', 'ollama/mine']);
  });

  it('tells versions from dates', () => {
    const models = ['claude-opus-4-20250514', 'claude-3-7-sonnet', 'claude-opus-4.6', 'claude-opus-5', 'in-house'];
    expect(models.map((model) => claudeAbilities(model).efforts.length)).toEqual([0, 0, 4, 5, 5]);
  });
});

describe('faults', () => {
  it.each([
    [429, '{"error_code":"enforced_spend_limit_reached"}', 'credit'],
    [429, '{"code":"insufficient_quota"}', 'credit'],
    [429, 'You exceeded your current quota, please check your plan and billing details', 'rate-limit'],
    [400, 'You have reached your specified workspace API usage limits', 'credit'],
    [400, 'Your credit balance is too low', 'credit'],
    [400, 'API key not valid', 'key'],
    [400, 'This model is unavailable', 'request'],
    [403, '', 'key'],
    [404, '', 'request'],
    [408, '', 'unavailable'],
    [413, '', 'request'],
    [502, '<html>', 'unavailable'],
  ])('classifies %i %s', (status, body, fault) => expect(classify(status, body)).toBe(fault));

  it.each([
    [{ 'retry-after': '1.5' }, '', 1500],
    [{ 'retry-after': '9', 'retry-after-ms': '250' }, '', 250],
    [{ 'retry-after': 'Sat, 02 Jan 2027 00:00:30 GMT' }, '', 30_000],
    [{ 'retry-after': 'Saturday, 02-Jan-27 00:00:30 GMT' }, '', 30_000],
    [{ 'retry-after': 'Sat Jan  2 00:00:30 2027' }, '', 30_000],
    [{ 'retry-after': 'Sat, 02 Jan 2027 05:00:30 GMT', date: 'Sat, 02 Jan 2027 05:00:20 GMT' }, '', 10_000],
    [{ 'retry-after': 'Fri, 01 Jan 2027 00:00:00 GMT' }, '', 0],
    [{}, '[{"error":{"details":[{"retryDelay": "34s"}]}}]', 34_000],
    [{ 'retry-after': '-5' }, '', undefined],
    [{ 'retry-after': 'soon' }, '', undefined],
    [{}, '', undefined],
  ])('reads the wait in %j %s', (headers, body, wait) => {
    expect(retryAfterMs(new Headers(headers), body, Date.UTC(2027, 0, 2))).toBe(wait);
  });

  it('leaves no part of a key, wherever the line is cut', () => {
    for (let length = 470; length < 510; length++)
      expect(safeLine('x'.repeat(length) + KEY, [KEY])).not.toContain('sk-');
  });
});

describe('throttle', () => {
  const limited = async () => ({ kind: 'fault', fault: 'rate-limit', message: '' }) as const;
  const whole = async () => ({ kind: 'reply', text: '', stop: 'finished' }) as const;

  it('halves once for a burst, stops at one, and grows back to its ceiling', async () => {
    const throttle = new Throttle();
    await Promise.all([1, 2, 3, 4, 5].map(() => throttle.run(limited)));
    expect(throttle.limit).toBe(8);
    for (let n = 0; n < 6; n++) await throttle.run(limited);
    expect(throttle.limit).toBe(1);
    for (let n = 0; n < 30; n++) await throttle.run(whole);
    expect(throttle.limit).toBe(16);
  });

  it('never waits less than it was told, nor without bound', () => {
    const draws = [
      fc.integer({ min: 1, max: 5000 }),
      fc.nat(86_400_000),
      fc.double({ min: 0, max: 1, noNaN: true }),
    ] as const;
    fc.assert(
      fc.property(...draws, (failures, told, random) => {
        const wait = backoffMs(failures, told, random);
        return wait >= Math.max(told, 500) && wait <= told + 300_000;
      }),
      { seed: 1 },
    );
    expect([backoffMs(1, undefined, 0), backoffMs(1, undefined, 0.5), backoffMs(4, undefined, () => 0)]).toEqual([
      500, 750, 4000,
    ]);
  });
});
