import { Discriminant } from "./lib/discriminant";

export function createDiscriminant(rows: usize, count: i32, width: i32, classes: i32): Discriminant {
  return new Discriminant(rows, count, width, classes);
}

export function fitDiscriminant(model: Discriminant, labels: usize, shrinkage: f64): bool {
  return model.fit(labels, shrinkage);
}

/** An f64 row for each class. */
export function discriminantMeans(model: Discriminant): usize {
  return model.means;
}

export function solveDiscriminant(model: Discriminant, contrast: usize, weights: usize): bool {
  return model.solve(contrast, weights);
}

export function projectRow(model: Discriminant, weights: usize, row: i32): f64 {
  return model.project(weights, row);
}
