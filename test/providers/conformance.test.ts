import { LLMock } from '@copilotkit/aimock';
import { describe, expect, it, onTestFinished } from 'vitest';
import { call, providerFor, served, VENDORS } from './harness.ts';

const TEXT = 'For $0<x<1$, \\frac{\\beta}{2} ∈ 𝔽 & "Erdős".\r\n\n  data: [DONE]\n'.repeat(3);

/** How each subject is made to behave in each way. */
type Case = 'answers' | 'stalls' | 'breaks' | 'rate-limited' | 'bad-key' | 'no-credit' | 'overloaded';
const STATUS = { 'rate-limited': 429, 'bad-key': 401, 'no-credit': 402, overloaded: 529 };

const onFake = (kind: string) => async (which: Case, seconds: number) => {
  const ending = ({ answers: 'finished', stalls: 'silent', breaks: 'severed' } as const)[which];
  const behaviour = ending ? { text: TEXT, ending } : { status: STATUS[which] };
  return (await served(kind, behaviour, { idle_timeout_seconds: seconds })).provider;
};

const onAimock = (kind: string) => async (which: Case, seconds: number) => {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' });
  // Its slowest stream still ticks, so a tick outlasts a short limit.
  const latency = seconds < 1 ? 1500 : 100;
  const options = { stalls: { latency, chunkSize: 2 }, breaks: { truncateAfterChunks: 4, latency: 10 } }[which];
  mock.onMessage(/proof/, { content: TEXT }, options);
  if (which in STATUS) mock.nextRequestError(STATUS[which]);
  const url = await mock.start();
  onTestFinished(() => mock.stop());
  return providerFor({
    kind,
    base_url: kind === 'anthropic' ? url : `${url}/v1`,
    idle_timeout_seconds: seconds,
  });
};

const standIn = async (which: Case, seconds: number) => {
  const script = {
    answers: 'printf %s "$0"',
    stalls: 'printf %s "$0"; sleep 60',
    breaks: 'printf %s "$0"; kill -9 $$',
    'rate-limited': 'echo "You have hit your usage limit"; exit 1',
    'bad-key': 'echo "Invalid API key" >&2; exit 1',
    'no-credit': 'echo "Credit balance is too low" >&2; exit 1',
    overloaded: 'echo "Overloaded" >&2; exit 1',
  }[which];
  return providerFor({ kind: 'command', command: ['sh', '-c', script, TEXT], timeout_seconds: seconds });
};

describe.each([
  ...VENDORS.map((kind) => [`${kind} on the fake`, onFake(kind)] as const),
  ...VENDORS.map((kind) => [`${kind} on aimock`, onAimock(kind)] as const),
  ['command', standIn] as const,
])('%s', (_name, subject) => {
  it('streams a reply byte for byte, and starts once', async () => {
    const { result, heard } = await call(await subject('answers', 60));
    expect(result).toMatchObject({ kind: 'reply', stop: 'finished', text: TEXT });
    expect(heard).toMatchObject({ starts: 1, text: TEXT });
  });

  it('keeps what had come when it is aborted, and claims no usage', async () => {
    const { result, heard } = await call(await subject('stalls', 60), {}, { abortOnText: true });
    expect(heard.text).not.toBe('');
    expect(result).toMatchObject({ kind: 'reply', stop: 'interrupted', text: heard.text });
    expect(result).not.toHaveProperty('usage');
  });

  it('costs nothing when aborted beforehand', async () => {
    const controller = new AbortController();
    controller.abort();
    const { result, heard } = await call(await subject('answers', 60), {}, { controller });
    expect(result).toMatchObject({ stop: 'interrupted', text: '', usage: { inputTokens: 0, outputTokens: 0 } });
    expect(heard.starts).toBe(0);
  });

  it('gives up on silence', async () => {
    const { result, heard } = await call(await subject('stalls', 0.5));
    expect(result).toEqual({
      kind: 'reply',
      stop: 'severed',
      text: heard.text,
      detail: expect.stringMatching(/seconds/),
    });
  });

  it('never calls a broken reply finished', async () => {
    const { result } = await call(await subject('breaks', 60));
    expect(result).toMatchObject(subject === standIn ? { kind: 'fault' } : { stop: 'severed' });
    expect(result).not.toHaveProperty('usage');
  });

  it.each([
    ['rate-limited', 'rate-limit'],
    ['bad-key', 'key'],
    ['no-credit', 'credit'],
    ['overloaded', 'unavailable'],
  ] as const)('reports %s as the fault %s', async (which, fault) => {
    expect((await call(await subject(which, 60))).result).toMatchObject({ kind: 'fault', fault });
  });
});
