/** The steps of one reply share their time. */
let last = { time: '', ms: Number.NaN };

/** Milliseconds since 1970. `Date.parse` drops digits past the third, which can decide which of two events came first. */
export function instant(time: string): number {
  if (time === last.time) return last.ms;
  const finer = time.length > 24 ? /\.\d{3}(\d+)/.exec(time) : null;
  last = { time, ms: Date.parse(time) + (finer ? Number(`0.${finer[1]}`) : 0) };
  return last.ms;
}

/** Python and SQL put a space for the T, and `%z` gives a zone with no colon. Neither is ambiguous. */
export function standardTime(time: string): string {
  return time.replace(/^(\d{4}-\d\d-\d\d) /, '$1T').replace(/([+-]\d\d)(\d\d)$/, '$1:$2');
}
