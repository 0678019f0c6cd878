import { z } from 'zod';

const baseUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https address' });
const variable = z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable, not the key itself');

/** The `[literature]` table of belay.toml. */
export const literatureSettings = z
  .strictObject({
    enabled: z.boolean().default(true),
    mailto: z.email().optional(),
    arxiv_url: baseUrl.default('https://export.arxiv.org'),
    openalex_url: baseUrl.default('https://api.openalex.org'),
    crossref_url: baseUrl.default('https://api.crossref.org'),
    semanticscholar_url: baseUrl.default('https://api.semanticscholar.org'),
    zbmath_url: baseUrl.default('https://api.zbmath.org'),
    oeis_url: baseUrl.default('https://oeis.org'),
    openalex_key_env: variable.default('OPENALEX_API_KEY'),
    semanticscholar_key_env: variable.default('SEMANTIC_SCHOLAR_API_KEY'),
  })
  .prefault({});

export type LiteratureSettings = z.output<typeof literatureSettings>;
