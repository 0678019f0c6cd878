import { Splice, type Traced } from '../text/traced.ts';
import { TexReader } from './reader.ts';

const VERBATIM = /\{(?:[vV]erbatim\*?|lstlisting|minted|alltt|filecontents\*?)\}/y;

/** Moves past text that TeX takes literally, if the command just read begins some. */
export function skipVerbatim(command: string, reader: TexReader): boolean {
  if (command === 'verb' || command === 'lstinline') return !!reader.take(/\*?([^\sA-Za-z{[]).{0,500}?\1/y);
  if (command === 'url' || command === 'href') return !!reader.take(/\{[^{}\s]{0,2000}\}/y);
  const name = command === 'begin' ? reader.take(VERBATIM) : undefined;
  if (!name) return false;
  const end = reader.text.indexOf(`\\end${name}`, reader.at);
  reader.at = end < 0 ? reader.text.length : end + `\\end${name}`.length;
  return true;
}

/** In a fragment that TeX may never have seen, `%` is a comment only where it cannot be a percentage or a remainder. */
function isSurelyComment(before: string, after: string): boolean {
  if (/^\s*of\b/.test(after) || /\d\$? ?$/.test(before)) return false;
  return (
    after.trim() === '' || /(^|\n)[ \t]*$|([.?!:;,}\]$]|\\\\)[ \t]+$|\\(begin|end|input|label)\{[^{}]*\}$/.test(before)
  );
}

export function stripComments(source: Traced, isFragment: boolean): Traced {
  const { text } = source;
  const reader = new TexReader(text);
  const special = /\\([A-Za-z]+|[\s\S])|%/g;
  const kept = new Splice();
  let copied = 0;
  for (let found = reader.find(special); found; found = reader.find(special)) {
    if (found[1] !== undefined) {
      skipVerbatim(found[1], reader);
      continue;
    }
    const before = text.slice(Math.max(0, found.index - 80), found.index);
    const after = text.slice(reader.at, reader.at + 80).split('\n', 1)[0] ?? '';
    if (isFragment && !isSurelyComment(before, after)) continue;
    kept.add(source, copied, found.index);
    reader.take(/[^\n]*/y);
    // A comment takes its line end with it, but neither a blank line that follows nor the end of a command's name.
    const ownsLine = found.index === 0 || before.endsWith('\n');
    if (ownsLine) reader.take(/\n/y);
    else if (/\n[ \t]*$/.test(before)) reader.take(/\n[ \t]*/y);
    else if (!/\\[A-Za-z]+$|\s$/.test(before)) reader.take(/\n[ \t]*(?=\S)/y);
    copied = reader.at;
  }
  return kept.add(source, copied).done();
}
