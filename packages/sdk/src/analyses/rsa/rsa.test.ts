import fc from "fast-check";
import { expect, test } from "vitest";
import { estimate } from "./compare/intervals.js";
import { dimensionCorrelation, distanceCorrelation } from "./dimension/law.js";
import { eigenOf } from "./dimension/mds.js";
import { impliedDimension } from "./dimension/reported.js";
import { rsa } from "./rsa.js";
import {
  largestGap,
  lowerOf,
  METHODS,
  mean,
  normals,
  pearson,
  range,
  squareFrom,
  sum,
  without,
} from "./testing/reference.js";

const matrix = (name, seed, conditions = 12) => ({ name, values: squareFrom(normals(seed, conditions, 3)) });
const fit = async (rdms, models, options = {}) => (await rsa(rdms, { models, permutations: 0, ...options })).result;

test.each(Object.keys(METHODS))("%s matches its definition, with ties and outliers", async (method) => {
  const shapes = [Math.fround, Math.round, (value) => Math.round(20 * value), (value) => Math.fround(value ** 12)];
  const shape = fc.constantFrom(...shapes);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 6, max: 22 }), fc.nat(), shape, shape, async (conditions, seed, ...both) => {
      const [a, b] = both.map((bend, at) => matrix("", seed + at, conditions).values.map((row) => row.map(bend)));
      const { models } = await fit([{ name: "a", values: a }], [{ name: "b", values: b }], { method });
      expect(models[0].r).toBeCloseTo(METHODS[method](lowerOf(a), lowerOf(b)), 5);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test.each(Object.keys(METHODS))("the jackknife of %s leaves each condition out afresh", async (method) => {
  const [a, b] = [matrix("a", 1, 10), matrix("b", 2, 10)];
  const draws = [-1, ...range(10)].map((left) =>
    Float64Array.of(METHODS[method](lowerOf(without(a.values, left)), lowerOf(without(b.values, left)))),
  );
  const [{ ci }] = (await fit([a], [b], { method })).models;
  expect(largestGap(ci, estimate(draws, 10, "correlation").ci)).toBeLessThan(1e-5);
});

test("an interval holds the textbook jackknife's, and a difference's excludes zero just when p is below .05", () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 0, max: 40 }), (seed, step) => {
      const value = step / 100;
      const left = normals(seed, 1, 10)[0].map((noise) => value + 0.02 * Math.expm1(noise));
      const reach = 2.262157 * Math.sqrt(0.9 * sum(left.map((each) => (each - mean(left)) ** 2)));
      const draws = [value, ...left].map((each) => Float64Array.of(each));
      const { ci, p } = estimate(draws, 10, "difference");
      expect([ci[0] <= value - reach, ci[1] >= value + reach, ci[0] > 0]).toEqual([true, true, p < 0.05]);
    }),
    { seed: 1 },
  );
});

test("partial correlations, weights and differences follow from the three correlations", async () => {
  const all = [matrix("y", 1), matrix("a", 2), matrix("b", 3)];
  const [y, a, b] = all.map(({ values }) => lowerOf(values));
  const [ya, yb, ab] = [pearson(y, a), pearson(y, b), pearson(a, b)];
  const { models, comparisons } = await fit(all.slice(0, 1), all.slice(1));
  expect(models[0].partial.r).toBeCloseTo((ya - yb * ab) / Math.sqrt((1 - yb ** 2) * (1 - ab ** 2)), 5);
  expect(models[0].weight.beta).toBeCloseTo((ya - yb * ab) / (1 - ab ** 2), 5);
  expect(comparisons[0].difference).toBeCloseTo(ya - yb, 5);
});

test("shuffles that tie with the data count against it", async () => {
  // Of the 20 ways to split six conditions in threes, this one and its mirror image fit perfectly.
  const values = squareFrom([[0], [0.1], [0.3], [5], [5.2], [5.3]]);
  const { models } = await fit([{ name: "a", values }], [{ name: "kind", categories: [..."aaabbb"] }], {
    permutations: 4000,
  });
  expect(Math.abs(models[0].p - 0.1)).toBeLessThan(0.02);
  expect(models[0].withheld).toMatch(/category/);
});

test.each(["jackknife", "bootstrap"])("by %s, a group's interval over both holds the other two", async (interval) => {
  const people = range(5).map((at) => matrix(`p${at}`, at));
  const { models, noiseCeiling } = await fit(people, [matrix("m", 0)], { interval, bootstraps: 200, permutations: 99 });
  const { r, intervals, pPeople } = models[0];
  expect(r).toBeCloseTo(mean(models[0].people), 12);
  for (const [low, high] of [intervals.conditions, intervals.people]) {
    expect([intervals.both[0] <= low, low < r, r < high, high <= intervals.both[1]]).not.toContain(false);
  }
  expect((32 * pPeople) % 1).toBe(0);
  expect(noiseCeiling.lower).toBeLessThan(noiseCeiling.upper);
});

