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
