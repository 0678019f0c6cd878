import { referencesIn, referenceText } from '../references.ts';

/** What a text may point to in the document that it is set in. */
export interface Links {
  /** By the key that the text uses, the label in the document. */
  labels: Map<string, string>;
  works: Set<string>;
}

/** What LaTeX and BibTeX both take as a key. */
export const PLAIN_KEY = /^[\w:.+/-]+$/;

/** Code, or an id in running text, such as I01 or S02, with any word that says what it is. */
const CODE_OR_ID =
  /```[\s\S]*?```|`[^`\n]+`|(\b(?:[Tt]heorem|[Ll]emma|[Pp]roposition|[Cc]orollary)[ ~])?(?<![\w\\{`_^/:.-])([INS]\d{2,})(?![\w}`])/g;

/** The text, with a plain `\ref` or `\cite` for all that leads somewhere. The rest is given by name, not left to become "??". */
export function withLinks(text: string, { labels, works }: Links): string {
  if (!/ref|[cC]ite|label|[INS]\d\d/.test(text)) return text;
  const references = referencesIn(text).filter(({ kind }) => kind !== 'bibitem');
  // A bare number would be taken for a step's.
  const withIds = (words: string): string =>
    words.replace(CODE_OR_ID, (whole, noun = '', id = '') =>
      works.has(id) ? `${noun}\\cite{${id}}` : labels.has(id) ? `Theorem~\\ref{${labels.get(id)}}` : whole,
    );
  const pieces = references.flatMap(({ start, end, ...found }, index) => {
    const { kind, keys, note } = found;
    const before = withIds(text.slice(references[index - 1]?.end ?? 0, start));
    const command = /\w+/.exec(text.slice(start, end))?.[0] ?? '';
    const label = keys.length === 1 ? labels.get(keys[0] ?? '') : undefined;
    if (kind === 'label') return [before, label ? `\\label{${label}}` : text.slice(start, end)];
    if (kind === 'ref' && label) return [before, `\\${command === 'eqref' ? command : 'ref'}{${label}}`];
    if (kind === 'cite' && keys.every((key) => works.has(key)))
      return [before, `\\cite${note ? `[${withLinks(note, { labels, works })}]` : ''}{${keys.join()}}`];
    const named = referenceText(command, { ...found, keys: keys.map((key) => key.replace(/[_&%$]/g, '\\$&')) });
    return [before, `\\text{${named}}`];
  });
  return pieces.join('') + withIds(text.slice(references.at(-1)?.end ?? 0));
}
