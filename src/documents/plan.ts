import { resolve } from 'node:path';
import type { Item, Paper } from '../campaign/review/model.ts';
import { overlaps } from '../campaign/review/place.ts';
import { BadInput } from '../errors.ts';
import { asPreamble } from '../latex/preamble.ts';
import { keysOf, referencesIn } from '../latex/references.ts';
import { oneLine, withoutSpace } from '../text/format.ts';
import { shortHash } from '../text/hash.ts';
import { contains, placeAt, type Span } from '../text/traced.ts';
import { citationsOf, markdownKeys } from './bibliography.ts';
import { deferralsIn } from './deferred.ts';
import { linkItems } from './links.ts';
import { isStatement, lineage, type Manuscript, nested, type Part } from './manuscript.ts';
import { keyItems } from './meaning.ts';
import { pairingOf } from './pairing.ts';
import { type ReadOptions, readManuscript, refusePdf } from './read.ts';

const spanOf = ({ start, end }: Span): Span => ({ start, end });

/** What follows a heading ends with the block that it is in, and a plain "Proof" at the next statement. */
function withClosedHeadings(parts: Part[]): Part[] {
  const blocks: Part[] = [];
  const proofs: Part[] = [];
  const close = (part: Part, end: number): void => {
    part.end = Math.min(part.end, end);
    part.content.end = Math.min(part.content.end, end);
  };
  for (const part of parts) {
    while ((blocks.at(-1)?.end ?? Infinity) <= part.start) blocks.pop();
    if (isStatement(part) && !/^claim/i.test(part.name)) for (const proof of proofs.splice(0)) close(proof, part.start);
    if (part.form === 'block') blocks.push(part);
    else close(part, blocks.at(-1)?.content.end ?? Infinity);
    if (part.form === 'heading' && part.kind === 'proof' && !/\bof\b/i.test(part.name)) proofs.push(part);
  }
  return nested(parts);
}

/** The parts that are items. A heading such as "Main theorem" or "Preliminaries" is none if it holds marked parts outside a proof. */
function itemParts({ parts }: Manuscript): Part[] {
  const wanted = parts.filter((part) => isStatement(part) || (part.kind === 'setting' && part.form !== 'heading'));
  const outside = wanted
    .map((part) => lineage(part.parent))
    .filter((above) => above.every(({ kind }) => kind !== 'proof'));
  const holders = new Set(outside.flat());
  return wanted.filter((part) => part.form !== 'heading' || !holders.has(part));
}

function gapsBetween(spans: Span[], text: string): Span[] {
  const gaps: Span[] = [];
  let start = 0;
  for (const span of [...spans.toSorted((a, b) => a.start - b.start), { start: text.length, end: text.length }]) {
    const between = text.slice(start, span.start);
    if (between.trim()) gaps.push({ start: start + between.search(/\S/), end: span.start });
    start = Math.max(start, span.end);
  }
  return gaps;
}

