import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { anthropicProvider } from '../../src/providers/anthropic.ts';
import { commandProvider } from '../../src/providers/command.ts';
import { openaiProvider } from '../../src/providers/openai.ts';
import type { ModelRequest, Provider } from '../../src/providers/provider.ts';
import { providerSettings } from '../../src/providers/settings.ts';
import { type Behaviour, startModelServer } from '../fakes/model-server.ts';

export const KEY = 'sk-test-0123456789abcdef';
export const VENDORS = ['anthropic', 'openai', 'responses'] as const;
export const PROMPT = { instructions: 'ROLE: verifier\nCheck it.', material: 'The proof.', tail: 'Pass 1.' };

export function providerFor(raw, key = KEY) {
  const settings = providerSettings.parse(raw.kind === 'responses' ? { ...raw, kind: 'openai', api: raw.kind } : raw);
  if (settings.kind === 'anthropic') return anthropicProvider(settings, key);
  if (settings.kind === 'openai') return openaiProvider(settings, key);
  if (settings.kind === 'command') return commandProvider(settings, ['MY_MODEL_ACCESS']);
  throw new Error(`No ${settings.kind} provider here`);
}

export async function served(kind: string, behaviour: string | Behaviour, settings = {}) {
  const server = await startModelServer({ respond: () => behaviour });
  onTestFinished(server.close);
  return { server, provider: providerFor({ kind, base_url: server.url, ...settings }) };
}

export async function rawServer(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The address of a server of our own that has just closed. */
export async function closedUrl() {
  const server = await startModelServer({ respond: () => '' });
  await server.close();
  return server.url;
}

type Hooks = { onStart?(): void; abortOnText?: boolean; controller?: AbortController };

export async function call(provider: Provider, request: Partial<ModelRequest> = {}, hooks: Hooks = {}) {
  const { controller = new AbortController() } = hooks;
  const heard = { starts: 0, text: '', thinking: '' };
  const result = await provider.send(
    {
      callId: 'C1',
      identity: 'x',
      model: 'claude-opus-5-6',
      effort: 'high',
      maxTokens: 1000,
      prompt: PROMPT,
      cache: false,
      ...request,
    },
    {
      signal: controller.signal,
      onStart() {
        heard.starts += 1;
        hooks.onStart?.();
      },
      onThinking(text) {
        heard.thinking += text;
      },
      onText(text) {
        heard.text += text;
        if (hooks.abortOnText) controller.abort();
      },
    },
  );
  return { result, heard };
}

/** A model that passes each of the doctor's trials. */
export function obliging({ text, body }) {
  if (text.includes('1 to 300')) return 'One, two, three. '.repeat(100);
  if (text.includes('RUN 1') || text.includes('Say yes')) return 'Yes.';
  return body.tools
    ? { thinking: 'Hm.', toolCalls: [{ name: 'python', input: 'print(211)' }] }
    : '<tool name="python">print(211)</tool>';
}
