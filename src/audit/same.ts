/** Whether two values would be stored as the same JSON, in whatever order of keys. It copies nothing, as they may be large. */
export function isSameJson(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other)
    return JSON.stringify(one) === JSON.stringify(other);
  if (Array.isArray(one) || Array.isArray(other)) {
    const isAsLong = Array.isArray(one) && Array.isArray(other) && one.length === other.length;
    return isAsLong && one.every((item, index) => isSameJson(item ?? null, other[index] ?? null));
  }
  const [left, right] = [one, other] as [Record<string, unknown>, Record<string, unknown>];
  let unmatched = 0;
  for (const key in left) {
    if (left[key] === undefined) continue;
    if (!Object.hasOwn(right, key) || !isSameJson(left[key], right[key])) return false;
    unmatched--;
  }
  for (const key in right) if (right[key] !== undefined) unmatched++;
  return unmatched === 0;
}
