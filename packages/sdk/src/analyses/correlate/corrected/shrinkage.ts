// Empirical Bayes on a map of z scores. True effects are taken to come from a mixture of zero and of uniform spreads
// from zero to some reach (adaptive shrinkage; Stephens 2017). The whole map decides how much of each there is.
import { normalUpperTail } from "../../../stats/distributions.js";

const BIN = 0.1;
const REACH_STEP = 0.5;
/** Past this, noise no longer decides what is found, and z is shrunk by the same small share as here. */
const LARGEST_Z = 20;
const ITERATIONS = 100;
/**
 * Imagined null features for each real one. Neighbours share their noise, so without them one chance blob would pass
 * for evidence of real effects. Chosen by simulation: fewer overstate noise, and more understate true findings.
 */
const NULLS_PER_FEATURE = 4;
/** Imagined features with real effects, spread over the reaches, and the mean of those reaches as a correlation. */
const REAL_FEATURES = 3;
const TYPICAL_REACH = 0.3;

const density = (z: number) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);

/** The density of z when its true value is uniform from 0 to `reach`, and that true value's mean given z. */
function component(z: number, reach: number): [number, number] {
  if (reach === 0) return [density(z), 0];
  const [low, high] = [Math.min(0, reach), Math.max(0, reach)];
  // Subtracting in the nearer tail keeps the digits.
  const mass =
    z > (low + high) / 2
      ? normalUpperTail(z - high) - normalUpperTail(z - low)
      : normalUpperTail(low - z) - normalUpperTail(high - z);
  const mean = mass > 0 ? z + (density(low - z) - density(high - z)) / mass : z;
  return [mass / (high - low), Math.min(high, Math.max(low, mean))];
}

export interface Shrinkage {
  /** The chance of each component of the mixture, given that a feature has this z. */
  chances(z: number): Float64Array;
  /** The mean true z behind this z, under each component. */
  means(z: number): Float64Array;
  /** How many features have a |z| of about this or more. */
  countFrom(z: number): number;
}

const binOf = (z: number) => Math.round(Math.max(-LARGEST_Z, Math.min(LARGEST_Z, z)) / BIN);

/** `zPerR` turns a small correlation into z: it is the root of the degrees of freedom. */
export function fitShrinkage(zs: Float32Array, zPerR: number): Shrinkage {
  const middle = binOf(LARGEST_Z);
  const counts = new Float64Array(2 * middle + 1);
  for (let i = 0; i < zs.length; i++) counts[middle + binOf(zs[i])]++;
  const bins = [...counts.keys()].filter((bin) => counts[bin]);
  const extreme = BIN * Math.max(middle - bins[0], bins[bins.length - 1] - middle);
  const steps = Math.ceil(Math.max(6, extreme + 3) / REACH_STEP);
  const reaches = Float64Array.from({ length: 2 * steps + 1 }, (_, index) => (index - steps) * REACH_STEP);
  const tables = new Map(
    bins.map((bin) => {
      const pairs = Array.from(reaches, (reach) => component((bin - middle) * BIN, reach));
      return [bin, [0, 1].map((part) => Float64Array.from(pairs, (pair) => pair[part]))];
    }),
  );
  const tableAt = (z: number) => tables.get(middle + binOf(z)) as Float64Array[];

  const decay = reaches.map((reach) => (reach ? Math.exp(-Math.abs(reach) / zPerR / TYPICAL_REACH) : 0));
  const decayTotal = decay.reduce((a, b) => a + b);
  const imagined = decay.map((share) => (REAL_FEATURES * share) / decayTotal);
  imagined[steps] = 10 + NULLS_PER_FEATURE * zs.length;

  let weights: Float64Array = reaches.map((reach) => (reach ? 0.05 / steps : 0.9));
  const addChances = (sums: Float64Array, likelihoods: Float64Array, count: number) => {
    let total = 0;
    for (let j = 0; j < sums.length; j++) total += weights[j] * likelihoods[j];
    for (let j = 0; j < sums.length; j++) sums[j] += (count * weights[j] * likelihoods[j]) / total;
    return sums;
  };
  // Only ratios of the weights matter, so they are left as expected counts.
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const next = imagined.slice();
    for (const [bin, [likelihoods]] of tables) addChances(next, likelihoods, counts[bin]);
    weights = next;
  }
  return {
    countFrom: (z) => bins.reduce((sum, bin) => sum + (Math.abs(bin - middle) >= binOf(z) ? counts[bin] : 0), 0),
    chances: (z) => addChances(new Float64Array(reaches.length), tableAt(z)[0], 1),
    means: (z) => tableAt(z)[1].map((mean) => (binOf(z) ? (mean * z) / (binOf(z) * BIN) : mean)),
  };
}
