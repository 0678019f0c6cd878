import { keysOf, referencesIn } from '../references.ts';
import { PLAIN_KEY } from './links.ts';
import { toLatex } from './to-latex.ts';

/** Someone's text in a document, and the proof that it is a part of. */
export interface Piece {
  text: string;
  proofId?: string;
}

const DISPLAY =
  /\\begin\{(equation|align|alignat|flalign|gather|multline|eqnarray)(\*?)\}[\s\S]*?\\end\{\1\2\}|(?<!\\)\\\[[\s\S]*?\\\]/g;

function labelsWrittenIn(text: string): string[] {
  return keysOf(referencesIn(text), 'label').filter((key) => PLAIN_KEY.test(key));
}

/** Only a formula with a number keeps its label. Any other would lead to whatever was numbered last. */
function labelsIn(text: string): string[] {
  return [...toLatex(text).matchAll(DISPLAY)]
    .filter(([formula, , star]) => star === '' || /\\tag\b/.test(formula))
    .flatMap(([formula]) => labelsWrittenIn(formula));
}

/** The keys that occur once. */
function lone(keys: string[]): Set<string> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return new Set(keys.filter((key) => counts.get(key) === 1));
}

/**
 * Gives, for a proof or for the text outside proofs, the labels that it may refer to. A proof sees its own and those
 * outside, never another proof's; where two use one key, each gets a label of its own.
 */
export function labelsOf(pieces: Piece[], ids: string[]): (proofId?: string) => Map<string, string> {
  const labelled = pieces.filter(({ text }) => text.includes('\\label'));
  const keysBy = new Map<string | undefined, string[]>();
  for (const { text, proofId } of labelled) keysBy.set(proofId, [...(keysBy.get(proofId) ?? []), ...labelsIn(text)]);
  const unshared = lone([...ids, ...labelled.flatMap(({ text }) => labelsWrittenIn(text))]);
  const outside = new Map(Array.from(lone([...ids, ...(keysBy.get(undefined) ?? [])]), (key) => [key, key]));
  let last: { proofId: string; labels: Map<string, string> } | undefined;
  return (proofId) => {
    const own = keysBy.get(proofId);
    if (!proofId || !own) return outside;
    // The pieces of a proof come one after another.
    if (last?.proofId !== proofId) {
      last = { proofId, labels: new Map(outside) };
      for (const key of own) last.labels.delete(key);
      for (const key of lone(own)) last.labels.set(key, unshared.has(key) ? key : `${proofId}:${key}`);
    }
    return last.labels;
  };
}
