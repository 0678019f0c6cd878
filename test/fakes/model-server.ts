import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Price, Usage } from '../../src/campaign/model-call.ts';
import { builtInPrice } from '../../src/providers/models.ts';
import { type Body, dialects, type Ending, tokensIn } from './model-dialects.ts';

interface SeenRequest {
  vendor: 'anthropic' | 'openai';
  /** From the `ROLE:` line. */
  role: string;
  instructions: string;
  /** The whole user content. */
  text: string;
  body: Body;
  headers: IncomingHttpHeaders;
  index: number;
  /** Set once the request is billed. */
  usage?: Usage;
  costUsd?: number;
}

export interface Behaviour {
  text?: string;
  thinking?: string;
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
  /** By model. Others have their built-in price, or else that of claude-opus-5-6. */
  prices?: Record<string, Price>;
}

const PIECES = 4;
const CACHE_LIFE_MS = 300_000;

/** Both vendors' streaming endpoints on loopback. `url` serves as `base_url` for either kind, with or without `/v1`. */
export async function startModelServer({ respond, latencyMs = 0, prices = {} }: ModelServerOptions) {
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
      1e6;
  }

  async function serve(request: IncomingMessage, response: ServerResponse) {
    const vendor = request.url === '/v1/messages' ? 'anthropic' : 'openai';
    const dialect = dialects[vendor];
    const refuse = (status: number, body: unknown, headers = {}) => {
      response.writeHead(status, { 'content-type': 'application/json', ...headers });
      response.end(typeof body === 'string' ? body : JSON.stringify(body));
    };
    if (request.method !== 'POST' || !/^(\/v1\/messages|(\/v1)?\/chat\/completions)$/.test(request.url ?? '')) {
      return refuse(404, dialect.error(404, 'No such endpoint'));
    }
    const body = JSON.parse(await readAll(request));
    const flaw = dialect.flawIn(body, request.headers);
    if (flaw) return refuse(400, dialect.error(400, flaw));

    const { instructions, text, prefixes } = dialect.read(body);
    const role = /^ROLE: *(\S+)/.exec(instructions)?.[1] ?? '';
    const seen: SeenRequest = {
      vendor,
      role,
      instructions,
      text,
      body,
      headers: request.headers,
      index: requests.length,
    };
    requests.push(seen);
    // Looked up on arrival: a request that comes before the first response has begun misses the cache.
    const hit = prefixes.findLast(({ key }) => Date.now() - (cachedAt.get(key) ?? 0) < CACHE_LIFE_MS);

    const answer = await respond(seen);
    const behaviour = typeof answer === 'string' ? { text: answer } : answer;
    if (behaviour.status) {
      const error = behaviour.body ?? dialect.error(behaviour.status, `Scripted status ${behaviour.status}`);
      return refuse(behaviour.status, error, behaviour.headers);
    }

    const allowance = body.max_tokens ?? body.max_completion_tokens;
    const { thinking = '', text: whole = '' } = behaviour;
    const overflows = tokensIn(thinking + whole) > allowance;
    const reply = overflows
      ? whole.slice(0, Math.floor((whole.length * allowance) / tokensIn(thinking + whole)))
      : whole;
    const ending = behaviour.ending ?? (overflows ? 'cut-off' : 'finished');
    const cacheReadTokens = hit?.tokens ?? 0;
    const cacheWriteTokens = dialect.billsCacheWrites ? (prefixes.at(-1)?.tokens ?? 0) - cacheReadTokens : 0;
    const usage = {
      inputTokens: tokensIn(instructions + text) - cacheReadTokens - cacheWriteTokens,
      cacheWriteTokens,
      cacheReadTokens,
      outputTokens: behaviour.fullOutput || overflows ? allowance : tokensIn(thinking + reply),
    };
    bill(seen, usage);
    if (behaviour.beforeResponse === 'severed') response.destroy();
    if (behaviour.beforeResponse || response.destroyed) return;

    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const send = (events: string) => new Promise((sent) => response.write(events, sent));
    for (const { key } of prefixes) cachedAt.set(key, Date.now());
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    await send(dialect.start(body, usage, thinking));

    const characters = [...reply];
    const size = Math.ceil(characters.length / PIECES);
    const duration = behaviour.delayMs ?? latencyMs;
    const began = performance.now();
    for (let piece = 0; piece < PIECES; piece++) {
      const wait = began + (duration * (piece + 1)) / PIECES - performance.now();
      if (wait > 0) await sleep(wait, undefined, { signal: gone.signal }).catch(() => {});
      if (gone.signal.aborted) return;
      await send(dialect.text(characters.slice(piece * size, (piece + 1) * size).join(''), thinking));
    }
    if (ending === 'severed') response.socket?.end();
    else if (ending === 'closed') response.end();
    else if (ending === 'error') response.end(dialect.errorEvent());
    else if (ending !== 'silent') response.end(dialect.end(body, usage, ending, thinking));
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
