// The 95% interval of a correlation pooled over folds. It is for the mean true r, in new people, of the scores that
// those folds fitted. Variances here are those of atanh r; docs/correlate.md has the reasoning.
import { criticalT } from "../distributions.js";
import { fisherError, type Interval, Z_95 } from "../intervals.js";
import { dot, meanOf, type Vector } from "../linear.js";
import { fisherZ } from "../sample-r.js";
import { type Deal, mutualCovariance } from "./mutual.js";
import { centringLoss, type Parts, partsOf, type Repeat, repeatsOf, type TestedFold } from "./repeats.js";

export interface HeldOutDesign {
  /** The people of each family, or the samples of each run or person. A fold keeps a unit whole. */
  units: readonly (readonly number[])[];
  /** Not counting the intercept. */
  covariates: number;
  /** How many targets were drawn, if fewer than there are people. */
  targets?: number;
  /** Groups and means have a target that is set by design. A mean is not centred in the folds. */
  effect?: "correlation" | "groups" | "mean";
}

const totalOf = (values: Vector) => meanOf(values) * values.length;

/** The mean square over the squared mean, or 1 if all are zero. */
const unevenness = (values: Vector) => dot(values, values) / values.length / meanOf(values) ** 2 || 1;

function byUnit(units: HeldOutDesign["units"], termOf: (person: number) => number): Vector {
  const sums = new Float64Array(units.length);
  for (let unit = 0; unit < units.length; unit++) for (const person of units[unit]) sums[unit] += termOf(person);
  return sums;
}

/** Each person's score × target, score² and target², as means over the repeats. */
function termsOf({ stable, changes }: Parts, target: Vector): Vector[] {
  const squares = stable.map((value) => value * value);
  for (const change of changes) for (let i = 0; i < squares.length; i++) squares[i] += change[i] ** 2 / changes.length;
  return [stable.map((value, i) => value * target[i]), squares, target.map((value) => value * value)];
}

/** Leaves out each unit's terms. When a few units make up most of the variance, it has few degrees of freedom. */
function jackknife(terms: Vector[], units: HeldOutDesign["units"]): { variance: number; df: number } {
  const [both, scores, targets] = terms.map((term) => {
    const total = totalOf(term);
    return byUnit(units, (person) => term[person]).map((own) => total - own);
  });
  const without = both.map((sum, unit) =>
    Math.min(scores[unit], targets[unit]) > 1e-9 ? fisherZ(sum / Math.sqrt(scores[unit] * targets[unit])) : 0,
  );
  const mean = meanOf(without);
  const squares = without.map((value) => (value - mean) ** 2);
  const satterthwaite = (2 * units.length) / Math.max(unevenness(squares) - 1, 1e-9);
  return { variance: (units.length - 1) * meanOf(squares), df: Math.min(units.length - 1, satterthwaite) };
}

/** `slopes` says how much each person's term of the pooled sum moves with their score. */
function dealsOf(repeats: Repeat[], { changes }: Parts, slopes: Vector, units: HeldOutDesign["units"]): Deal[] {
  const moves = changes.map((change) => byUnit(units, (person) => change[person] * slopes[person]));
  const means = new Float64Array(units.length);
  for (const move of moves) for (let unit = 0; unit < means.length; unit++) means[unit] += move[unit] / moves.length;
  return repeats.map(({ foldOf, folds }, at) => ({
    foldOf: Int32Array.from(units, ([first]) => foldOf[first]),
    folds,
    change: moves[at].map((value, unit) => value - means[unit]),
  }));
}

/** Mardia's kurtosis of score and target over that of normal data: the factor by which it raises Fisher's variance. */
function tailWeight([both, scores, targets]: Vector[], r: number): number {
  return Math.max(1, unevenness(both.map((product, i) => Math.max(0, scores[i] + targets[i] - 2 * r * product))) / 2);
}

/** `r` is the folds' pooled correlation. Each repeat's folds come together, and test everyone once. */
export function heldOutInterval(r: number, folds: readonly TestedFold[], design: HeldOutDesign): Interval {
  const { units, covariates, effect = "correlation" } = design;
  const people = units.reduce((sum, { length }) => sum + length, 0);
  const { targets = people } = design;
  const repeats = repeatsOf(folds, people);
  const score = partsOf(repeats, "said", effect !== "mean");
  const target = partsOf(repeats, "truth", effect !== "mean").stable;
  const terms = termsOf(score, target);
  const z = fisherZ(r);

  const own = jackknife(terms, units);
  const slopes = target.map((value, i) => (value - r * score.stable[i]) / (1 - Math.tanh(z) ** 2) / people);
  const mutual = mutualCovariance(dealsOf(repeats, score, slopes, units));
  // Repeats win back the degrees of freedom that centring within folds costs. Too few of them do not.
  const loss = mutual === undefined && effect !== "mean" ? centringLoss(repeats[0]) : 1;
  const fisher = fisherError(targets, covariates) ** 2 * (effect === "correlation" ? 1 : 1 - r ** 2 / 2) * loss;
  const doubt = Math.min(1, (Z_95 * Math.sqrt(fisher)) / Math.max(z, 0));
  // Unmeasured, the mutual term is taken to be Fisher's variance near zero, and to fade as the effect stands out.
  const shared =
    mutual === undefined ? criticalT(targets - 1) ** 2 * fisher * doubt : criticalT(units.length - 1) ** 2 * mutual;
  const measured = (criticalT(own.df) ** 2 * own.variance + shared) * (people / Math.max(1, people - covariates));
  // More folds than five share more of their chance patterns. The square root was chosen by simulation.
  const floor = Z_95 ** 2 * fisher * (1 + doubt * (Math.sqrt(Math.max(1, (repeats[0].folds - 1) / 4)) - 1));
  const marginOf = (factor: number) => Math.sqrt(Math.max(measured, floor * factor));

  // Both variances are noisy, so each side has a floor. Folds that agree on a chance pattern look like folds that agree
  // on a real one, and can double the variance: that matters where the lower limit comes near zero.
  const stability = dot(score.stable, score.stable) / people;
  const distance = Math.max(z, 0) / marginOf(1);
  const nearZero = Math.min(distance, 1 / distance) ** 2;
  const below = marginOf(1 + nearZero * stability);
  const above = marginOf((tailWeight(terms, r) * (1 + stability)) / 2);
  return [Math.min(r, Math.tanh(z - below)), Math.max(r, Math.tanh(z + above))];
}
