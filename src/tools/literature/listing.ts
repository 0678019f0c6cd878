import { type Hit, PAGE_SIZE, type Results } from './services.ts';

const PART_LENGTH = 20_000;
const AUTHORS_SHOWN = 6;

/** Without control characters or direction overrides, which a terminal would obey. */
export function withoutControls(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]|[\p{Cs}\u202a-\u202e\u2066-\u2069]/gu, '');
}

export function printableLine(text: string | undefined, limit: number): string {
  const line = (text ?? '').replace(/\s+/g, ' ').trim();
  return withoutControls(line.length > limit ? `${line.slice(0, limit)}…` : line);
}

/** Parts end at a line or a word where they can, so that a formula or a number is seldom cut in two. */
export function inParts(text: string): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length; ) {
    let part = text.slice(start, start + PART_LENGTH);
    if (start + PART_LENGTH < text.length) {
      const cut = ['\n', ' '].map((gap) => part.lastIndexOf(gap) + 1).find((at) => at > 0.9 * PART_LENGTH);
      part = part.slice(0, cut).replace(/\p{Cs}$/u, '');
    }
    parts.push(part);
    start += part.length;
  }
  return parts;
}

function entry(hit: Hit, number: number): string {
  const names = (hit.authors ?? []).map((name) => printableLine(name, 50)).filter(Boolean);
  const authors = names.slice(0, AUTHORS_SHOWN).join('; ') + (names.length > AUTHORS_SHOWN ? ' et al.' : '');
  const addresses = [...new Set(hit.addresses.filter(Boolean))].slice(0, 3);
  const lines = [
    `${number}. ${printableLine(hit.title, 300) || '(no title)'}`,
    [authors, printableLine(hit.year, 10), printableLine(hit.venue, 150)].filter(Boolean).join(' | '),
    printableLine(addresses.join(' '), 600),
    printableLine(hit.summary, 600),
  ];
  return lines.filter(Boolean).join('\n   ');
}

export function listing(service: string, page: number, { total, hits }: Results): string {
  const offset = (page - 1) * PAGE_SIZE;
  if (hits.length === 0) return `${service}: no ${page > 1 ? 'further ' : ''}results.`;
  const shown = hits.slice(0, PAGE_SIZE);
  const last = offset + shown.length;
  const more = total === undefined ? shown.length === PAGE_SIZE : last < total;
  return [
    `${service}: results ${offset + 1} to ${last}${total === undefined ? '' : ` of ${total}`}. These are listings; none has been read.`,
    ...shown.map((hit, index) => entry(hit, offset + index + 1)),
    more ? `Page ${page + 1} may hold more.` : 'There are no more.',
  ].join('\n\n');
}
