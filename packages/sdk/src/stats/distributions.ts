// Upper tails throughout: brain maps live where 1 - cdf has long since rounded to zero.
import betainc from "@stdlib/math-base-special-betainc";
import betaincinv from "@stdlib/math-base-special-betaincinv";
import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";

export const normalUpperTail = (z: number): number => erfc(z / Math.SQRT2) / 2;

/** The z with this probability above it. */
export const normalUpperQuantile = (p: number): number => Math.SQRT2 * erfcinv(2 * p);

export const rToT = (r: number, df: number): number => r * Math.sqrt(df / (1 - r * r));

/** The null chance of a larger |r|, or of a larger multiple correlation when several `terms` are tested. */
export const twoSidedP = (r: number, df: number, terms = 1): number =>
  betainc(Math.min(r * r, 1), terms / 2, df / 2, true, true);

/** The inverse of `twoSidedP`. */
export const criticalR = (p: number, df: number, terms = 1): number =>
  p >= 1 ? 0 : Math.sqrt(betaincinv(p, terms / 2, df / 2, true));
