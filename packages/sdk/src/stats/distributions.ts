// Upper tails throughout: brain maps live where 1 - cdf has long since rounded to zero.
import betainc from "@stdlib/math-base-special-betainc";
import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";

export const normalUpperTail = (z: number): number => erfc(z / Math.SQRT2) / 2;

/** The z with this probability above it. */
export const normalUpperQuantile = (p: number): number => Math.SQRT2 * erfcinv(2 * p);

export const rToT = (r: number, df: number): number => r * Math.sqrt(df / (1 - r * r));

/** The null chance of a larger |r|, or of a larger multiple correlation when several `terms` are tested. */
export const twoSidedP = (r: number, df: number, terms = 1): number =>
  betainc(Math.min(r * r, 1), terms / 2, df / 2, true, true);

/** The inverse of `twoSidedP`, by bisection: the library's inverse is large, and loads a terminal logger. */
export function criticalR(p: number, df: number, terms = 1): number {
  if (p >= 1) return 0;
  let [low, high] = [0, 1];
  for (let step = 0; step < 52; step++) {
    const middle = (low + high) / 2;
    if (twoSidedP(middle, df, terms) > p) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
