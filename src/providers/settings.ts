import { z } from 'zod';

const OPENAI_URL = 'https://api.openai.com/v1';
const DAY_SECONDS = 86_400;

const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, such as ANTHROPIC_API_KEY, not its value');

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http:// or https:// address', abort: true })
  .refine((url) => !new URL(url).username && !new URL(url).password, 'must not hold a user name or password');

/** A program and its arguments, or one line for the shell. */
export const commandLine = z.union([z.string().regex(/\S/), z.tuple([z.string().min(1)], z.string())], {
  error: 'must be a line for the shell, or a list such as ["program", "argument"]',
});
export type CommandLine = z.infer<typeof commandLine>;

const seconds = z.number().positive().max(DAY_SECONDS);
const maxConcurrent = z.int().min(1).max(1000);

const anthropic = z.strictObject({
  kind: z.literal('anthropic'),
  base_url: httpUrl.default('https://api.anthropic.com'),
  api_key_env: variableName.default('ANTHROPIC_API_KEY'),
  idle_timeout_seconds: seconds.default(300),
  max_concurrent: maxConcurrent.default(16),
  /** Sends calls through Message Batches: half the price, and up to a day for each. */
  batch: z.boolean().default(false),
});

/** The key to an OpenAI account goes to another company's server only if the person names it. */
const AT_OPENAI = {
  api_key_env: 'OPENAI_API_KEY',
  api: 'responses',
  max_tokens_field: 'max_completion_tokens',
  max_effort: 'max',
} as const;
/** Few other endpoints take the top two levels of effort. */
const ELSEWHERE = { api: 'chat', max_tokens_field: 'max_tokens', max_effort: 'high' } as const;

const openai = z
  .strictObject({
    kind: z.literal('openai'),
    base_url: httpUrl.default(OPENAI_URL),
    /** Absent after parsing when the endpoint is sent no key. */
    api_key_env: variableName.optional(),
    // Reasoning models on this protocol may send nothing at all while they think.
    idle_timeout_seconds: seconds.default(1800),
    max_concurrent: maxConcurrent.default(16),
    api: z.enum(['responses', 'chat']).optional(),
    reasoning_mode: z.enum(['standard', 'pro']).optional(),
    max_tokens_field: z.enum(['max_completion_tokens', 'max_tokens']).optional(),
    effort_field: z.enum(['reasoning_effort', 'reasoning.effort', 'none']).default('reasoning_effort'),
    /** Higher efforts are sent as this one. */
    max_effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional(),
  })
  .overwrite((settings) => ({ ...(isOpenaiItself(settings.base_url) ? AT_OPENAI : ELSEWHERE), ...settings }))
  .refine(({ reasoning_mode, api }) => !reasoning_mode || api === 'responses', {
    path: ['reasoning_mode'],
    error: 'needs api = "responses"',
  });

const command = z.strictObject({
  kind: z.literal('command'),
  command: commandLine,
  timeout_seconds: seconds.default(3600),
  /** What a program costs cannot be bounded, so its calls are counted instead. */
  max_calls: z.int().min(0).default(200),
  max_concurrent: maxConcurrent.default(5),
  /** Variables that look like secrets and that the program needs nonetheless. */
  pass_env: z.array(variableName).default([]),
});

const relay = z.strictObject({ kind: z.literal('relay') });

const replay = z.strictObject({
  kind: z.literal('replay'),
  /** The name of a shipped recording, or a folder. */
  recording: z.string().min(1),
});

export const providerSettings = z.discriminatedUnion('kind', [anthropic, openai, command, relay, replay]);

export type ProviderSettings = z.infer<typeof providerSettings>;
export type AnthropicSettings = z.infer<typeof anthropic>;
export type OpenaiSettings = z.infer<typeof openai>;
export type CommandSettings = z.infer<typeof command>;

function isOpenaiItself(baseUrl: string): boolean {
  return /^https:\/\/([a-z]+\.)?api\.openai\.com(\/|$)/i.test(baseUrl);
}
