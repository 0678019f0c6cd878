import { Agent, fetch, type RequestInit as UndiciInit } from 'undici';

const LONGEST_ERROR_BODY = 65_536;
const CONNECT_TIMEOUT_MS = 20_000;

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
  readonly #agent = new Agent({ connectTimeout: CONNECT_TIMEOUT_MS, headersTimeout: 0, bodyTimeout: 0 });
  readonly #silence = new AbortController();
  readonly #idleTimer: NodeJS.Timeout;

  constructor(idleMs: number) {
    this.#idleTimer = setTimeout(() => this.#silence.abort(), idleMs);
    this.#agent.on('connect', () => {
      this.connected = true;
    });
  }

  /** Aborts when no byte has come for the idle time. Keep-alive pings count as bytes. */
  get silence(): AbortSignal {
    return this.#silence.signal;
  }

  readonly fetch = async (url: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const options = { ...init, headers: [...new Headers(init?.headers)] } as UndiciInit;
    const response = await fetch(String(url), { ...options, dispatcher: this.#agent, redirect: 'manual' }).catch(
      (error) => {
        this.failure = error;
        throw error;
      },
    );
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
    await this.#agent.destroy();
  }
}
