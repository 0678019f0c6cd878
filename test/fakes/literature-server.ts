import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A loopback server that lasts for the current test. */
export async function serve(handler) {
  const server = createServer(handler);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const close = () => {
    server.closeAllConnections();
    return new Promise((closed) => server.close(closed));
  };
  onTestFinished(close);
  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}`, close };
}

const AUTHOR = 'Erdős';
const xml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

/** For each endpoint: its query parameter, the slice that a request asks for, and the reply. */
const ENDPOINTS = {
  '/arxiv/api/query': {
    query: 'search_query',
    slice: (number) => [number('start', 0), number('max_results', 10)],
    reply: (works, total) => `<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
<opensearch:totalResults>${total}</opensearch:totalResults>${works
      .map(
        ({ n, title }) => `<entry><id>http://arxiv.org/abs/2401.${10000 + n}v1</id><title>${xml(title)}</title>
<published>2024-01-02T00:00:00Z</published><summary>We count solutions.</summary>
<author><name>${AUTHOR}</name></author></entry>`,
      )
      .join('')}</feed>`,
  },
  '/openalex/works': {
    query: 'search',
    slice: (number) => [(number('page', 1) - 1) * number('per-page', 25), number('per-page', 25)],
    reply: (works, count) => ({
      meta: { count },
      results: works.map(({ n, title }) => ({
        id: `https://openalex.org/W${n}`,
        doi: null,
        display_name: title,
        publication_year: 2024,
        authorships: [{ author: { display_name: AUTHOR } }],
        primary_location: null,
        abstract_inverted_index: { count: [1], We: [0], 'solutions.': [2] },
      })),
    }),
  },
  '/crossref/works': {
    query: 'query.bibliographic',
    slice: (number) => [number('offset', 0), number('rows', 20)],
    reply: (works, total) => ({
      status: 'ok',
      message: {
        'total-results': total,
        items: works.map(({ n, title }) => ({
          DOI: `10.5555/${n}`,
          title: [title],
          author: [{ family: AUTHOR }],
          issued: { 'date-parts': [[null]] },
          abstract: '<jats:p>We count solutions.</jats:p>',
        })),
      },
    }),
  },
  '/semanticscholar/graph/v1/paper/search': {
    query: 'query',
    slice: (number) => [number('offset', 0), number('limit', 100)],
    reply: (works, total) => ({
      total,
      offset: 0,
      ...(total > 0 && {
        data: works.map(({ n, title }) => ({
          title,
          year: null,
          authors: [{ name: AUTHOR }],
          abstract: 'We count solutions.',
          externalIds: { DOI: `10.5555/${n}` },
          openAccessPdf: null,
        })),
      }),
    }),
  },
  '/zbmath/v1/document/_search': {
    query: 'search_string',
    emptyStatus: 404,
    slice: (number) => [number('page', 0) * number('results_per_page', 100), number('results_per_page', 100)],
    reply: (works, total) => ({
      status: { nr_total_results: total || null },
      result: total
        ? works.map(({ n, title }) => ({
            title: { title },
            year: '2024',
            contributors: { authors: [{ name: AUTHOR }] },
            zbmath_url: `https://zbmath.org/${n}`,
            editorial_contributions: [{ text: 'We count solutions.' }],
          }))
        : null,
    }),
  },
  '/oeis/search': {
    query: 'q',
    slice: (number) => [number('start', 0), 10],
    reply: (works) => (works.length ? works.map(({ n, title }) => ({ number: n, name: title, data: '1,2,3' })) : null),
  },
};

/**
 * All six services, holding works with these titles. A query with the word "nothing" matches none and any other
 * matches all. `settings` goes in `[literature]`. Replies pushed to `interruptions` are served first.
 */
export async function startLiteratureServer(titles = ['Sums of three unit fractions']) {
  const requests = [];
  const interruptions = [];
  const { url, close } = await serve((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    requests.push({ parameters: Object.fromEntries(searchParams), headers: request.headers });
    const interruption = interruptions.shift();
    if (interruption) return response.writeHead(interruption.status, interruption.headers).end(interruption.body);
    const endpoint = ENDPOINTS[pathname];
    const query = endpoint && searchParams.get(endpoint.query);
    if (!query) return response.writeHead(400).end();
    const works = query.includes('nothing') ? [] : titles.map((title, at) => ({ n: at + 1, title }));
    const [from, size] = endpoint.slice((name, fallback) => Number(searchParams.get(name) ?? fallback));
    const reply = endpoint.reply(works.slice(from, from + size), works.length);
    const isFeed = typeof reply === 'string';
    return response
      .writeHead((works.length === 0 && endpoint.emptyStatus) || 200, {
        'content-type': isFeed ? 'application/atom+xml' : 'application/json',
      })
      .end(isFeed ? reply : JSON.stringify(reply));
  });
  const services = Object.keys(ENDPOINTS).map((path) => path.split('/')[1]);
  const settings = Object.fromEntries(services.map((name) => [`${name}_url`, `${url}/${name}`]));
  return { settings, requests, interruptions, close };
}
