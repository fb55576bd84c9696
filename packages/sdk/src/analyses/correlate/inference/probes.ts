// A probe is a unit vector over people. A map's statistic is made from its residual's products with a few of them.
import type { Model } from "../../../design/model.js";
import type { Kernel } from "../../../engine/kernel.js";
import { drawAt, type Shuffler } from "../../../resampling/shuffles.js";
import { dot, lengthOf, leverages, orthonormalise, type Vector } from "../../../stats/linear.js";
import type { Fit } from "./weighted-fit.js";

export interface Statistic {
  probes: Vector[];
  terms: number;
  /** Only when groups may differ in variance; the kernel's `Statistic` says how they are used. */
  welch?: { weights: Vector; scales: number[] };
}

/**
 * Welch's v, and its Brown-Forsythe form for several terms: the estimate's variance is Σ cᵢeᵢ², with e the residual
 * of the whole model M and c constant in each group. Since e = E − MMᵀE, that is Σ cᵢEᵢ² − (MᵀE)·(BᵀE), where
 * B = 2CM − M(MᵀCM). So a draw needs the products with the columns of M and of B, and no refit.
 */
function welchStatistic({ basis, probes, people, df }: Model, groups: number[][]): Statistic {
  const design = [...probes, ...basis];
  const [tested, fitted] = [leverages(probes, people), leverages(design, people)];
  const variances = new Float64Array(people);
  for (const members of groups) {
    const total = (values: Vector) => members.reduce((sum, person) => sum + values[person], 0);
    const share = total(tested) / Math.max(members.length - total(fitted), 1e-9);
    for (const person of members) variances[person] = (share * df) / probes.length;
  }
  const partners = design.map((column) => {
    const weighted = column.map((value, i) => value * variances[i]);
    const overlaps = design.map((other) => dot(other, weighted));
    return weighted.map((value, i) => design.reduce((sum, other, j) => sum - overlaps[j] * other[i], 2 * value));
  });
  const scales = partners.map(lengthOf);
  return {
    probes: [...design, ...partners.map((column, j) => column.map((value) => value / (scales[j] || 1)))],
    terms: probes.length,
    welch: { weights: variances.map(Math.sqrt), scales },
  };
}

export const pooledStatistic = ({ probes }: Model): Statistic => ({ probes, terms: probes.length });

export const statisticOf = (model: Model): Statistic =>
  model.varianceGroups ? welchStatistic(model, model.varianceGroups) : pooledStatistic(model);

/**
 * Fitting the covariates shrinks the residuals of people with high leverage, so sign flips first restore them, as the
 * wild bootstrap does. Only ratios matter, and the largest factor is made 1 so that no probe grows.
 */
export function nullStatisticOf(model: Model, fit: Fit): Statistic {
  const statistic = statisticOf(model);
  const { welch } = statistic;
  if (!welch) return statistic;
  const factors = fit.leverages.map((leverage) => 1 / Math.sqrt(Math.max(1 - leverage, 0.25)));
  const largest = factors.reduce((a, b) => Math.max(a, b));
  const restored = (values: Vector) => values.map((value, i) => (value * factors[i]) / largest);
  return {
    ...statistic,
    probes: statistic.probes.map(restored),
    welch: { ...welch, weights: restored(welch.weights) },
  };
}

/** Smith's scheme removes the covariates from the rearranged probes again. Welch's probes hold the whole refit. */
export function probesAt(statistic: Statistic, basis: Vector[], shuffler: Shuffler, index: number): readonly Vector[] {
  const drawn = drawAt(shuffler, index, statistic.probes);
  return statistic.welch ? drawn : orthonormalise(drawn, basis);
}

/** The last arguments of the kernel's `createExactStatistic` and `createNullSweep`. */
export function putStatistic(kernel: Kernel, { probes, terms, welch }: Statistic) {
  const weights = welch ? kernel.put(Float64Array, welch.weights) : 0;
  const scales = welch ? kernel.put(Float32Array, welch.scales) : 0;
  return [probes.length, terms, weights, scales] as const;
}
