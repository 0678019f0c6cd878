import { parse } from 'node:path';
import { BadInput, messageOf } from '../errors.ts';
import { referencesIn } from '../latex/references.ts';
import { oneLine } from '../text/format.ts';
import type { Manuscript } from './manuscript.ts';

export interface Citation {
  key: string;
  /** Empty when no bibliography has the key. */
  entry: string;
}

const FIELDS = `author editor title booktitle journal journaltitle series volume number pages edition publisher school
  institution howpublished year date note doi eprint url`.split(/\s+/);
const NAMED_FIELDS = /^(editor|volume|number|pages|edition|doi|eprint)$/;
/** Pandoc's `@key`, and MyST's roles. */
const MARKDOWN_CITATION = /(?<=^|[\s[;(-])@(\w(?:[\w:./-]*\w)?)|\{cite(?::\w+)?\}`([^`\n]+)`/g;

/** The keys in Markdown's own forms of citation. An `@` is also how Quarto refers to a label, or merely an `@`. */
export function markdownKeys(text: string): string[] {
  return [...text.matchAll(MARKDOWN_CITATION)].flatMap(([, one, list = '']) => one ?? list.split(/[,;] */));
}

function bibitems(text: string): Citation[] {
  const items = referencesIn(text).filter(({ kind }) => kind === 'bibitem');
  return items.map(({ keys: [key = ''], end }, index) => {
    const [entry = ''] = text.slice(end, items[index + 1]?.start).split('\\end{thebibliography}');
    return { key, entry: oneLine(entry.replaceAll('\\newblock', ' ')) };
  });
}

/** Only the wanted entries are parsed, so that neither the size of a shared file nor a slip elsewhere in it matters. */
async function bibEntries(text: string, file: string, keys: Set<string>): Promise<Citation[]> {
  const { entries } = (await import('bibtex-parse')).default;
  const items = text.split(/^(?=[ \t]*@\w+\s*[{(])/m);
  const strings = items.filter((item) => /^\s*@string/i.test(item)).join('');
  const wanted = items.filter((item) => keys.has(/^\s*@\w+\s*[{(]\s*([^\s,]+)/.exec(item)?.[1]?.toLowerCase() ?? ''));
  try {
    return entries(strings + wanted.join('')).map((fields) => ({
      key: String(fields.key),
      entry: FIELDS.flatMap((name) => {
        const value = oneLine(String(fields[name.toUpperCase()] ?? ''));
        return value ? [NAMED_FIELDS.test(name) ? `${name} ${value}` : value] : [];
      }).join(', '),
    }));
  } catch (error) {
    throw new BadInput(`Cannot read a cited entry of ${file}; mend it. ${oneLine(messageOf(error), 200)}`);
  }
}

/** The entry for each key, from the first manuscript that has one: in its text, its `.bib` files or its `.bbl` file. */
export async function citationsOf(keys: string[], manuscripts: Manuscript[]): Promise<Citation[]> {
  // BibTeX ignores the case of a key.
  const missing = new Set(keys.map((key) => key.toLowerCase()));
  const found = new Map<string, string>();
  const take = (citations: Citation[]): void => {
    for (const { key, entry } of citations) if (missing.delete(key.toLowerCase())) found.set(key.toLowerCase(), entry);
  };
  for (const { body, bibliographies, files, path } of manuscripts) {
    if (missing.size > 0) take(bibitems(body.text));
    for (const name of [...bibliographies, `${parse(path).name}.bbl`]) {
      const file = missing.size > 0 && files.locate(name, ['.bib', '']);
      if (!file) continue;
      const { text } = files.visit(file, (source) => source);
      take(name.endsWith('.bbl') ? bibitems(text) : await bibEntries(text, name, missing));
    }
  }
  return [...new Set(keys)].map((key) => ({ key, entry: found.get(key.toLowerCase()) ?? '' }));
}
