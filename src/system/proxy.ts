import ipaddr from 'ipaddr.js';
import { Agent, type Dispatcher, Pool, ProxyAgent } from 'undici';

const TUNNEL_MS = 20_000;
/** A proxy would take these for itself, and a model on this machine would be out of reach. */
const THIS_MACHINE = 'localhost,127.0.0.0/8,::1';

function variable(name: string): string {
  return (process.env[name.toLowerCase()] || process.env[name] || '').trim();
}

/** An entry of NO_PROXY: `*`, a range, or an address or domain with perhaps a port. */
function covers(entry: string, host: string, port: string): boolean {
  if (ipaddr.isValidCIDR(entry) && ipaddr.isValid(host)) {
    const [address, range] = [ipaddr.parse(host), ipaddr.parseCIDR(entry)];
    return address.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, only = port] = /^\[(.*)\](?::(\d+))?$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  const domain = name.replace(/^\*?\./, '');
  return entry === '*' || (only === port && (host === domain || host.endsWith(`.${domain}`)));
}

/** The proxy that the usual variables name for this address. No error repeats it, since it may hold a password. */
export function proxyFor(url: URL): URL | undefined {
  const isSecure = url.protocol === 'https:';
  const name = isSecure ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const value = variable(name);
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  const exceptions = `${THIS_MACHINE},${variable('NO_PROXY')}`.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (!value || exceptions.some((entry) => covers(entry, host, url.port || (isSecure ? '443' : '80'))))
    return undefined;
  const proxy = value.includes('://') ? value : `http://${value}`;
  if (!URL.canParse(proxy) || !/^https?:/i.test(proxy)) throw new Error(`${name} must be an http or https address`);
  return new URL(proxy);
}

/** `onConnect` is called once a request can arrive, so not where the proxy refuses a tunnel. */
export function dispatcherFor(url: URL, options: Pool.Options = {}, onConnect: () => void = () => {}): Dispatcher {
  const proxy = proxyFor(url);
  const factory = (origin: string | URL, own: object): Dispatcher =>
    new Pool(origin, { ...options, ...own }).on('connect', onConnect);
  // Many proxies tunnel only to port 443, so plain HTTP is handed over as it is.
  return proxy ? through(proxy, { factory, proxyTunnel: false }) : new Agent({ ...options, factory });
}

export function through(proxy: URL, options: Partial<ProxyAgent.Options>): Dispatcher {
  const clientFactory = (origin: URL, own: object): Dispatcher =>
    new Pool(origin, { ...own, headersTimeout: TUNNEL_MS });
  return new ProxyAgent({ uri: proxy.href, clientFactory, ...options });
}
