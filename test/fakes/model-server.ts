import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Price, Usage } from '../../src/campaign/model-call.ts';
import { builtInPrice } from '../../src/providers/models.ts';
import { batchQueue } from './model-batches.ts';
import { anthropicMessage, type Body, dialects, type Ending, type Output, tokensIn } from './model-dialects.ts';

interface SeenRequest {
  vendor: keyof typeof dialects;
  /** From the `ROLE:` line. */
  role: string;
  instructions: string;
  /** The text of all its messages. */
  text: string;
  body: Body;
  headers: IncomingHttpHeaders;
  index: number;
  isBatched: boolean;
  /** Set once the request is billed. */
  usage?: Usage;
  costUsd?: number;
}

export interface Behaviour {
  text?: string;
  thinking?: string;
  /** In the vendor's own form. */
  toolCalls?: { name: string; input: string }[];
  /** Reads only so many tokens of the prompt, and reports those. */
  contextTokens?: number;
  /**
   * After the text: `severed` breaks the socket, `silent` sends nothing more, `closed` ends the response cleanly
   * with no final event, and `error` sends an error event.
   */
  ending?: Ending | 'severed' | 'silent' | 'closed' | 'error';
  /** Take the request and bill it, but never begin a response. */
  beforeResponse?: 'silent' | 'severed';
  /** Answer with this HTTP status, `headers` and `body` instead of a stream, free of charge. */
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
  /** Bill the whole output allowance, as if the rest went on thinking. */
  fullOutput?: boolean;
  /** In place of the server's `latencyMs`. */
  delayMs?: number;
}

interface ModelServerOptions {
  respond(request: SeenRequest): string | Behaviour | Promise<string | Behaviour>;
  latencyMs?: number;
  /** The server's clock. */
  now?: () => number;
  /** By model. Others have their built-in price, or else that of claude-opus-5-6. */
  prices?: Record<string, Price>;
}

const PIECES = 4;
const CACHE_LIFE_MS = 300_000;
const PATHS = { anthropic: /^\/v1\/messages$/, openai: /\/chat\/completions$/, responses: /\/responses$/ };

