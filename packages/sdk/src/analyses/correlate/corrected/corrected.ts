import type { Model } from "../../../design/model.js";
import type { Structure } from "../../../design/structure.js";
import type { Rows } from "../../../engine/tiles.js";
import { normalUpperQuantile } from "../../../stats/distributions.js";
import { fisherInterval, type Interval } from "../../../stats/intervals.js";
import { dot, lengthOf, residualOf } from "../../../stats/linear.js";
import { cohensD, errorOf, scoreLength, unequalVarianceFactor } from "../effect-size.js";
import type { Inference } from "../inference/infer.js";
import type { Corrected } from "../result.js";
import { meanSignal, signalR } from "../signal.js";
import { fitShrinkage } from "./shrinkage.js";

/** A cluster's shrinkage is averaged over at most this many of its features, evenly spaced in strength. */
const SAMPLED = 200;
/** Features whose z comes this close to a finding's could have been reported in its place. */
const RIVAL_GAP = 3;

const squareBelowOne = (r: number) => Math.min(r * r, 1 - 1e-7);
/** The slope in units of the residual SD. Slopes, unlike correlations, add up over a cluster. */
const slopeOf = (r: number) => r / Math.sqrt(1 - squareBelowOne(r));

/**
 * Fisher's interval about the observed r, slid down by as much as a search among this many rivals can inflate it
 * (Bonferroni), but still reaching the observed r. A posterior interval is too sure of whether a finding is real.
 */
function searchInterval(observed: number, error: number, rivals: number): Interval {
  const [z, sign] = [Math.atanh(Math.sqrt(squareBelowOne(observed))), Math.sign(observed)];
  const below = normalUpperQuantile(0.025 / rivals);
  const above = Math.max(0, 2 * normalUpperQuantile(0.025) - below);
  return [sign * Math.tanh(z - below * error), sign * Math.tanh(z + above * error)];
}

/**
 * Returns a function that removes the winner's curse from a peak, or from the mean signal of a cluster whose features
 * are listed strongest first. It estimates the population r at that place, given that the place was reported.
 */
export function corrector(rows: Rows, model: Model, structure: Structure, inference: Inference) {
  const { statistic, nullSpread } = inference;
  // Wallace's approximation, close to standard normal under the null even far out with few people.
  const zPerR = Math.sqrt(model.df - 0.5) / nullSpread;
  const toZ = (r: number) => Math.fround(Math.sign(r) * zPerR * Math.sqrt(-Math.log(1 - squareBelowOne(r))));
  const slopeAtZ = (z: number) => Math.sign(z) * Math.sqrt(Math.expm1((z / zPerR) ** 2));
  const addSlopes = (sums: Float64Array, zs: Float64Array, weight: number) => {
    for (let j = 0; j < sums.length; j++) sums[j] += weight * slopeAtZ(zs[j]);
  };
  const shrinkage = fitShrinkage(statistic, toZ, zPerR);

  return (features: readonly number[]): Corrected => {
    const signal = meanSignal(rows, features);
    const circular = signalR(signal, model);
    const observed = slopeOf(circular);
    const stride = Math.ceil(features.length / SAMPLED);
    const zs = features.filter((_, index) => index % stride === stride >> 1).map((feature) => toZ(statistic[feature]));
    const total = zs.reduce((sum, z) => sum + slopeAtZ(z), 0);

    // A cluster is real or not as a whole, so its features share the component that its peak points to.
    const peakZ = toZ(statistic[features[0]]);
    const chances = shrinkage.chances(peakZ);
    const kept = new Float64Array(chances.length);
    if (total) for (const z of zs) addSlopes(kept, shrinkage.means(z), 1 / total);
    const rs = kept.map((share) => (share * observed) / Math.hypot(1, share * observed));
    const r = dot(chances, rs);

    const error = errorOf(model, structure) * unequalVarianceFactor(inference, features[0]);
    const rivals = shrinkage.countFrom(Math.abs(peakZ) - RIVAL_GAP);
    const ends = [...fisherInterval(r, error), ...searchInterval(circular, error * nullSpread, rivals)];
    const ci: Interval = [Math.min(...ends), Math.max(...ends)];
    const units = lengthOf(residualOf(signal, model.basis)) / scoreLength(model);
    // A slope also carries the error of the two SDs, which matters more as r grows.
    const slopeAt = (end: number) => units * (r + (end - r) / Math.sqrt(1 - squareBelowOne(r)));
    return { r, ci, ...cohensD(model, r, ci), slope: r * units, slopeCi: [slopeAt(ci[0]), slopeAt(ci[1])] };
  };
}
