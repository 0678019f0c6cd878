import { referencesIn, referenceText } from '../references.ts';

/** What a text may point to in the document that it is set in. */
export interface Links {
  labels: Set<string>;
  works: Set<string>;
}

/** What LaTeX and BibTeX both take as a key. */
export const PLAIN_KEY = /^[\w:.+/-]+$/;

/** An id in running text, such as I01 or S02. */
const ID = /(?<![\w\\{`_^/:.-])[INS]\d{2,}(?![\w}`])/g;

/** The text, with a plain `\ref` or `\cite` for all that leads somewhere. The rest is given by name, not left to become "??". */
export function withLinks(text: string, { labels, works }: Links): string {
  const references = referencesIn(text).filter(({ kind }) => kind === 'ref' || kind === 'cite');
  const withIds = (words: string): string =>
    words.replace(ID, (id) => (works.has(id) ? `\\cite{${id}}` : labels.has(id) ? `\\ref{${id}}` : id));
  const pieces = references.flatMap(({ start, end, ...found }, index) => {
    const { kind, keys, note } = found;
    const command = /\w+/.exec(text.slice(start, end))?.[0] ?? '';
    const known = kind === 'cite' ? works : labels;
    const leads = keys.every((key) => known.has(key) && PLAIN_KEY.test(key)) && (kind === 'cite' || keys.length === 1);
    const plain = kind === 'cite' ? `cite${note ? `[${note}]` : ''}` : command === 'eqref' ? command : 'ref';
    const named = referenceText(command, { ...found, keys: keys.map((key) => key.replace(/[_&%$]/g, '\\$&')) });
    const before = withIds(text.slice(references[index - 1]?.end ?? 0, start));
    return [before, leads ? `\\${plain}{${keys.join()}}` : `\\text{${named}}`];
  });
  return pieces.join('') + withIds(text.slice(references.at(-1)?.end ?? 0));
}
