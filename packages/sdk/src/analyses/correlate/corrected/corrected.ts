import type { Model } from "../../../design/model.js";
import type { Structure } from "../../../design/structure.js";
import type { Rows } from "../../../engine/tiles.js";
import { fisherInterval, type Interval } from "../../../stats/intervals.js";
import { dot, lengthOf, residualOf } from "../../../stats/linear.js";
import { cohensD, errorOf, scoreLength, unequalVarianceFactor } from "../effect-size.js";
import type { Inference } from "../inference/infer.js";
import type { Corrected } from "../result.js";
import { meanSignal, signalR } from "../signal.js";
import { fitShrinkage } from "./shrinkage.js";

/** A cluster's shrinkage is averaged over at most this many of its features, evenly spaced in strength. */
const SAMPLED = 200;

const squareBelowOne = (r: number) => Math.min(r * r, 1 - 1e-7);
/** The slope in units of the residual SD. Slopes, unlike correlations, add up over a cluster. */
const slopeOf = (r: number) => r / Math.sqrt(1 - squareBelowOne(r));

/** The component at which the chances, summed from below, pass `share`. */
function componentAt(chances: Float64Array, share: number): number {
  let sum = 0;
  return chances.findIndex((chance) => {
    sum += chance;
    return sum >= share;
  });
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
  const shrinkage = fitShrinkage(statistic.map(toZ), zPerR);

  return (features: readonly number[]): Corrected => {
    const signal = meanSignal(rows, features);
    const observed = slopeOf(signalR(signal, model));
    const stride = Math.ceil(features.length / SAMPLED);
    const zs = features.filter((_, index) => index % stride === stride >> 1).map((feature) => toZ(statistic[feature]));
    const total = zs.reduce((sum, z) => sum + slopeAtZ(z), 0);

    // A cluster is real or not as a whole, so its features share the component that its peak points to.
    const chances = shrinkage.chances(toZ(statistic[features[0]]));
    const kept = new Float64Array(chances.length);
    for (const z of zs)
      for (const [j, mean] of shrinkage.means(z).entries()) kept[j] += total ? slopeAtZ(mean) / total : 0;
    const rs = kept.map((share) => (share * observed) / Math.hypot(1, share * observed));
    const r = dot(chances, rs);

    // Sampling error, or doubt over whether the finding is real: whichever reaches further.
    const ends = [
      ...fisherInterval(r, errorOf(model, structure) * unequalVarianceFactor(inference, features[0])),
      ...[0.025, 0.975].map((share) => rs[componentAt(chances, share)]),
    ];
    const ci: Interval = [Math.min(...ends), Math.max(...ends)];
    const units = lengthOf(residualOf(signal, model.basis)) / scoreLength(model);
    return { r, ci, ...cohensD(model, r, ci), slope: r * units, slopeCi: [ci[0] * units, ci[1] * units] };
  };
}
