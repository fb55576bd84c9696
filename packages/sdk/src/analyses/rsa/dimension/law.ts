// How the correlation between two RDMs follows from that between their dimensions. docs/square-law.md has the proof.

import gammaln from "@stdlib/math-base-special-gammaln";
import { bisect } from "../../../stats/bisect.js";

/** Below this the closed form loses its digits to cancellation. */
const SMALL = 0.01;
const MOST_TERMS = 100_000;

/** ₂F₁(−½, −½; c; u) − 1. */
function hypergeometric(c: number, u: number): number {
  let sum = 0;
  for (let n = 0, term = 1; n < MOST_TERMS && term > 1e-16 * sum; n++) {
    term *= ((n - 0.5) ** 2 * u) / ((n + c) * (n + 1));
    sum += term;
  }
  return sum;
}

/** The correlation of Euclidean distances, when equal normal dimensions are each matched at `rho`. */
export function distanceCorrelation(rho: number, dimensions = 1): number {
  if (Math.abs(rho) >= 1) return 1;
  if (dimensions === 1 && Math.abs(rho) >= SMALL) {
    return (Math.sqrt(1 - rho * rho) + rho * Math.asin(rho) - 1) / (Math.PI / 2 - 1);
  }
  const c = dimensions / 2;
  // Gauss's sum for u = 1 cancels when c is large, where the series is quick.
  const whole = c > 10 ? hypergeometric(c, 1) : Math.expm1(gammaln(c) + gammaln(c + 1) - 2 * gammaln(c + 0.5));
  return hypergeometric(c, rho * rho) / whole;
}

/** The |rho| that gives this correlation of Euclidean distances. */
export function dimensionCorrelation(r: number, dimensions = 1): number {
  if (r <= 0 || r >= 1) return Number(r >= 1);
  return bisect((rho) => distanceCorrelation(rho, dimensions) < r, Math.sqrt(r), 1, 1e-12).middle;
}

/** The same for squared distances. */
export const rootOf = (r: number): number => Math.sqrt(Math.max(0, r));
