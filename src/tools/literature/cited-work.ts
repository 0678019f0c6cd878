import { isSamePart, wordsOf } from '../../campaign/sources/citations.ts';
import type { Hit } from './services.ts';

const QUERY_WORDS = 12;

/** A citation has no fixed form, but its title is nearly always its longest stretch with no stop or comma. */
export function titleQuery(citation: string): string {
  const stretches = citation.split(/[.,;“”"()[\]]/).map((stretch) => [...wordsOf(stretch)]);
  const [longest = []] = stretches.sort((a, b) => b.length - a.length);
  return longest.slice(0, QUERY_WORDS).join(' ');
}

/** The address of a hit whose whole title, and one of whose authors, the citation names. */
export function addressOf(citation: string, hits: Hit[]): string | undefined {
  const words = wordsOf(citation);
  const isCited = ({ title = '', authors = [] }: Hit): boolean =>
    [...wordsOf(title)].every((word) => words.has(word)) &&
    wordsOf(title).size > 1 &&
    isSamePart(title, citation) &&
    authors.some((name) => words.has([...wordsOf(name ?? '')].at(-1) ?? ''));
  return hits.find(isCited)?.addresses.find(Boolean) ?? undefined;
}
