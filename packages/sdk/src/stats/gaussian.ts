export const FWHM_PER_SIGMA = Math.sqrt(8 * Math.LN2);

/** Half of a Gaussian blur, centre first, out to `reach` standard deviations. The whole kernel sums to 1. */
export function gaussianTaps(fwhmInVoxels: number, reach = 4): Float32Array {
  const sigma = fwhmInVoxels / FWHM_PER_SIGMA;
  const half = Array.from({ length: Math.round(reach * sigma) + 1 }, (_, k) =>
    k ? Math.exp(-0.5 * (k / sigma) ** 2) : 1,
  );
  const total = 2 * half.reduce((sum, tap) => sum + tap) - 1;
  return Float32Array.from(half, (tap) => tap / total);
}

/** The covariance that a blur leaves between values of unit white noise that are `lag` apart. */
export function blurCovariance(taps: Float32Array, lag = 0): number {
  let sum = 0;
  for (let k = 1 - taps.length; k + lag < taps.length; k++) sum += taps[Math.abs(k)] * taps[Math.abs(k + lag)];
  return sum;
}
