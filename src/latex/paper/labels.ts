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
  const references = text.includes('\\label') ? referencesIn(text) : [];
  return keysOf(references, 'label').filter((key) => PLAIN_KEY.test(key));
}

/** Only a formula with a number keeps its label. Any other would lead to whatever was numbered last. */
function labelsIn(text: string): string[] {
  if (!text.includes('\\label')) return [];
  return [...toLatex(text).matchAll(DISPLAY)]
    .filter(([formula, , star]) => star === '' || /\\tag\b/.test(formula))
    .flatMap(([formula]) => labelsWrittenIn(formula));
}

const isOnly = (key: string, keys: string[]): boolean => keys.indexOf(key) === keys.lastIndexOf(key);

/**
 * Gives, for a proof or for the text outside proofs, the labels that it may refer to. A proof sees its own and those
 * outside, never another proof's; where two use one key, each gets a label of its own.
 */
export function labelsOf(pieces: Piece[], ids: string[]): (proofId?: string) => Map<string, string> {
  const found = pieces.flatMap(({ text, proofId }) => labelsIn(text).map((key) => ({ key, proofId })));
  const all = [...ids, ...pieces.flatMap(({ text }) => labelsWrittenIn(text))];
  const keysIn = (proofId?: string): string[] => found.flatMap((one) => (one.proofId === proofId ? one.key : []));
  const outside = [...ids, ...keysIn()];
  return (proofId) => {
    const own = proofId ? keysIn(proofId) : [];
    const shared = outside.filter((key) => isOnly(key, outside) && !own.includes(key));
    return new Map([
      ...shared.map((key) => [key, key] as const),
      ...own
        .filter((key) => isOnly(key, own))
        .map((key) => [key, isOnly(key, all) ? key : `${proofId}:${key}`] as const),
    ]);
  };
}
