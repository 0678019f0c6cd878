import { oneLine, paragraphs, titled } from '../../text/format.ts';
import type { Span } from '../../text/traced.ts';
import { END_MARKER, inert } from '../certification/bundle.ts';
import type { Item, NewPortion, Paper } from './model.ts';

/* All that a review's referee sees. The audit makes it again from the log, so this layout is a stored format. */

const LANDMARK = 80;

export function textAt({ body }: Pick<Paper, 'body'>, { start, end }: Span): string {
  return body.text.slice(start, end).trim();
}

/** The same for every portion, and through any edit of a proof, so that it is cached. */
export function paperText(paper: Paper): string {
  const proofs = paper.items.flatMap((item) => item.proofs).sort((a, b) => a.start - b.start);
  let [text, copied] = ['', 0];
  for (const { start, end } of proofs) {
    if (start >= copied) text += `${paper.body.text.slice(copied, start)}[A proof is left out here.]\n`;
    copied = Math.max(copied, end);
  }
  const body = (text + paper.body.text.slice(copied)).replace(/\n\s*\n/g, '\n\n').trim();
  const works = body.includes('\\bibitem') ? [] : paper.citations.filter(({ entry }) => entry);
  return inert(
    paragraphs(
      '# THE PAPER',
      paper.title && `Title: ${paper.title}`,
      paper.macros,
      body,
      titled('# WORKS THAT IT CITES\n', works.map(({ key, entry }) => `[${key}] ${entry}`).join('\n')),
    ),
  );
}

/** The items of a portion that are shown. The request numbers them from 1. */
export function itemsOf(paper: Paper, { keys }: Pick<NewPortion, 'keys'>): Item[] {
  const wanted = new Set(keys);
  return paper.items.filter(({ key, within }) => wanted.has(key) && !within);
}

export const itemId = (index: number): string => `U${index + 1}`;

function itemText(paper: Paper, item: Item, index: number): string {
  const text = textAt(paper, item);
  if (item.form === 'definition') return `## DEFINITION (id ${itemId(index)})\n${text}`;
  if (item.form === 'text') {
    const landmarks = `In the paper, from: ${oneLine(text.slice(0, LANDMARK))}\nto: ${oneLine(text.slice(-LANDMARK))}`;
    return `## RUNNING TEXT (id ${itemId(index)})\n${text.length > 3 * LANDMARK ? landmarks : text}`;
  }
  const apart = item.proofs.filter(({ start }) => start < item.start || start >= item.end);
  return paragraphs(
    `## STATEMENT\n(id ${itemId(index)})\n${text}`,
    ...apart.map((proof) => `### ITS PROOF\n${textAt(paper, proof)}`),
    item.proofs.length === 0 && 'No proof of it is marked in the paper.',
  );
}

export function portionText(paper: Paper, portion: Pick<NewPortion, 'keys'>): string {
  const items = itemsOf(paper, portion);
  const shown = new Set(items.flatMap(({ proofs }) => proofs.map(({ start }) => start)));
  const consulted = new Map(items.flatMap(({ consults }) => consults.map((span) => [span.start, span] as const)));
  const others = [...consulted.values()].filter(({ start }) => !shown.has(start));
  const text = paragraphs(
    titled(
      '# OTHER PROOFS AND PASSAGES THAT YOUR PART REFERS TO (not under review here)\n',
      paragraphs(...others.map((span) => textAt(paper, span))),
    ),
    '# YOUR PART',
    ...items.map((item, index) => itemText(paper, item, index)),
  );
  return `${inert(text)}\n${END_MARKER}`;
}
