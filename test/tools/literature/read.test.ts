import { expect, test } from 'vitest';
import { addressOf } from '../../../src/tools/literature/cited-work.ts';
import { createLibrarian } from '../../../src/tools/literature/index.ts';
import { literatureSettings } from '../../../src/tools/literature/settings.ts';
import { httpTransport } from '../../../src/tools/literature/transport.ts';
import { serve } from '../../fakes/literature-server.ts';
import { instantClock, pdfOf } from './support.ts';

// Every librarian here has a made-up resolver and transport, and opens no socket.
const PUBLIC = '93.184.216.34';
const page = (body, type = 'text/plain') => ({
  status: 200,
  headers: { 'content-type': type },
  body: Buffer.from(body),
});
const redirect = (location) => ({ status: 302, headers: { location }, body: Buffer.from('') });

function setUp(answer = () => page('words'), addressesOf = () => [PUBLIC], timeoutMs = undefined) {
  const sent = [];
  const { read, fetchWork } = createLibrarian(literatureSettings.parse({}), {
    clock: instantClock(),
    timeoutMs,
    resolve: async (host) =>
      (await addressesOf(host)).map((address) => ({ address, family: address.includes(':') ? 6 : 4 })),
    transport: async (request) => {
      sent.push(request);
      return answer(request.url);
    },
  });
  return { read, fetchWork, sent };
}

const PRIVATE =
  `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 169.254.1.1 172.31.0.1 192.0.0.8 192.168.1.1 198.18.0.1 224.0.0.1
240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1 2001:db8::1 fc00::1 fd00::1 fe80::1
fec0::1 ff02::1`.split(/\s+/);

test.each(PRIVATE)('%s is refused as a literal, as any DNS answer and after a redirect', async (ip) => {
  const literal = `http://${ip.includes(':') ? `[${ip}]` : ip}/`;
  const direct = setUp(undefined, () => [PUBLIC, ip]);
  for (const address of [literal, 'https://a.example/'])
    expect((await direct.read(address)).text).toMatch(/not on the public/);
  expect(direct.sent).toEqual([]);
  const redirected = setUp(() => redirect(literal));
  expect((await redirected.read('https://a.example/')).text).toMatch(/not on the public/);
  expect(redirected.sent).toHaveLength(1);
});

test.each(
  `http://2130706433 http://0x7f.1 http://0177.0.0.1 http://127.1 http://①②⑦.0.0.1 http://%31%30.0.0.1 http://LOCALHOST./
http://a.localhost http://printer http://nas.local file:///a ftp://a.example data:text/plain,a https://me:pw@a.example nonsense`.split(
    /\s+/,
  ),
)('%s is refused', async (address) => {
  const { read, sent } = setUp();
  expect(await read(address)).toEqual({ ok: false, text: expect.stringMatching(/^Could not read/) });
  expect(sent).toEqual([]);
});

test('a name that changes its answer is reached only where it was checked', async () => {
  const answers = [[PUBLIC], ['10.0.0.1']];
  const { read, sent } = setUp(
    () => redirect('/next'),
    () => answers.shift(),
  );
  expect((await read('https://a.example/')).ok).toBe(false);
  expect(sent.map(({ pinned }) => pinned)).toEqual([[{ address: PUBLIC, family: 4 }]]);
});

test('reports what was asked and where it ended', async () => {
  const pdf = page(pdfOf(['Theorem 1 holds.']), 'application/octet-stream');
  const { read } = setUp(
    (url) => (url.host === 'doi.org' ? redirect('https://a.example/p') : pdf),
    () => ['2606:4700::1'],
  );
  expect(await read('doi:10.5555/1')).toEqual({
    ok: true,
    text: expect.stringContaining('[Page 1]\nTheorem 1 holds.'),
    retrieved: ['doi:10.5555/1', 'https://doi.org/10.5555/1', 'https://a.example/p'],
  });
});

