// Upper tails throughout: brain maps live where 1 - cdf has long since rounded to zero.

import betainc from "@stdlib/math-base-special-betainc";
import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";
import { bisect } from "./bisect.js";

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
  return bisect((r) => twoSidedP(r, df, terms) > p, 0, 1, Number.EPSILON).middle;
}

const criticalTs = new Map<number, number>();

/** The t that bounds a 95% interval. Whole degrees of freedom come again and again, so theirs are kept. */
export function criticalT(df: number): number {
  const t = criticalTs.get(df) ?? rToT(criticalR(0.05, df), df);
  if (Number.isInteger(df)) criticalTs.set(df, t);
  return t;
}
