import type { Job, Material } from '../model/job.ts';

/** What a turn's reply is held to. It is stored with the job, so that changing a setting never changes a question already put. */
interface Terms {
  /** R: the solvers that it may brief. None when only the verdict is left. */
  solvers?: string[];
  /** R: it fixes the problem and briefs every solver. The Tactician: it writes `main`. */
  opens?: boolean;
  /** R: it must leave itself notes of at most this many characters. */
  notes?: number;
  /** A solver in a pair: the only steps that it may build on. */
  upheld?: string[];
  /** A checker: the steps that it must rule on. */
  examine?: string[];
}

export interface Assignment extends Material {
  terms: Terms;
}

export function termsOf(job: Job): Terms {
  return (job.given.task as Assignment | undefined)?.terms ?? {};
}