/** The vendors' endpoints on loopback. `url` serves as `base_url` for either kind, with or without `/v1`. */
export async function startModelServer({ respond, latencyMs = 0, now = Date.now, prices = {} }: ModelServerOptions) {
  const requests: SeenRequest[] = [];
  const cachedAt = new Map<string, number>();

  function bill(seen: SeenRequest, usage: Usage) {
    const prompt = usage.inputTokens + usage.cacheWriteTokens + usage.cacheReadTokens;
    const { model } = seen.body;
    const price = prices[model] ?? builtInPrice(model, prompt) ?? (builtInPrice('claude-opus-5-6') as Price);
    seen.usage = usage;
    seen.costUsd =
      (usage.inputTokens * price.input +
        usage.cacheWriteTokens * price.cache_write +
        usage.cacheReadTokens * price.cache_read +
        usage.outputTokens * price.output) /
      (seen.isBatched ? 2e6 : 1e6);
  }

  /** Asks the script, and bills what it produces. */
  async function take(vendor: SeenRequest['vendor'], body: Body, headers: IncomingHttpHeaders, isBatched = false) {
    const dialect = dialects[vendor];
    const flaw = dialect.flawIn(body, headers);
    if (flaw) return { behaviour: { status: 400, body: dialect.error(400, flaw) } as Behaviour };
    const { instructions, text, prefixes } = dialect.read(body);
    const role = /^ROLE: *(\S+)/.exec(instructions)?.[1] ?? '';
    const seen: SeenRequest = { vendor, role, instructions, text, body, headers, index: requests.length, isBatched };
    requests.push(seen);
    // Looked up on arrival: a request that comes before the first response has begun misses the cache.
    const hit = prefixes.findLast(({ key }) => Date.now() - (cachedAt.get(key) ?? 0) < CACHE_LIFE_MS);

    const answer = await respond(seen);
    const behaviour: Behaviour = typeof answer === 'string' ? { text: answer } : answer;
    if (behaviour.status) return { behaviour };

    const allowance = body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens;
    const { thinking = '', text: whole = '', toolCalls = [], contextTokens = Number.POSITIVE_INFINITY } = behaviour;
    const overflows = tokensIn(thinking + whole) > allowance;
    const reply = overflows
      ? whole.slice(0, Math.floor((whole.length * allowance) / tokensIn(thinking + whole)))
      : whole;
    const cacheReadTokens = 'contextTokens' in behaviour ? 0 : (hit?.tokens ?? 0);
    const isWriting = dialect.billsCacheWrites && !('contextTokens' in behaviour);
    const cacheWriteTokens = isWriting ? (prefixes.at(-1)?.tokens ?? 0) - cacheReadTokens : 0;
    const usage = {
      inputTokens: Math.min(contextTokens, tokensIn(instructions + text)) - cacheReadTokens - cacheWriteTokens,
      cacheWriteTokens,
      cacheReadTokens,
      outputTokens: behaviour.fullOutput || overflows ? allowance : tokensIn(thinking + reply),
    };
    bill(seen, usage);
    const output: Output = {
      thinking,
      text: reply,
      toolCalls: toolCalls.map((call, number) => ({ id: `call_${seen.index}_${number}`, ...call })),
      ending: (behaviour.ending ?? (overflows ? 'cut-off' : 'finished')) as Ending,
      usage,
    };
    return { behaviour, output, written: prefixes.filter(({ isWritten }) => isWritten) };
  }

  const batches = batchQueue(now, async (params, headers) => {
    const body = { ...params, stream: !('stream' in params) };
    const { behaviour, output } = await take('anthropic', body, headers, true);
    if (output) return { type: 'succeeded', message: anthropicMessage(body, output) };
    return { type: 'errored', error: behaviour.body ?? dialects.anthropic.error(behaviour.status, 'Scripted') };
  });

  async function serve(request: IncomingMessage, response: ServerResponse) {
    if (request.url?.startsWith('/v1/messages/batches')) return batches.serve(request, response);
    const vendor = Object.keys(PATHS).find((name) => PATHS[name].test(request.url)) as SeenRequest['vendor'];
    const dialect = dialects[vendor ?? 'openai'];
    const refuse = (status: number, body: unknown, headers = {}) => {
      response.writeHead(status, { 'content-type': 'application/json', ...headers });
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    };
    if (request.method !== 'POST' || !vendor) return refuse(404, dialect.error(404, 'No such endpoint'));
    const body = JSON.parse(await readAll(request));
    const { behaviour, output, written } = await take(vendor, body, request.headers);
    if (!output) {
      const error = behaviour.body ?? dialect.error(behaviour.status, `Scripted status ${behaviour.status}`);
      return refuse(behaviour.status, error, behaviour.headers);
    }
    const ending = behaviour.ending ?? output.ending;
    if (behaviour.beforeResponse === 'severed') response.destroy();
    if (behaviour.beforeResponse || response.destroyed) return;

    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const send = (events: string) => new Promise((sent) => response.write(events, sent));
    for (const { key } of written) cachedAt.set(key, Date.now());
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    await send(dialect.start(body, output));

    const characters = [...output.text];
    const size = Math.ceil(characters.length / PIECES);
    const duration = behaviour.delayMs ?? latencyMs;
    const began = performance.now();
    for (let piece = 0; piece < PIECES; piece++) {
      const wait = began + (duration * (piece + 1)) / PIECES - performance.now();
      if (wait > 0) await sleep(wait, undefined, { signal: gone.signal }).catch(() => {});
      if (gone.signal.aborted) return;
      await send(dialect.text(characters.slice(piece * size, (piece + 1) * size).join(''), output));
    }
    if (ending === 'severed') response.socket?.end();
    else if (ending === 'closed') response.end();
    else if (ending === 'error') response.end(dialect.errorEvent());
    else if (ending !== 'silent') response.end(dialect.end(body, output));
  }

  const scriptErrors: unknown[] = [];
  const server = createServer((request, response) => {
    serve(request, response).catch((error) => {
      if (request.complete) scriptErrors.push(error);
      if (!response.headersSent) response.writeHead(400);
      response.end(String(error));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    batches,
    billUsd: () => requests.reduce((sum, { costUsd = 0 }) => sum + costUsd, 0),
    /** Throws what `respond` threw, so that a broken script fails its test. */
    async close() {
      const closed = new Promise((done) => server.close(done));
      server.closeAllConnections();
      await closed;
      if (scriptErrors.length > 0) throw scriptErrors[0];
    },
  };
}
