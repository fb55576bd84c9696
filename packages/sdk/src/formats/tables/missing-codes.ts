const repeated = (digit: string): number[] => [3, 4, 5, 6, 7, 8].map((length) => Number(digit.repeat(length)));
const longCodes = [
  ...["6", "7", "8", "9"].flatMap(repeated),
  ...repeated("9").flatMap((nines) => [nines - 2, nines - 1, Number(`${nines}.9`), Number(`${nines}.99`)]),
];
const strongCodes = new Set([...longCodes, ...longCodes.map((code) => -code), 99, -99, -98, -97, -88, -77, -66]);
/** Common as codes, but commoner still as data. */
const weakCodes = new Set([-9, -1, 9]);

/** Among groups, 999 can be a site's number, but not beside words, and no group is numbered -999. */
export const isCodeAmongGroups = (value: number, besideWords: boolean): boolean =>
  strongCodes.has(value) && (value < 0 || besideWords);

function standsApart(code: number, count: number, rest: Float64Array): boolean {
  if (!rest.length) return Math.abs(code) >= 99;
  const [low, high] = [rest[0], rest[rest.length - 1]];
  const gap = Math.max(low - code, code - high);
  const distinct = rest.reduce((sum, value, i) => sum + Number(value !== rest[i - 1]), 0);
  if (code === 9) return distinct > 1 && low >= 0 && high <= 2 && rest.every(Number.isInteger);
  if (code === -1) return distinct > 4 && low >= 5;
  if (code === -9) return distinct > 1 && (low > 0 || gap > high - low);
  if (code < 0 && low >= 0) return true;
  if (Math.abs(code) <= 99) return gap > high - low;
  // Among measurements that hardly ever tie, a code gives itself away by recurring.
  const recurs = count >= (gap > 0 ? 2 : 4) && distinct > 0.9 * rest.length;
  return gap > (high - low) / 2 || recurs;
}

/** The values, such as -999, that are customary codes for "missing" and do not fit in with the others. */
export function likelyCodes(values: Float64Array): number[] {
  const counts = new Map<number, number>();
  for (const value of values) {
    const isRound = Number.isInteger(value) || Math.abs(value) > 999;
    if (isRound && (strongCodes.has(value) || weakCodes.has(value))) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  if (!counts.size) return [];
  const ordinary = values.filter((value) => !Number.isNaN(value) && !strongCodes.has(value)).sort();
  const without = (code: number) => (weakCodes.has(code) ? ordinary.filter((value) => value !== code) : ordinary);
  return [...counts]
    .filter(([code, count]) => standsApart(code, count, without(code)))
    .map(([code]) => code)
    .sort((a, b) => a - b);
}
