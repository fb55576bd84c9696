/** Positions of `ids` in the order that every study keeps: runs of digits by value, so sub-2 comes before sub-10. */
export function orderOfIds(ids: readonly string[]): number[] {
  const keys = ids.map((id) => `${id.replace(/\d+/g, (digits) => digits.padStart(24, "0"))}\0${id}`);
  return keys.map((_, i) => i).sort((a, b) => (keys[a] < keys[b] ? -1 : Number(keys[a] > keys[b])));
}
