/** Equal bins from the smallest of the ascending values to the largest. */
export function histogramOf(sorted: Float64Array, bins = 40): { edges: number[]; counts: number[] } {
  const low = sorted[0];
  const width = Math.max(sorted[sorted.length - 1] - low, 1e-3) / bins;
  const counts = new Array<number>(bins).fill(0);
  for (const value of sorted) counts[Math.min(bins - 1, Math.floor((value - low) / width))]++;
  return { edges: Array.from({ length: bins + 1 }, (_, bin) => low + bin * width), counts };
}
