import { EFFORTS, type Effort, type Price } from '../campaign/model-call.ts';

interface ClaudeAbilities {
  /** Empty if the model takes no effort setting. */
  efforts: readonly Effort[];
  adaptiveThinking: boolean;
}

const CURRENT: ClaudeAbilities = { efforts: EFFORTS, adaptiveThinking: true };
const WITHOUT_XHIGH: ClaudeAbilities = { efforts: ['low', 'medium', 'high', 'max'], adaptiveThinking: true };
const PLAIN: ClaudeAbilities = { efforts: [], adaptiveThinking: false };

function price(input: number, output: number, cacheWrite: number, cacheRead: number): Price {
  return { input, output, cache_write: cacheWrite, cache_read: cacheRead };
}

// List prices of January 2027, with five-minute cache writes. Where a read price was not to be had, a tenth of input.
const PRICES = new Map<string, Price>([
  ['claude-fable-5-2', price(8, 40, 10, 0.2)],
  ['claude-fable-5-1', price(10, 50, 12.5, 0.25)],
  ['claude-fable-5', price(10, 50, 12.5, 1)],
  ['claude-opus-5-6', price(4, 20, 5, 0.2)],
  ['claude-opus-5-5', price(4, 20, 5, 0.2)],
  ['claude-opus-5', price(5, 25, 6.25, 0.5)],
  ['claude-opus-4-8', price(5, 25, 6.25, 0.5)],
  ['claude-opus-4-7', price(5, 25, 6.25, 0.5)],
  ['claude-opus-4-6', price(5, 25, 6.25, 0.5)],
  ['claude-sonnet-5-6', price(2, 10, 2.5, 0.1)],
  ['claude-sonnet-5-5', price(2, 10, 2.5, 0.1)],
  ['claude-sonnet-5', price(2, 10, 2.5, 0.2)],
  ['claude-sonnet-4-6', price(3, 15, 3.75, 0.3)],
  ['claude-haiku-5-5', price(0.1, 0.5, 0.125, 0.01)],
  ['claude-haiku-4-5', price(1, 5, 1.25, 0.1)],
]);

const LONG_PROMPT_TOKENS = 100_000;
const LONG_PROMPT_PRICES = new Map<string, Price>([['claude-haiku-5-5', price(0.5, 2.5, 0.625, 0.05)]]);

function withoutDate(model: string): string {
  return model.replace(/-\d{8}$/, '');
}

/** `inputTokens` is the whole prompt, cached or not. For a reservation, pass its upper bound. */
export function builtInPrice(model: string, inputTokens = 0): Price | undefined {
  const name = withoutDate(model);
  return (inputTokens > LONG_PROMPT_TOKENS ? LONG_PROMPT_PRICES.get(name) : undefined) ?? PRICES.get(name);
}

const FAMILIES: readonly [family: string, pattern: RegExp][] = [
  ['claude', /claude|^(fable|opus|sonnet|haiku)\b/],
  // Before qwen and llama, which its distilled models also name.
  ['deepseek', /deepseek/],
  ['gpt', /gpt|codex|^o\d\b/],
  ['gemini', /gemini|gemma/],
  ['grok', /grok/],
  ['qwen', /qwen|qwq/],
  ['llama', /llama/],
  ['mistral', /(mis|mix|magis|minis|codes|devs)tral/],
  ['kimi', /kimi/],
  ['glm', /\bglm/],
];

/** Models of one family tend to miss the same things, so a claim shows which families refereed it. */
export function familyOf(model: string): string {
  const name = model.slice(model.lastIndexOf('/') + 1).toLowerCase();
  return FAMILIES.find(([, pattern]) => pattern.test(name))?.[0] ?? model;
}

const OUTPUT_LIMITS: readonly [model: RegExp, tokens: number][] = [
  [/^claude-(haiku-4-5|opus-4-5|sonnet-4-5)/, 64_000],
  [/^claude-/, 128_000],
];

/** The most output that a model allows, where we know it. */
export function outputLimitOf(model: string): number {
  return OUTPUT_LIMITS.find(([pattern]) => pattern.test(model))?.[1] ?? Number.POSITIVE_INFINITY;
}

/** A name that carries no known old version is taken for a current model. */
export function claudeAbilities(model: string): ClaudeAbilities {
  const version = /claude-(?:[a-z]+-)?(\d+)(?:[-.](\d)\b)?/.exec(model);
  if (!version) return CURRENT;
  const tenths = Number(version[1]) * 10 + Number(version[2] ?? 0);
  if (tenths < 46) return PLAIN;
  return tenths === 46 ? WITHOUT_XHIGH : CURRENT;
}

/** The highest accepted level that does not exceed the one asked for. */
export function effortWithin(wanted: Effort, accepted: readonly Effort[]): Effort | undefined {
  return EFFORTS.slice(0, EFFORTS.indexOf(wanted) + 1).findLast((effort) => accepted.includes(effort));
}