function itemsIn(manuscript: Manuscript): Item[] {
  const { body, format } = manuscript;
  const written = itemParts(manuscript);
  const { proofs, restatements } = pairingOf(manuscript, written.filter(isStatement));
  const parts = written.filter((part) => !restatements.has(part));
  const taken = new Map<string, number>();
  const unique = (label: string): string => {
    const count = (taken.get(label) ?? 0) + 1;
    taken.set(label, count);
    return count > 1 ? `${label}#${count}` : label;
  };
  const blank = (span: Span, own?: string): Omit<Item, 'form' | 'kind' | 'name'> => {
    const place = placeAt(body, span.start);
    const label = unique(own ?? `${place?.file}:${place?.line}`);
    const identity = own ?? shortHash(withoutSpace(body.text.slice(span.start, span.end)));
    return {
      ...spanOf(span),
      label,
      identity,
      content: spanOf(span),
      proofs: [],
      consults: [],
      uses: [],
      cites: [],
      key: '',
    };
  };
  const items = new Map(
    parts.map((part): [Part, Item] => {
      const [called = ''] = part.name.split(' (');
      const isNumbered = format === 'markdown' && /\d| [A-Z]$/.test(called);
      const kind = called.replace(/[\s~]+([A-Z]?\d.*|[A-Z])$|[.:].*/s, '').toLowerCase();
      const item = blank(part, part.label ?? (isNumbered ? oneLine(called) : undefined));
      const form = isStatement(part) ? 'statement' : 'definition';
      return [
        part,
        {
          ...item,
          form,
          kind,
          content: spanOf(part.content),
          name: oneLine(part.name, 200),
          proofs: (proofs.get(part) ?? []).map(spanOf),
        },
      ];
    }),
  );
  const owners = new Map([...proofs].flatMap(([part, own]) => own.map((proof) => [proof, part] as const)));
  for (const [part, item] of items) {
    const outer = lineage(part.parent).findLast((above) => owners.has(above) || items.has(above));
    const host = outer && items.get(owners.get(outer) ?? outer);
    if (!host || host === item) continue;
    // A claim whose proof is put off until after the proof that it stands in is read by itself.
    if (item.proofs.every((proof) => contains(outer, proof))) item.within = host.label;
    else item.consults.push(spanOf(outer));
  }
  for (const [copy, original] of restatements) items.get(original)?.consults.push(spanOf(copy));
  const marked = [...items.values()];
  const gaps = gapsBetween([...marked, ...marked.flatMap((item) => item.proofs)], body.text);
  const texts = gaps.map(
    (gap): Item => ({ ...blank(gap), identity: 'text', form: 'text', kind: 'text', name: 'Running text' }),
  );
  const deferredBy = deferralsIn(manuscript, marked);
  for (const [part, item] of items) {
    const copies = [...restatements].flatMap(([copy, original]) => (original === part ? [copy] : []));
    const passages = [...copies, ...deferredBy(item)].filter((span) => gaps.some((gap) => overlaps(gap, span)));
    if (passages.length > 0) item.passages = passages.map(spanOf);
  }
  return [...marked, ...texts].sort((a, b) => a.start - b.start || b.end - a.end);
}

/** All that code can tell of a paper: its statements with their proofs, what uses what, and what it cites. */
export async function planPaper(path: string, options: ReadOptions = {}): Promise<Paper> {
  refusePdf(path);
  const read = await readManuscript(path, { ...options, skipsShared: true });
  const manuscript = { ...read, parts: withClosedHeadings(read.parts) };
  const { body, title, format } = manuscript;
  const items = itemsIn(manuscript);
  if (!items.some(({ form }) => form === 'statement')) {
    const marks = format === 'latex' ? 'environment such as \\begin{theorem}' : 'mark such as "**Theorem 1.**"';
    throw new BadInput(
      `${path} has no statement to referee: Belay found no ${marks} in it. Give the paper's main file.`,
    );
  }
  const cited = keysOf(referencesIn(body.text), 'cite');
  const isCited = new Set(cited);
  const perhaps = format === 'markdown' ? markdownKeys(body.text) : [];
  const citations = (await citationsOf([...cited, ...perhaps], [manuscript])).filter(
    ({ key, entry }) => entry || isCited.has(key),
  );
  const mentioned = citations.map((citation) => ({ ...citation, mentions: [] }));
  const { dangling, cycles } = linkItems(manuscript, items, mentioned);
  const preamble = manuscript.preamble(body.text, 0);
  keyItems(body.text, items, preamble.macros);
  const macros = [asPreamble(preamble.macros), ...preamble.environments].join('\n').trim();
  return {
    path: resolve(path),
    files: [resolve(path), ...manuscript.files.visited],
    title,
    macros,
    body,
    items,
    citations: mentioned,
    unread: [...manuscript.files.skipped],
    dangling,
    cycles,
  };
}
