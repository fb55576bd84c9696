/** Narrows a range to `width`, around the place where `isBelow` turns from true to false. */
export function bisect(isBelow: (value: number) => boolean, low: number, high: number, width: number) {
  while (high - low > width) {
    const middle = (low + high) / 2;
    if (isBelow(middle)) low = middle;
    else high = middle;
  }
  return { low, middle: (low + high) / 2 };
}
