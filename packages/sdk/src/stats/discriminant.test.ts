import fc from "fast-check";
import { expect, test } from "vitest";
import { withKernel } from "../engine/local.js";
import { randomAt } from "../resampling/random.js";
import { Discriminant, putRows } from "./discriminant.js";
import { dot, lengthOf, meanOf } from "./linear.js";

function drawRows(count: number, features: number, seed: number, unit = 1) {
  const random = randomAt(seed, "rows", 0);
  return Array.from({ length: count }, (_, row) => {
    const shared = 3 * random.normal();
    return Float32Array.from({ length: features }, (_, i) => unit * (10 + shared + random.normal() + ((row + i) % 3)));
  });
}

test("weights solve the shrunk covariance of the training rows, with more or fewer features than rows", async () => {
  const shapes = fc.record({
    count: fc.integer({ min: 12, max: 40 }),
    features: fc.integer({ min: 1, max: 70 }),
    shrinkage: fc.constantFrom(0.05, 0.25, 1),
    unit: fc.constantFrom(1e-12, 1, 1e12),
    seed: fc.nat(),
  });
  const holds = fc.asyncProperty(shapes, ({ count, features, shrinkage, unit, seed }) =>
    withKernel((kernel) => {
      const rows = drawRows(count, features, seed, unit);
      const labels = rows.map((_, row) => (row < 3 ? -1 : row % 3));
      const lda = new Discriminant(kernel, putRows(kernel, rows, [...rows[0].keys()]), 3);
      // An earlier, larger fit must leave nothing behind.
      lda.fit(labels.map(Math.abs), 0.5);
      expect(lda.fit(labels, shrinkage)).toBe(true);
      const weights = lda.weights([1, 0, -1]);

      const means = [0, 1, 2].map((label) =>
        Array.from(rows[0], (_, i) => meanOf(rows.filter((_, row) => labels[row] === label).map((row) => row[i]))),
      );
      const residuals = rows.slice(3).map((row, at) => Array.from(row, (value, i) => value - means[labels[at + 3]][i]));
      const df = residuals.length - 3;
      const variance = residuals.reduce((sum, row) => sum + dot(row, row), 0) / df / features;
      const wanted = means[0].map((value, i) => value - means[2][i]);
      const errors = wanted.map((value, i) => {
        const product = residuals.reduce((sum, row) => sum + row[i] * dot(row, weights), 0) / df;
        return (1 - shrinkage) * product + shrinkage * variance * weights[i] - value;
      });
      expect(lengthOf(errors) / lengthOf(wanted)).toBeLessThan(1e-4);
      expect(lda.project(weights, [1])[0] / dot(rows[1], weights)).toBeCloseTo(1, 9);
      expect(lda.meanOf(1)[0] / means[1][0]).toBeCloseTo(1, 9);
    }),
  );
  await fc.assert(holds, { seed: 1, numRuns: 40 });
});

test("a constant or missing feature gets no weight, and changes no other", () =>
  withKernel((kernel) => {
    const rows = drawRows(20, 7, 1);
    const labels = rows.map((_, row) => row % 2);
    for (const row of rows) row[5] = 0.1;
    rows[4][6] = Number.NaN;
    const [all, some] = [7, 5].map((features) => {
      const lda = new Discriminant(kernel, putRows(kernel, rows, [...rows[0].keys()].slice(0, features)), 2);
      lda.fit(labels, 0.25);
      return lda.weights([1, -1]);
    });
    expect(all).toEqual(some);
  }));

test("there is no fit when a class is absent or nothing varies", () =>
  withKernel((kernel) => {
    const lda = new Discriminant(kernel, putRows(kernel, [[1], [1], [2], [2]], [0]), 2);
    expect([lda.fit([0, 0, 0, -1], 0.25), lda.fit([0, 0, 1, 1], 0.25), lda.fit([0, 1, 0, 1], 0.25)]).toEqual([
      false,
      false,
      true,
    ]);
  }));
