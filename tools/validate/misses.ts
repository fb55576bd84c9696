/** An interval that was not given counts as a miss. */
export const misses = (ci: readonly number[] | null | undefined, truth: number): boolean =>
  !(ci && ci[0] <= truth && truth <= ci[1]);
