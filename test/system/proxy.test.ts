import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { sendNotice } from '../../src/orchestrator/notify.ts';
import { Connection } from '../../src/providers/connection.ts';
import { proxyFor } from '../../src/system/proxy.ts';
import { createLibrarian } from '../../src/tools/literature/index.ts';
import { literatureSettings } from '../../src/tools/literature/settings.ts';
import { httpTransport } from '../../src/tools/literature/transport.ts';
import { serve, startLiteratureServer } from '../fakes/literature-server.ts';
import { belay, settingsFor, workspace } from '../support/belay.ts';
import { lacks } from '../support/needs.ts';
import { instantClock } from '../tools/literature/support.ts';

afterEach(() => vi.unstubAllEnvs());

/** Whatever it is asked for, it leads to the loopback server `target`. With `tls`, it stands for that server's TLS too. */
async function startProxy(target, { tls, refuses } = {}) {
  const to = { host: '127.0.0.1', port: new URL(target).port };
  const asked = [];
  const sockets = [];
  const server = createServer((request, response) => {
    asked.push(request);
    const { pathname, search } = new URL(request.url);
    const onward = { ...to, method: request.method, path: pathname + search, headers: request.headers };
    request.pipe(forward(onward, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))));
  });
  server.on('connect', (request, socket) => {
    asked.push(request);
    socket.on('error', () => {}).write(`HTTP/1.1 ${refuses ? '407 No' : '200 OK'}\r\n\r\n`);
    const ends = [tls ? new TLSSocket(socket, { isServer: true, ...tls }) : socket, connect(to)];
    sockets.push(...ends.map((end) => end.on('error', () => {})));
    ends[0].pipe(ends[1]).pipe(ends[0]);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close().closeAllConnections();
  });
  return { address: `127.0.0.1:${server.address().port}`, asked, sockets };
}

test.each([
  ['https://a.example', '', true],
  ['http://a.example', '', false],
  ['https://a.example', 'b.example, A.example', false],
  ['https://x.a.example', 'a.example', false],
  ['https://a.example', '.a.example', false],
  ['https://ba.example', 'a.example', true],
  ['https://a.example', 'a.example:443', false],
  ['https://a.example', 'a.example:80', true],
  ['https://10.1.2.3', '10.0.0.0/8', false],
  ['https://[fd00::1]', '10.0.0.0/8', true],
  ['https://[fd00::1]', 'fd00::1', false],
  ['https://a.example', '*', false],
  ['https://localhost:11434', '', false],
  ['https://127.0.0.1', '', false],
  ['https://[::1]', '', false],
])('whether %s goes to HTTPS_PROXY, with no_proxy=%j', (url, exceptions, isProxied) => {
  vi.stubEnv('HTTPS_PROXY', 'proxy.invalid:3128');
  vi.stubEnv('no_proxy', exceptions);
  expect(proxyFor(new URL(url))?.href).toBe(isProxied ? 'http://proxy.invalid:3128/' : undefined);
});

test('a proxy of another kind is refused by name, without its password', () => {
  vi.stubEnv('https_proxy', 'socks5://me:secret@proxy.invalid');
  expect(() => proxyFor(new URL('https://a.example'))).toThrow(/^HTTPS_PROXY must be an http or https address$/);
});

test.skipIf(lacks('openssl'))('a model is reached through a tunnel, which never shows the proxy its key', async () => {
  const { cwd, server, write } = await workspace();
  const making =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=model.invalid';
  execFileSync('openssl', making.split(' '), { cwd, stdio: 'pipe' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(cwd, name)));
  const { address, asked } = await startProxy(server.url, { tls: { key, cert } });
  write('proxied.toml', settingsFor('https://model.invalid'));
  const env = { https_proxy: `http://me:secret@${address}`, NODE_EXTRA_CA_CERTS: join(cwd, 'cert') };
  const { json } = await belay(['verify', 'statement.md', 'proof.md', '--config', 'proxied.toml', '--json'], {
    cwd,
    env,
  });
  expect(json.status).toBe('frozen');
  expect(asked.map(({ url }) => url)).toEqual(Array(5).fill('model.invalid:443'));
  expect(asked[0].headers['proxy-authorization']).toBe(`Basic ${btoa('me:secret')}`);
  expect(asked[0].headers['x-api-key']).toBeUndefined();
});

test.each([
  ['http', true],
  ['https', false],
])('by %s, where the proxy refuses tunnels, a call can have arrived: %s', async (scheme, canHaveArrived) => {
  const { address } = await startProxy((await serve((_, response) => response.end())).url, { refuses: true });
  for (const name of ['HTTP_PROXY', 'HTTPS_PROXY']) vi.stubEnv(name, address);
  const connection = new Connection(60_000);
  const ok = await connection.fetch(`${scheme}://model.invalid/`).then(
    () => true,
    () => false,
  );
  await connection.close();
  expect([ok, connection.connected]).toEqual([canHaveArrived, canHaveArrived]);
});

test('searches and notices go through the proxy', async () => {
  const library = await startLiteratureServer();
  const { address, asked } = await startProxy(library.settings.oeis_url);
  vi.stubEnv('HTTP_PROXY', address);
  const { search } = createLibrarian(literatureSettings.parse({ oeis_url: 'http://library.invalid/oeis' }));
  expect((await search('oeis', '1,2,3')).text).toContain('unit fractions');
  library.interruptions.push({ status: 200 });
  const notice = { campaign: 'C', kind: 'gate', title: 'Look', text: '' };
  expect(await sendNotice({ webhook: 'http://notices.invalid/topic' }, notice, [])).toBeUndefined();
  expect(asked.map(({ url }) => new URL(url).host)).toEqual(['library.invalid', 'notices.invalid']);
});

test('a proxy is given the pinned address, and only the server is given the name', async () => {
  const { url } = await serve((request, response) => response.end(request.headers.host));
  const { address, asked } = await startProxy(url);
  vi.stubEnv('HTTP_PROXY', address);
  const pinned = [{ address: '127.0.0.1', family: 4 }];
  const request = { pinned, headers: {}, maxBytes: 100, signal: new AbortController().signal };
  const { port } = new URL(url);
  const reply = await httpTransport({ ...request, url: new URL(`http://paper.invalid:${port}/`) });
  expect([asked[0].url, String(reply.body)]).toEqual([`127.0.0.1:${port}`, `paper.invalid:${port}`]);

  const SNICallback = vi.fn((_name, done) => done(new Error('seen')));
  vi.stubEnv('HTTPS_PROXY', (await startProxy(url, { tls: { SNICallback } })).address);
  await expect(httpTransport({ ...request, url: new URL(`https://paper.invalid:${port}/`) })).rejects.toThrow();
  expect(SNICallback.mock.calls[0][0]).toBe('paper.invalid');
});

test('behind a proxy, every name but those of the libraries is still checked, at each hop', async () => {
  vi.stubEnv('HTTPS_PROXY', 'proxy.invalid');
  const resolve = vi.fn(async () => [{ address: '10.0.0.1', family: 4 }]);
  const headers = { location: 'https://arxiv.org.inside.example/' };
  const transport = vi.fn(async () => ({ status: 302, headers, body: Buffer.alloc(0) }));
  const { read } = createLibrarian(literatureSettings.parse({}), { resolve, transport, clock: instantClock() });
  expect((await read('arXiv:2401.10001')).text).toContain('not on the public internet');
  expect(resolve.mock.calls).toEqual([['arxiv.org.inside.example']]);
  expect(transport).toHaveBeenCalledOnce();
});
