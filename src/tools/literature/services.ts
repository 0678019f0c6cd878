import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import type { Pace } from './pacing.ts';
import type { LiteratureSettings } from './settings.ts';

export const SERVICES = ['arxiv', 'openalex', 'crossref', 'semanticscholar', 'zbmath', 'oeis'] as const;
type Service = (typeof SERVICES)[number];

/** OEIS allows no other size. */
export const PAGE_SIZE = 10;

type Field = string | undefined;

export interface Hit {
  title?: Field;
  authors?: Field[];
  year?: Field;
  venue?: Field;
  addresses: Field[];
  summary?: Field;
}

export interface Results {
  total?: number;
  hits: Hit[];
}

interface Search {
  query: string;
  /** From 1. */
  page: number;
  offset: number;
  mailto?: string;
  key?: string;
}

interface ServiceRow extends Pace {
  path: string;
  keyVariable?: Extract<keyof LiteratureSettings, `${string}_key_env`>;
  keyHeader?: string;
  /** A status that means "no match" here. */
  emptyStatus?: number;
  parameters(search: Search): Record<string, string | number | undefined>;
  /** Throws on a reply of another shape, which must never pass for "nothing is known". */
  results(body: string): Results;
}

// Any single field of a record may be missing or null.
const maybe = <T extends z.ZodType>(type: T): z.ZodCatch<z.ZodOptional<T>> => type.optional().catch(undefined);
const text = maybe(z.union([z.string(), z.number().transform(String)]));
const part = <T extends z.ZodRawShape>(shape: T): ReturnType<typeof maybe<z.ZodObject<T>>> => maybe(z.object(shape));
/** One malformed entry is left out; it does not take the others with it. */
const list = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> =>
  z
    .array(z.unknown())
    .catch([])
    .transform((entries) =>
      entries.flatMap((entry) => {
        const parsed = item.safeParse(entry);
        return parsed.success ? [parsed.data] : [];
      }),
    );
const count = maybe(z.number());
const names = list(z.object({ name: text }).transform(({ name }) => name));

const atom = new XMLParser({
  removeNSPrefix: true,
  parseTagValue: false,
  isArray: (tag) => tag === 'entry' || tag === 'author',
});
const arxivReply = z.object({
  feed: z.object({
    totalResults: z.coerce.number(),
    entry: list(z.object({ id: text, title: text, summary: text, published: text, journal_ref: text, author: names })),
  }),
});
const openalexReply = z.object({
  meta: part({ count }),
  results: z.array(
    z.object({
      id: text,
      doi: text,
      display_name: text,
      publication_year: text,
      authorships: list(z.object({ author: part({ display_name: text }) })),
      primary_location: part({ source: part({ display_name: text }) }),
      open_access: part({ oa_url: text }),
      abstract_inverted_index: maybe(z.record(z.string(), z.array(z.number()))),
    }),
  ),
});
const crossrefReply = z.object({
  message: z.object({
    'total-results': count,
    items: z.array(
      z.object({
        DOI: text,
        title: list(text),
        author: list(z.object({ given: text, family: text, name: text })),
        issued: part({ 'date-parts': list(list(text)) }),
        'container-title': list(text),
        abstract: text,
      }),
    ),
  }),
});
const semanticscholarReply = z.object({
  total: z.coerce.number(),
  data: list(
    z.object({
      title: text,
      authors: names,
      year: text,
      venue: text,
      url: text,
      abstract: text,
      externalIds: part({ DOI: text, ArXiv: text }),
      openAccessPdf: part({ url: text }),
    }),
  ),
});
const zbmathReply = z.object({
  status: part({ nr_total_results: count }),
  result: z
    .array(
      z.object({
        title: part({ title: text }),
        contributors: part({ authors: names }),
        year: text,
        source: part({ source: text }),
        zbmath_url: text,
        links: list(z.object({ url: text })),
        editorial_contributions: list(z.object({ text })),
      }),
    )
    .nullable(),
});
const oeisReply = z.array(z.object({ number: z.number(), name: text, data: text })).nullable();

/** Words and quoted phrases, without the characters and upper-case words that a service would take as operators. */
function terms(query: string): string[] {
  return (query.match(/"[^"]*"|[^\s"]+/g) ?? []).flatMap((term) => {
    const words = term.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
    return term.startsWith('"') && words.length > 1 ? [`"${words.join(' ')}"`] : words;
  });
}

/** As `terms`, but zbMATH's fields are kept: author, title, year or years, subject class and source. */
function fieldedTerms(query: string): string[] {
  return query.split(/((?<!\S)(?:au|ti|py|cc|so):\s*(?:"[^"]*"|[^\s"]+))/i).flatMap((piece, index) => {
    if (index % 2 === 0) return terms(piece);
    const [field, value] = [piece.slice(0, 3).toLowerCase(), piece.slice(3).trim()];
    return /^\d{4}-\d{4}$/.test(value) ? field + value : terms(value).map((term) => field + term);
  });
}

export function hasTerms(query: string): boolean {
  return terms(query).length > 0;
}

/** zbMATH puts a notice in the place of any field that it may not pass on. */
function isWithheld(value: unknown): boolean {
  return typeof value === 'string' && value.includes('contents unavailable due to conflicting licenses');
}

