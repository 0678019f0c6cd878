import { type Dispatcher, fetch, type RequestInit as UndiciInit } from 'undici';
import { dispatcherFor } from '../system/proxy.ts';

const LONGEST_ERROR_BODY = 65_536;
const TIMEOUTS = { connectTimeout: 20_000, headersTimeout: 0, bodyTimeout: 0 };

export interface Rejection {
  status: number;
  headers: Pick<Headers, 'get'>;
  body: string;
}

/**
 * The transport of one attempt, which sees what the SDKs hide: whether the request can have arrived, and an error's
 * whole body. It is never reused, since a reset on a stale socket would have to be charged as a lost call.
 */
export class Connection {
  connected = false;
  rejection?: Rejection;
  failure?: unknown;
  #agent?: Dispatcher;
  #isClosed = false;
  readonly #silence = new AbortController();
  readonly #idleTimer: NodeJS.Timeout;

  constructor(idleMs: number) {
    this.#idleTimer = setTimeout(() => this.#silence.abort(), idleMs);
  }

  /** Aborts when no byte has come for the idle time. Keep-alive pings count as bytes. */
  get silence(): AbortSignal {
    return this.#silence.signal;
  }

  async #send(url: URL, init?: RequestInit): ReturnType<typeof fetch> {
    if (this.#isClosed) throw new Error('The connection is closed');
    this.#agent ??= dispatcherFor(url, TIMEOUTS, () => {
      this.connected = true;
    });
    const options = { ...init, headers: [...new Headers(init?.headers)] } as UndiciInit;
    return fetch(url, { ...options, dispatcher: this.#agent, redirect: 'manual' });
  }

  readonly fetch = async (url: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const response = await this.#send(new URL(String(url)), init).catch((error) => {
      this.failure = error;
      throw error;
    });
    this.#idleTimer.refresh();
    const { status, headers } = response;
    const body = (response.body as ReadableStream<Uint8Array> | null)?.pipeThrough(
      new TransformStream({
        transform: (bytes, stream) => {
          this.#idleTimer.refresh();
          stream.enqueue(bytes);
        },
      }),
    );
    const isWebPage = headers.get('content-type')?.startsWith('text/html');
    if (response.ok && !isWebPage) return new Response(body, { status, headers: [...headers] });

    this.rejection = { status, headers, body: '' };
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      this.rejection.body += text;
      if (this.rejection.body.length > LONGEST_ERROR_BODY) break;
    }
    throw new Error(`HTTP ${status}`);
  };

  async close(): Promise<void> {
    clearTimeout(this.#idleTimer);
    this.#isClosed = true;
    await this.#agent?.destroy();
  }
}
