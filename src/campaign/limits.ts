/** Clean passes that certify a proof. No setting, and no shortage of money, lowers it. */
export const PASSES = 5;
/** Passes that run at once at AMBER, before the rest. */
export const AMBER_FIRST_PASSES = 2;
/** Unusable replies to one job before the person is asked: the first, and two retries. */
export const TRIES_PER_JOB = 3;
/** Continuations of a reply that was cut off while it was still making progress. */
export const CONTINUATIONS = 8;
export const REVISIONS_PER_ATTEMPT = 3;
export const ATTEMPTS_PER_ROUND = 3;
/** Waves in a row without progress before the person is asked. */
export const FRUITLESS_WAVES = 2;
/** Of the cap, what one statement below the conjecture may spend before the person is asked. */
export const RUNG_SHARE = 1 / 3;
/** A missing lemma may have a missing lemma, but that one may not. */
export const GOAL_DEPTH = 2;
export const GOALS_PER_WAVE = 3;
/** Kept lemmas that go to the referees, as results, when work on their statement would stop. */
export const REPORTED_LEMMAS = 2;
/** After this many attempts at a statement and its goals, and whenever that number doubles, they go though work goes on. */
export const ATTEMPTS_BEFORE_REPORTING = 4;
export const OPEN_LEMMAS_PER_SKETCH = 24;
/** Source requests that one reply may make, and that the person is shown at once. */
export const SOURCE_RATION = 3;
export const DEPTH_WITHOUT_ASKING = 3;
/** How long work may wait on a provider or a relay before the person is told. */
export const LONG_WAIT_MS = 10 * 60_000;
