const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const lowered = (code: number): number => (code >= 65 && code <= 90 ? code + 32 : code);

function endOfDigits(text: string, start: number): number {
  let end = start;
  while (isDigit(text.charCodeAt(end))) end++;
  return end;
}

/** Orders sub-2 before sub-10, by code units alone, so that no platform or locale changes the order. */
export function compareNaturally(a: string, b: string): number {
  let i = 0;
  let j = 0;
  while (i < a.length && j < b.length) {
    if (isDigit(a.charCodeAt(i)) && isDigit(b.charCodeAt(j))) {
      while (a.charCodeAt(i) === 48) i++;
      while (b.charCodeAt(j) === 48) j++;
      const end = endOfDigits(a, i);
      const longer = end - i - (endOfDigits(b, j) - j);
      if (longer) return longer;
      for (; i < end; i++, j++) if (a[i] !== b[j]) return a.charCodeAt(i) - b.charCodeAt(j);
    } else {
      const difference = lowered(a.charCodeAt(i++)) - lowered(b.charCodeAt(j++));
      if (difference) return difference;
    }
  }
  return a.length - i - (b.length - j) || (a < b ? -1 : Number(a > b));
}