test("labels decide the pairing, and condensed matrices are in the order of pdist", async () => {
  const { values } = matrix("", 1, 6);
  const labels = [..."abcdef"];
  const reversed = { name: "m", values: values.map((row) => row.toReversed()).toReversed(), labels: [..."FEDCBA"] };
  const condensed = { name: "c", values: values.flatMap((row, at) => row.slice(at + 1)), labels };
  expect((await fit([condensed], [reversed])).models[0].r).toBeCloseTo(1, 6);
});

test("the inversion follows the distances", async () => {
  const points = normals(1, 20, 2);
  const rdm = { name: "a", values: squareFrom(points) };
  const implied = async (options) =>
    (await fit([rdm], [{ name: "m", ratings: points.map(([x]) => x) }], options)).models[0];
  const { r, dimension } = await implied({ distance: "euclidean" });
  expect(distanceCorrelation(dimension.r)).toBeCloseTo(r, 9);
  const squared = await implied({ distance: "crossnobis", modelDistance: "squared" });
  expect(squared.dimension.r ** 2).toBeCloseTo(squared.r, 9);
  expect((await implied({})).dimension).toMatchObject({
    formula: "both",
    r: Math.sqrt(r),
    closedForm: { r: dimension.r },
  });
  expect((await implied({ method: "spearman" })).withheld).toMatch(/ranks/);
  expect((await implied({ distance: "euclidean", mdsDimensions: 2 })).mds.adjustedR2).toBeCloseTo(1, 5);
});

test("the closed form lies below the square, and its inverse undoes it", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 999 }), fc.constantFrom(1, 2, 7, 21, 5000), (step, dimensions) => {
      const r = distanceCorrelation(step / 1000, dimensions);
      expect(r).toBeLessThan((step / 1000) ** 2);
      expect(dimensionCorrelation(r, dimensions)).toBeCloseTo(step / 1000, 8);
    }),
    { seed: 1 },
  );
});

test("a reported r gets an interval around its implied value", async () => {
  const { r, ci } = (await impliedDimension({ r: 0.45, n: 12, distance: "euclidean", modelDistance: "euclidean" }))
    .result.models[0].dimension;
  expect(r).toBeCloseTo(0.7, 3);
  expect([ci[0] < 0.5, ci[1] > 0.85, ci[1] < 1]).not.toContain(false);
});

test.each([
  [1, 1],
  [2, 2],
  [9, 2],
  [17, 30],
])("eigenvectors rebuild a matrix of side %i and rank %i", async (side, rank) => {
  const points = normals(side, side, rank);
  const products = points.flatMap((a) => points.map((b) => sum(a.map((value, k) => value * b[k] * (-1) ** k))));
  const axes = await eigenOf(Float64Array.from(products));
  const rebuilt = products.map((_, at) =>
    sum(axes.map(({ value, vector }) => value * vector[at % side] * vector[Math.floor(at / side)])),
  );
  expect(largestGap(rebuilt, products)).toBeLessThan(1e-11);
});

test("bad matrices are refused by their cause", async () => {
  const good = { ...matrix("good", 1, 5), labels: [..."abcde"] };
  const changed = (change) => ({
    ...good,
    name: "bad",
    values: good.values.map((row, i) => row.map((value, j) => change(value, i, j))),
  });
  await expect(fit([changed((value, i, j) => value + Number(i === 1 && j === 3))], [])).rejects.toThrow(
    /not symmetric: between b and d/,
  );
  await expect(fit([changed((value, i, j) => (i + j === 1 ? Number.NaN : value))], [])).rejects.toThrow(
    /no distance between a and b/,
  );
  await expect(fit([good], [{ ...good, labels: [..."abcdx"] }])).rejects.toThrow(/lacks e.*has x instead/);
  await expect(fit([good], [matrix("six", 1, 6)])).rejects.toThrow(/6 conditions/);
  const similarities = changed((value) => 1 - value / 10);
  await expect(fit([similarities], [good])).rejects.toThrow(/similarities.*--similarity rdm/);
  expect((await fit([similarities], [good], { similarity: "rdm" })).models[0].r).toBeCloseTo(1, 5);
});

test("similarities without a diagonal are told by their triples", async () => {
  const good = matrix("good", 1, 16);
  const vectorOf = (bend) => good.values.flatMap((row, i) => row.slice(i + 1).map(bend));
  const ratings = { name: "ratings", values: vectorOf((value) => 9 - value) };
  await expect(fit([ratings], [good])).rejects.toThrow(/seems to hold similarities.*--similarity rdm/);
  await expect(fit([good], [ratings])).rejects.toThrow(/--similarity model.*--similarity none/);
  expect((await fit([ratings], [good], { similarity: "rdm", method: "cosine" })).models[0].r).toBeGreaterThan(0.95);
  expect((await fit([good], [ratings], { similarity: "none" })).models[0].r).toBeCloseTo(-1, 5);
  expect((await fit([good], [{ name: "distances", values: vectorOf((value) => value) }])).models[0].r).toBeCloseTo(
    1,
    5,
  );
  const noise = normals(2, 200, 120).map((values, at) => ({ name: `sub-${at}`, values }));
  expect((await fit(noise, [good])).subjects).toBe(200);
});
