import { expect, test } from 'vitest';
import { createLibrarian, SERVICES } from '../../../src/tools/literature/index.ts';
import { literatureSettings } from '../../../src/tools/literature/settings.ts';
import { startLiteratureServer } from '../../fakes/literature-server.ts';
import { instantClock } from './support.ts';

async function setUp({ titles, settings, env = {} } = {}) {
  const server = await startLiteratureServer(
    titles ?? Array.from({ length: 13 }, (_, at) => `On n < ${at + 1} & more`),
  );
  const clock = instantClock();
  const { search } = createLibrarian(literatureSettings.parse({ ...server.settings, ...settings }), { clock, env });
  return { ...server, clock, search };
}

test.each(SERVICES)('%s pages, keeps its pace and reports no match', async (service) => {
  const { search, clock } = await setUp();
  const [first, second, none] = await Promise.all([
    search(service, 'unit fractions', 1),
    search(service, 'unit fractions', 2),
    search(service, 'nothing', 1),
  ]);
  expect(first.text).toMatch(/10\. On n < 10 & more[\s\S]*Page 2 may/);
  expect(first.text).toMatch(service === 'oeis' ? /A000001\n +1,2,3/ : /Erdős.*\n.+\n +We count solutions\./);
  expect(first.retrieved).toBeUndefined();
  expect(second.text).toMatch(/11\. On n < 11 [\s\S]*13\. On n < 13 [\s\S]*no more/);
  expect(none).toEqual({ ok: true, text: `${service}: no results.` });
  expect(clock.waits).toEqual(service === 'arxiv' ? [3000, 3000] : [1000, 1000]);
});

test.each(SERVICES)('%s: a broken reply is a failure, not an empty result', async (service) => {
  const { search, interruptions } = await setUp();
  for (const [status, body] of [
    [200, '<html>Sign in</html>'],
    [200, '{}'],
    [404, 'gone'],
    [500, ''],
    [302, ''],
  ]) {
    interruptions.push({ status, body });
    expect((await search(service, 'primes')).ok).toBe(false);
  }
});

test('a query adds no parameter or operator', async () => {
  const { search, requests } = await setUp();
  await search('arxiv', '"unit fractions" OR (x)&start=9');
  await search('crossref', 'a&rows=1000#');
  expect(requests[0].parameters).toMatchObject({
    search_query: 'all:"unit fractions" AND all:or AND all:x AND all:start AND all:9',
    start: '0',
  });
  expect(requests[1].parameters).toMatchObject({ 'query.bibliographic': 'a&rows=1000#', rows: '10' });
});

test('each key goes to its own service only', async () => {
  const env = { OPENALEX_API_KEY: 'key-one', SEMANTIC_SCHOLAR_API_KEY: 'key-two' };
  const { search, requests } = await setUp({ env });
  for (const service of SERVICES) await search(service, 'primes');
  expect(
    requests.map(
      (request) =>
        JSON.stringify(request)
          .match(/key-\w+/g)
          ?.join() ?? '',
    ),
  ).toEqual(['', 'key-one', '', 'key-two', '', '']);
});

test('waits out a short rate limit, and stays away during a long one', async () => {
  const { search, interruptions, clock, requests } = await setUp();
  interruptions.push({ status: 429, headers: { 'retry-after': '7' } });
  expect((await search('openalex', 'primes')).ok).toBe(true);
  expect(clock.waits).toEqual([7000]);
  interruptions.push({ status: 429, headers: { 'retry-after': '3600' } });
  for (const _ of [1, 2]) expect((await search('openalex', 'primes')).text).toMatch(/another 3600 seconds/);
  expect(requests).toHaveLength(3);
});

test("follows Crossref's rate headers", async () => {
  const { search, interruptions, clock } = await setUp();
  const headers = { 'x-rate-limit-limit': '2', 'x-rate-limit-interval': '8s' };
  interruptions.push({ status: 200, headers, body: '{"message":{"items":[]}}' });
  for (const _ of [1, 2]) await search('crossref', 'primes');
  expect(clock.waits).toEqual([4000]);
});

test('a listing is bounded and holds no control character', async () => {
  const { search } = await setUp({ titles: Array(10).fill(`\x1b[2J${'long '.repeat(9000)}`) });
  const { text } = await search('crossref', 'primes');
  expect(text.length).toBeLessThan(5000);
  expect(text).not.toContain('\x1b');
});

test('bad requests, and any while switched off, send nothing', async () => {
  const { search, requests } = await setUp();
  for (const call of [
    ['constructor', 'a'],
    ['arxiv', ' ? '],
    ['arxiv', 'a'.repeat(501)],
    ['oeis', '1', 0],
    ['oeis', '1', Number.NaN],
  ])
    expect((await search(...call)).ok).toBe(false);
  expect((await search('arxiv', 'a', 1, AbortSignal.abort())).text).toMatch(/cancelled/);
  const off = await setUp({ settings: { enabled: false } });
  expect((await off.search('arxiv', 'a')).text).toMatch(/switched off/);
  expect([...requests, ...off.requests]).toEqual([]);
});

test('settings have defaults and are strict', () => {
  expect(literatureSettings.parse(undefined).enabled).toBe(true);
  for (const bad of [{ enable: false }, { arxiv_url: 'ftp://a.example' }, { openalex_key_env: 'sk-123' }])
    expect(literatureSettings.safeParse(bad).success).toBe(false);
});

test("takes arXiv's 406 for a rate limit, says so while it waits, and sends Accept", async () => {
  const { search, interruptions, requests } = await setUp();
  const lines = [];
  interruptions.push({ status: 406 });
  expect((await search('arxiv', 'unit fractions', 1, undefined, (line) => lines.push(line))).ok).toBe(true);
  expect(lines).toEqual([expect.stringContaining('is rate limited (HTTP 406); waiting 5 s')]);
  expect(requests.map(({ headers }) => headers.accept)).toEqual(['*/*', '*/*']);
  interruptions.push({ status: 406 }, { status: 406 }, { status: 406 }, { status: 406 });
  expect(await search('arxiv', 'unit fractions')).toMatchObject({ ok: false, limited: true });
  expect((await search('oeis', '1,2,3')).text).toContain('it answered HTTP 406');
});

test("keeps zbMATH's fields in a query, and lists no licence notice as a title", async () => {
  const titles = ['zbMATH Open Web Interface contents unavailable due to conflicting licenses.'];
  const { search, requests } = await setUp({ titles });
  const { text } = await search('zbmath', 'au:Erdos & TI:"Unit fractions" py:1950-1960 plateau:x');
  expect(requests[0].parameters.search_string).toBe('au:erdos ti:"unit fractions" py:1950-1960 plateau x');
  expect(text).toMatch(/1\. \(no title\)\n +Erdős/);
});
