// Upper tails throughout: brain maps live where 1 - cdf has long since rounded to zero.

import betainc from "@stdlib/math-base-special-betainc";
import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";

/** Past this, 1 − e⁻ˣ rounds to 1. */
const LAST_EXPONENT = 36;

export const normalUpperTail = (z: number): number => erfc(z / Math.SQRT2) / 2;

/** The z with this probability above it. */
export const normalUpperQuantile = (p: number): number => Math.SQRT2 * erfcinv(2 * p);

export const rToT = (r: number, df: number): number => r * Math.sqrt(df / (1 - r * r));

/** The null chance of a larger |r|, or of a larger multiple correlation when several `terms` are tested. */
export const twoSidedP = (r: number, df: number, terms = 1): number =>
  betainc(Math.min(r * r, 1), terms / 2, df / 2, true, true);

/** The inverse of `twoSidedP`. The library's inverse is large, and loads a terminal logger. */
export function criticalR(p: number, df: number, terms = 1): number {
  if (p >= 1) return 0;
  // This z is nearly normal (Wallace), so √(−2 ln p) is nearly linear in it, and secants take few steps. Halving backs them up.
  const depthOf = (chance: number) => Math.sqrt(-2 * Math.log(chance));
  const rAt = (z: number) => Math.sqrt(-Math.expm1((-z * z) / df));
  const wanted = depthOf(p);
  let [low, high] = [0, Math.sqrt(LAST_EXPONENT * df)];
  let [z, lastZ, lastMiss] = [Math.min(wanted, high), 0, -wanted];
  for (let step = 0; step < 100 && Math.abs(z - lastZ) > 1e-13 * z; step++) {
    const miss = depthOf(twoSidedP(rAt(z), df, terms)) - wanted;
    if (miss === 0) break;
    if (miss < 0) low = z;
    else high = z;
    const secant = z - (miss * (z - lastZ)) / (miss - lastMiss);
    [z, lastZ, lastMiss] = [secant > low && secant < high ? secant : (low + high) / 2, z, miss];
  }
  return rAt(z);
}

const criticalTs = new Map<number, number>();

/** The t that bounds a 95% interval. Whole degrees of freedom come again and again, so theirs are kept. */
export function criticalT(df: number): number {
  const t = criticalTs.get(df) ?? rToT(criticalR(0.05, df), df);
  if (Number.isInteger(df)) criticalTs.set(df, t);
  return t;
}
