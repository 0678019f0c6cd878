import { BadInput } from '../errors.ts';
import { plain } from '../text/terminal.ts';
import { MAX_CANDIDATES } from './limits.ts';

export interface Candidate {
  /** One line by which a person picks it. */
  label: string;
  /** Verbatim. */
  statement: string;
  /** The macros, definitions, setting and referenced equations that go with the statement. */
  context: string;
  /** Only the macro definitions, fit for a preamble. */
  macros: string;
}

export interface Problem {
  title: string;
  candidates: Candidate[];
  /** The person must pick or confirm a candidate, even when there is only one. */
  needsChoice: boolean;
  /** Files outside the project that were read with the person's consent. */
  outsideFiles: string[];
}

export interface InputOptions {
  allowOutside?: boolean;
}

export type Found = Pick<Problem, 'candidates' | 'needsChoice'>;
type Surroundings = Pick<Candidate, 'context' | 'macros'>;

const PREVIEW_LENGTH = 80;

/** The context is gathered when first read: doing it for every candidate of a book would take quadratic time. */
export function candidate(name: string, statement: string, gather: () => Surroundings): Candidate {
  let gathered: Surroundings | undefined;
  const surroundings = (): Surroundings => {
    gathered ??= gather();
    return gathered;
  };
  const words = statement.slice(0, 4 * PREVIEW_LENGTH).replace(/\s+/g, ' ');
  const preview = words.length > PREVIEW_LENGTH ? `${words.slice(0, PREVIEW_LENGTH).replace(/ \S*$/, '')} ...` : words;
  return {
    label: plain(name ? `${name.slice(0, PREVIEW_LENGTH)}: ${preview}` : preview),
    statement,
    get context(): string {
      return surroundings().context;
    },
    get macros(): string {
      return surroundings().macros;
    },
  };
}

export function refuseTooMany(count: number): void {
  if (count > MAX_CANDIDATES) {
    throw new BadInput(`There are ${count} candidates, over the limit of ${MAX_CANDIDATES}; give a part of the file.`);
  }
}