function uninverted(index: Record<string, number[]> = {}): string {
  return Object.entries(index)
    .flatMap(([word, places]) => places.map((place) => ({ word, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ word }) => word)
    .join(' ');
}

export const SERVICE_TABLE: Record<Service, ServiceRow> = {
  arxiv: {
    path: '/api/query',
    gapMs: 3000,
    busyStatus: 406,
    parameters: ({ query, offset }) => ({
      search_query: terms(query)
        .map((term) => `all:${term}`)
        .join(' AND '),
      start: offset,
      max_results: PAGE_SIZE,
    }),
    results(body) {
      const { feed } = arxivReply.parse(atom.parse(body));
      // An error comes as a feed of one entry.
      if (feed.entry[0]?.id?.includes('/api/errors')) throw new Error(feed.entry[0].summary);
      const hits = feed.entry.map((entry) => ({
        title: entry.title,
        authors: entry.author,
        year: entry.published?.slice(0, 4),
        venue: entry.journal_ref,
        addresses: [entry.id],
        summary: entry.summary,
      }));
      return { total: feed.totalResults, hits };
    },
  },
  openalex: {
    path: '/works',
    gapMs: 1000,
    keyVariable: 'openalex_key_env',
    parameters: ({ query, page, mailto, key }) => ({
      search: terms(query).join(' '),
      page,
      'per-page': PAGE_SIZE,
      select: Object.keys(openalexReply.shape.results.element.shape).join(),
      mailto,
      api_key: key,
    }),
    results(body) {
      const { meta, results } = openalexReply.parse(JSON.parse(body));
      const hits = results.map((work) => ({
        title: work.display_name,
        authors: work.authorships.map(({ author }) => author?.display_name),
        year: work.publication_year,
        venue: work.primary_location?.source?.display_name,
        addresses: [work.doi ?? work.id, work.open_access?.oa_url],
        summary: uninverted(work.abstract_inverted_index),
      }));
      return { total: meta?.count, hits };
    },
  },
  crossref: {
    path: '/works',
    gapMs: 1000,
    parameters: ({ query, offset, mailto }) => ({
      'query.bibliographic': query,
      offset,
      rows: PAGE_SIZE,
      select: Object.keys(crossrefReply.shape.message.shape.items.element.shape).join(),
      mailto,
    }),
    results(body) {
      const { message } = crossrefReply.parse(JSON.parse(body));
      const hits = message.items.map((work) => ({
        title: work.title[0],
        authors: work.author.map(({ given, family, name }) => name ?? [given, family].join(' ')),
        year: work.issued?.['date-parts'][0]?.[0],
        venue: work['container-title'][0],
        addresses: [work.DOI && `doi:${work.DOI}`],
        summary: work.abstract?.replace(/<\/?(jats|mml):[^<>]*>/g, ' '),
      }));
      return { total: message['total-results'], hits };
    },
  },
  semanticscholar: {
    path: '/graph/v1/paper/search',
    gapMs: 1000,
    keyVariable: 'semanticscholar_key_env',
    keyHeader: 'x-api-key',
    parameters: ({ query, offset }) => ({
      // It takes plain words only, and a hyphenated one matches nothing.
      query: terms(query).join(' ').replaceAll('"', ''),
      offset,
      limit: PAGE_SIZE,
      fields: 'title,authors,year,venue,url,abstract,externalIds,openAccessPdf',
    }),
    results(body) {
      const { total, data } = semanticscholarReply.parse(JSON.parse(body));
      const hits = data.map(({ externalIds: ids, openAccessPdf, url, abstract, ...paper }) => ({
        ...paper,
        addresses: [ids?.ArXiv && `arXiv:${ids.ArXiv}`, ids?.DOI && `doi:${ids.DOI}`, openAccessPdf?.url || url],
        summary: abstract,
      }));
      return { total, hits };
    },
  },
  zbmath: {
    path: '/v1/document/_search',
    gapMs: 1000,
    emptyStatus: 404,
    parameters: ({ query, page }) => ({
      search_string: fieldedTerms(query).join(' '),
      page: page - 1,
      results_per_page: PAGE_SIZE,
    }),
    results(body) {
      const { status, result } = zbmathReply.parse(
        JSON.parse(body, (_key, value) => (isWithheld(value) ? null : value)),
      );
      const hits = (result ?? []).map((work) => ({
        title: work.title?.title,
        authors: work.contributors?.authors,
        year: work.year,
        venue: work.source?.source,
        addresses: [work.zbmath_url, ...work.links.map(({ url }) => url)],
        summary: work.editorial_contributions[0]?.text,
      }));
      return { total: status?.nr_total_results, hits };
    },
  },
  oeis: {
    path: '/search',
    gapMs: 1000,
    parameters: ({ query, offset }) => ({ q: query, fmt: 'json', start: offset }),
    results: (body) => ({
      hits: (oeisReply.parse(JSON.parse(body)) ?? []).map(({ number, name, data }) => ({
        title: name,
        addresses: [`https://oeis.org/A${String(number).padStart(6, '0')}`],
        summary: data,
      })),
    }),
  },
};
