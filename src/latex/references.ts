import type { Span } from '../text/traced.ts';
import { skipVerbatim } from './comments.ts';
import { TexReader } from './reader.ts';

export interface Reference {
  kind: 'ref' | 'cite' | 'label' | 'bibitem';
  keys: string[];
  /** As in `\cite[Theorem 2]{key}`. */
  note?: string;
}

const KINDS: [Reference['kind'], RegExp][] = [
  ['ref', /^(eq|[aA]uto|name|page|[cCvV]|labelc)?ref(range)?$/],
  ['cite', /^([cC]ite(al)?[pt]?|([pP]aren|[tT]ext|[aA]uto|foot|full)cite|cite(author|year))$/],
  ['label', /^label$/],
  ['bibitem', /^bibitem$/],
];

/** Reads the reference that the command just passed begins. Otherwise the reader stays. */
export function readReference(command: string, reader: TexReader): Reference | undefined {
  const start = reader.at;
  const kind = command === 'hyperref' ? 'ref' : KINDS.find(([, pattern]) => pattern.test(command))?.[0];
  if (!kind) return undefined;
  reader.star();
  const note = [reader.option(), reader.option()].filter(Boolean).join(', ');
  const written = command === 'hyperref' ? note : reader.group();
  const last = command.endsWith('range') ? reader.group() : undefined;
  // Only cleveref and citations take lists; another label may hold a comma.
  const isList = kind === 'cite' || /[cC]ref$/.test(command);
  const keys = [...((isList ? written?.split(',') : [written]) ?? []), last].flatMap((key) => key?.trim() || []);
  if (keys.length > 0 && !/[#\\]/.test(keys.join(''))) return { kind, keys, note: kind === 'cite' ? note : undefined };
  reader.at = start;
  return undefined;
}

export function referencesIn(text: string): (Reference & Span)[] {
  const reader = new TexReader(text);
  const found: (Reference & Span)[] = [];
  for (const { name, start } of reader.commands()) {
    const reference = skipVerbatim(name, reader) ? undefined : readReference(name, reader);
    if (reference) found.push({ ...reference, start, end: reader.at });
  }
  return found;
}

export function keysOf(references: Reference[], kind: Reference['kind']): string[] {
  return references.flatMap((one) => (one.kind === kind ? one.keys : []));
}

/** A reference for a reader who has no numbers to go by: the label itself stands at both of its ends. */
export function referenceText(command: string, { keys, note }: Reference): string {
  const inside = [keys.join(command.endsWith('range') ? ' to ' : ', '), note].filter(Boolean).join(', ');
  return command === 'eqref' ? `(${inside})` : `[${inside}]`;
}
