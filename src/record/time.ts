/** Milliseconds since 1970. `Date.parse` drops digits past the third, which can decide which of two events came first. */
export function instant(time: string): number {
  const finer = time.length > 24 ? /\.\d{3}(\d+)/.exec(time) : null;
  return Date.parse(time) + (finer ? Number(`0.${finer[1]}`) : 0);
}
