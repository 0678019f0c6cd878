import type { LookupAddress } from 'node:dns';
import { get as httpGet, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { get as httpsGet } from 'node:https';
import type { LookupFunction } from 'node:net';

export interface WebRequest {
  url: URL;
  headers: Record<string, string>;
  /** Connect to these and ask DNS nothing, so that a name cannot change its answer after it was checked. */
  pinned?: LookupAddress[];
  maxBytes: number;
  signal: AbortSignal;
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

export const httpTransport: Transport = async ({ url, headers, pinned, maxBytes, signal }) => {
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const get = url.protocol === 'https:' ? httpsGet : httpGet;
    // No shared agent: a pooled socket, or a proxy, would bypass the pinned address.
    const request = get(url, { headers, signal, agent: false, lookup: pinned && lookupAmong(pinned) }, resolve);
    const timer = setTimeout(() => request.destroy(new Error('no connection was made')), CONNECT_MS);
    request.on('socket', (socket) => socket.once('connect', () => clearTimeout(timer)));
    request.on('close', () => clearTimeout(timer));
    request.on('error', reject);
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw new Error(`it is over the limit of ${maxBytes / 1e6} MB`);
    chunks.push(chunk);
  }
  return { status: reply.statusCode ?? 0, headers: reply.headers, body: Buffer.concat(chunks) };
};