test("a publisher's landing page is shown, but is no reading of the work", async () => {
  const through = (words) => setUp(() => page(`<p>${words}</p>`, 'text/html')).read('doi:10.5555/1');
  expect(await through('The abstract.')).toMatchObject({ text: expect.stringContaining('abstract'), retrieved: [] });
  expect((await through('The whole paper. '.repeat(2000))).retrieved).toContain('doi:10.5555/1');
  const { fetchWork } = setUp(() => page(`<p>${'A long abstract. '.repeat(500)}</p>`, 'text/html'));
  expect(await fetchWork('Zed, doi:10.5555/1')).toMatchObject({ ok: false, text: expect.stringContaining('landing') });
});

test('a citation leads to its own part of a series', () => {
  const hits = ['', ' II', ' III'].map((part) => ({
    title: `Sums of primes${part}`,
    authors: ['A. Zed'],
    addresses: [`paper${part}`],
  }));
  expect(addressOf('A. Zed, Sums of primes III, 2020', hits)).toBe('paper III');
});

test('HTML keeps its mathematics and links', async () => {
  const html =
    '<h1>On n</h1><script>no()</script>x<sup>2</sup> &lt; <math alttext="\\pi"><mi>π</mi></math> <a href="p.pdf">PDF</a>';
  const { text } = await setUp(() => page(html, 'text/html; charset=utf-8')).read('https://a.example/d/');
  expect(text).toMatch(/\n\nOn n\n\nx\^\{2\} < \$\\pi\$ PDF \[https:\/\/a.example\/d\/p.pdf\]$/);
});

test('parts make up the whole, from one fetch', async () => {
  const whole = Array.from({ length: 5000 }, (_, at) => `line ${at}`).join('\n');
  const { read, sent } = setUp(() => page(whole));
  const parts = [];
  for (const part of [1, 2, 3]) parts.push((await read('https://a.example/', part)).text.split('\n\n')[1]);
  expect(parts.join('')).toBe(whole);
  expect(await read('https://a.example/', 4)).toEqual({ ok: false, text: expect.stringMatching(/last part is 3/) });
  expect(sent).toHaveLength(1);
});

test.each([
  [/HTTP 403/, { ...page('Subscribe'), status: 403 }],
  [/no text/, page('<script>app()</script>', 'text/html')],
  [/not HTML, text or PDF/, page('GIF89a', 'image/gif')],
  [/scanned/, page(pdfOf(['']), 'application/pdf')],
  [/redirects more/, redirect('/again')],
])('%s is not a read', async (reason, reply) => {
  expect(await setUp(() => reply).read('https://a.example/')).toEqual({
    ok: false,
    text: expect.stringMatching(reason),
  });
});

test('no network, or a silent one, is a plain failure', async () => {
  const offline = setUp(undefined, () => Promise.reject(Object.assign(new Error('lookup'), { code: 'EAI_AGAIN' })));
  expect((await offline.read('arXiv:2401.10001')).text).toMatch(/may be no network/);
  const silent = setUp(undefined, () => new Promise(() => {}), 20);
  expect((await silent.read('https://a.example/')).text).toMatch(/took over/);
});

test('the real transport uses the pinned address and keeps to its limits', async () => {
  const { port } = await serve((request, response) =>
    request.url === '/stall' ? response.write('a') : response.end(request.headers.host),
  );
  const get = (path, maxBytes, signal = new AbortController().signal) =>
    httpTransport({
      url: new URL(`http://paper.invalid:${port}${path}`),
      pinned: [{ address: '127.0.0.1', family: 4 }],
      headers: {},
      maxBytes,
      signal,
    });
  expect(String((await get('/', 100)).body)).toBe(`paper.invalid:${port}`);
  await expect(get('/', 5)).rejects.toThrow(/over the limit/);
  await expect(get('/stall', 100, AbortSignal.timeout(100))).rejects.toThrow(/abort/);
});
