import type { LookupAddress } from 'node:dns';
import type { IncomingHttpHeaders } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import type { Dispatcher } from 'undici';
import { dispatcherFor, proxyFor, through } from '../../system/proxy.ts';

export interface WebRequest {
  url: URL;
  headers: Record<string, string>;
  /** Connect to these and ask DNS nothing, so that a name cannot change its answer after it was checked. */
  pinned?: LookupAddress[];
  maxBytes: number;
  signal: AbortSignal;
  /** Told, in words for the person, when a rate limit holds the request up. */
  onWait?: (line: string) => void;
}

export interface WebReply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** One GET. It follows no redirect. */
export type Transport = (request: WebRequest) => Promise<WebReply>;

const CONNECT_MS = 10_000;

function lookupAmong(addresses: LookupAddress[]): LookupFunction {
  return (_host, options, done) =>
    process.nextTick(() =>
      options.all ? done(null, addresses) : done(null, addresses[0]?.address ?? '', addresses[0]?.family),
    );
}

/** A proxy is asked for a tunnel to the pinned address. Given the name, it might resolve that to something else. */
function routeTo(url: URL, pinned: WebRequest['pinned']): { origin: string; dispatcher: Dispatcher } {
  const proxy = proxyFor(url);
  if (!proxy || !pinned) {
    const connect = { timeout: CONNECT_MS, lookup: pinned && lookupAmong(pinned) };
    return { origin: url.origin, dispatcher: dispatcherFor(url, { connect }) };
  }
  const { address = '', family } = pinned.find(({ family }) => family === 4) ?? pinned[0] ?? {};
  const origin = `${url.protocol}//${family === 6 ? `[${address}]` : address}${url.port && `:${url.port}`}`;
  const isNamed = !isIP(url.hostname.replace(/^\[|\]$/g, ''));
  return { origin, dispatcher: through(proxy, { requestTls: isNamed ? { servername: url.hostname } : undefined }) };
}

/** Each request has a connection of its own, since a pooled one could bypass the pinned address. */
export const httpTransport: Transport = async ({ url, headers, pinned, maxBytes, signal }) => {
  const { origin, dispatcher } = routeTo(url, pinned);
  try {
    const path = url.pathname + url.search;
    const login = url.username && Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
    const sent = { ...headers, host: url.host, ...(login && { authorization: `Basic ${login}` }) };
    const reply = await dispatcher.request({ origin, path, method: 'GET', headers: sent, signal });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of reply.body as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it is over the limit of ${maxBytes / 1e6} MB`);
      chunks.push(chunk);
    }
    const firsts = Object.entries(reply.headers).map(([name, value]) => [name, [value].flat()[0]]);
    return { status: reply.statusCode, headers: Object.fromEntries(firsts), body: Buffer.concat(chunks) };
  } finally {
    await dispatcher.destroy();
  }
};
