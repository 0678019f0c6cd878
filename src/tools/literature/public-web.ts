import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { proxyFor } from '../../system/proxy.ts';
import type { Transport, WebReply, WebRequest } from './transport.ts';

export type Resolver = (host: string) => Promise<LookupAddress[]>;

export const systemResolver: Resolver = (host) => lookup(host, { all: true });

const MAX_REDIRECTS = 8;
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const LOCAL_NAME = /^[^.]*$|\.(localhost|local|internal|lan|home\.arpa)$/;
/** No model decides where these names lead, so a proxy may resolve them: behind one, there is often no other DNS. */
const LIBRARIES = /^https:\/\/((www|export|dx)\.)?(arxiv|doi|oeis|zbmath)\.org\//;

/** An allowlist, so that IPv6 forms which carry an IPv4 address inside (mapped, NAT64, 6to4, Teredo) all fail. */
function isPublic(address: string): boolean {
  if (!isIP(address) || address.includes('%')) return false;
  const ip = ipaddr.parse(address);
  return ip.range() === 'unicast' && (ip.kind() === 'ipv4' || ip.match(GLOBAL_IPV6));
}

/** `URL` has by now rewritten decimal, octal, hexadecimal and short IPv4 spellings as dotted quads. */
async function publicAddresses(url: URL, resolve: Resolver): Promise<LookupAddress[]> {
  if (!/^https?:$/.test(url.protocol)) throw new Error('only http and https addresses are read');
  if (url.username || url.password) throw new Error('an address may not hold a user name or password');
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const family = isIP(host);
  const local = !family && LOCAL_NAME.test(host.replace(/\.+$/, ''));
  const addresses = family ? [{ address: host, family }] : local ? [] : await resolve(host);
  if (addresses.length === 0 || !addresses.every(({ address }) => isPublic(address)))
    throw new Error(`${host} is not on the public internet`);
  return addresses;
}

/** Fetches an address that a model chose. Each hop is checked, and then reached only at the checked addresses. */
export async function fetchPublic(
  request: Omit<WebRequest, 'pinned'>,
  resolve: Resolver,
  transport: Transport,
): Promise<WebReply & { url: URL }> {
  let { url } = request;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const pinned = LIBRARIES.test(url.href) && proxyFor(url) ? undefined : await publicAddresses(url, resolve);
    request.signal.throwIfAborted();
    const reply = await transport({ ...request, url, pinned });
    const { location } = reply.headers;
    if (![301, 302, 303, 307, 308].includes(reply.status) || !location) return { ...reply, url };
    url = new URL(location, url);
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
}
