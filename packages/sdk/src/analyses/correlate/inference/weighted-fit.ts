import type { Model } from "../../../design/model.js";
import { gather } from "../../../engine/features.js";
import type { Rows } from "../../../engine/tiles.js";
import { leverages, orthonormalise, unitResidual, type Vector } from "../../../stats/linear.js";

const SAMPLED_FEATURES = 200;
const LEAST_VARIANCE_SHARE = 1e-3;

/** A fit of the covariates: the residual of x is x − Σ writers[j] × (readers[j] · x). */
export interface Fit {
  readers: Vector[];
  writers: Vector[];
  leverages: Vector;
}

/** Each person's error SD up to a common factor: their group's, pooled over features spread across the map. */
function groupSds(rows: Rows, { basis, probes, people, varianceGroups = [] }: Model): Vector {
  const sds = new Float64Array(people).fill(1);
  const design = [...basis, ...probes];
  const squares = new Float64Array(people);
  const stride = Math.ceil(rows[0].length / SAMPLED_FEATURES);
  const count = varianceGroups.length && Math.ceil(rows[0].length / stride);
  const sampled = gather(
    rows,
    Array.from({ length: count }, (_, at) => at * stride),
  );
  for (let at = 0; at < count; at++) {
    const residual = unitResidual(
      sampled.map((row) => row[at]),
      design,
    );
    for (let i = 0; residual && i < people; i++) squares[i] += residual[i] ** 2;
  }
  const fitted = leverages(design, people);
  const variances = varianceGroups.map((members) => {
    const total = (values: Vector) => members.reduce((sum, person) => sum + values[person], 0);
    return total(squares) / Math.max(members.length - total(fitted), 1);
  });
  const largest = Math.max(0, ...variances);
  for (const [group, members] of varianceGroups.entries()) {
    for (const person of members)
      sds[person] = Math.sqrt(Math.max(variances[group] / largest || 0, LEAST_VARIANCE_SHARE));
  }
  return sds;
}

/**
 * An ordinary fit of the covariates soaks up part of a small noisy group's errors, which leaves too little to flip and
 * makes the test liberal. So the residuals that are flipped come from a fit that weights each group by its precision.
 * Without variance groups it is the ordinary fit.
 */
export function weightedFit(rows: Rows, model: Model): Fit {
  const sds = groupSds(rows, model);
  const scaled = (vectors: Vector[], power: number) =>
    vectors.map((vector) => vector.map((value, i) => value * sds[i] ** power));
  const whitened = orthonormalise(scaled(model.basis, -1));
  return { readers: scaled(whitened, -1), writers: scaled(whitened, 1), leverages: leverages(whitened, model.people) };
}
