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

/** A z and a reach are both whole bins, so their differences take few values. */
function byBin(of: (z: number) => number, farthest: number): (bin: number) => number {
  const values = Float64Array.from({ length: 2 * farthest + 1 }, (_, at) => of((at - farthest) * BIN));
  return (bin) => values[bin + farthest];
}

/** For each reach, in bins: the density of z when its true value is uniform from 0 to there, and that value's mean given z. */
function componentsOf(reaches: Int32Array): (z: number) => { likelihoods: Float64Array; means: Float64Array } {
  const farthest = 2 * reaches[reaches.length - 1];
  const [densityAt, tailAt] = [byBin(density, farthest), byBin(normalUpperTail, farthest)];
  return (z) => {
    const [likelihoods, means] = [new Float64Array(reaches.length), new Float64Array(reaches.length)];
    for (let j = 0; j < reaches.length; j++) {
      const low = Math.min(0, reaches[j]);
      const high = Math.max(0, reaches[j]);
      // Subtracting in the nearer tail keeps the digits.
      const mass = 2 * z > low + high ? tailAt(z - high) - tailAt(z - low) : tailAt(low - z) - tailAt(high - z);
      const mean = z * BIN + (mass > 0 ? (densityAt(low - z) - densityAt(high - z)) / mass : 0);
      likelihoods[j] = reaches[j] ? mass / ((high - low) * BIN) : densityAt(z);
      means[j] = Math.min(high * BIN, Math.max(low * BIN, mean));
    }
    return { likelihoods, means };
  };
}

/** Adds `count` features to the components, each in proportion to its chance. */
function addChances(sums: Float64Array, weights: Float64Array, likelihoods: Float64Array, count: number) {
  let total = 0;
  for (let j = 0; j < sums.length; j++) total += weights[j] * likelihoods[j];
  for (let j = 0; j < sums.length; j++) sums[j] += (count * weights[j] * likelihoods[j]) / total;
  return sums;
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

const middle = binOf(LARGEST_Z);

function countBins(map: Float32Array, toZ: (r: number) => number): Float64Array {
  const counts = new Float64Array(2 * middle + 1);
  for (let i = 0; i < map.length; i++) counts[middle + binOf(toZ(map[i]))]++;
  return counts;
}

/** `zPerR` is what `toZ` multiplies a small correlation by: the root of the degrees of freedom. */
export function fitShrinkage(map: Float32Array, toZ: (r: number) => number, zPerR: number): Shrinkage {
  const counts = countBins(map, toZ);
  const bins = [...counts.keys()].filter((bin) => counts[bin]);
  const extreme = BIN * Math.max(middle - bins[0], bins[bins.length - 1] - middle);
  const steps = Math.ceil(Math.max(6, extreme + 3) / REACH_STEP);
  const reaches = Int32Array.from({ length: 2 * steps + 1 }, (_, at) => (at - steps) * binOf(REACH_STEP));
  const componentsAt = componentsOf(reaches);
  const tables = bins.map((bin) => componentsAt(bin - middle));
  const tableAt = (z: number) => tables[bins.indexOf(middle + binOf(z))];

  const decay = Float64Array.from(reaches, (reach) =>
    reach ? Math.exp(-Math.abs(reach * BIN) / zPerR / TYPICAL_REACH) : 0,
  );
  const decayTotal = decay.reduce((a, b) => a + b);
  const imagined = decay.map((share) => (REAL_FEATURES * share) / decayTotal);
  imagined[steps] = 10 + NULLS_PER_FEATURE * map.length;

  let weights = Float64Array.from(reaches, (reach) => (reach ? 0.05 / steps : 0.9));
  // Only ratios of the weights matter, so they are left as expected counts.
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const next = imagined.slice();
    for (let at = 0; at < bins.length; at++) addChances(next, weights, tables[at].likelihoods, counts[bins[at]]);
    weights = next;
  }
  return {
    countFrom: (z) => bins.reduce((sum, bin) => sum + (Math.abs(bin - middle) >= binOf(z) ? counts[bin] : 0), 0),
    chances: (z) => addChances(new Float64Array(reaches.length), weights, tableAt(z).likelihoods, 1),
    means: (z) => tableAt(z).means.map((mean) => (binOf(z) ? (mean * z) / (binOf(z) * BIN) : mean)),
  };
}
