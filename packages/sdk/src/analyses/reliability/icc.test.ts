import fc from "fast-check";
import { expect, test } from "vitest";
import { randomAt } from "../../resampling/random.js";
import { intraclass, upperF } from "./icc.js";

/** Shrout and Fleiss's table of six targets, a judge to a row. */
const judges = [
  [9, 6, 8, 7, 10, 6],
  [2, 1, 4, 1, 5, 2],
  [5, 3, 6, 2, 6, 4],
  [8, 2, 8, 6, 9, 7],
];
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 3.7));

test("every form and interval of Shrout and Fleiss's example", () => {
  const icc = intraclass(judges);
  expect([icc.oneWay, ...icc.oneWayCi]).toEqual(near([0.1657, -0.1329, 0.7226]));
  expect([icc.agreement, ...icc.agreementCi]).toEqual(near([0.2898, 0.0188, 0.7611]));
  expect([icc.consistency, ...icc.consistencyCi]).toEqual(near([0.7148, 0.3425, 0.9459]));
  const { oneWay, agreement, consistency } = icc.ofMean;
  expect([oneWay, agreement, consistency].map((r) => r.toFixed(2))).toEqual(["0.44", "0.62", "0.91"]);
});

test("F quantiles agree with scipy.stats.f.isf", () => {
  expect(upperF(5, 15)).toBeCloseTo(3.576415, 5);
  expect(upperF(1, 1)).toBeCloseTo(647.789, 2);
});

test("people with a missing value are left out", () => {
  expect(intraclass(judges.map((row, judge) => [...row, judge ? 3 : Number.NaN]))).toEqual(intraclass(judges));
});

test("identical sessions give 1, a shift harms only agreement, and reversal gives -1", () => {
  const scores = [1, 4, 2, 8];
  expect(intraclass([scores, scores])).toMatchObject({ consistency: 1, agreementCi: [1, 1], consistencyCi: [1, 1] });
  const shifted = intraclass([scores, scores.map((score) => score + 5)]);
  expect(shifted.consistency).toBe(1);
  expect(shifted.agreement).toBeLessThan(0.5);
  expect(intraclass([scores, scores.map((score) => -score)])).toMatchObject({
    consistency: -1,
    ofMean: { consistency: -1 },
  });
});

test.each([
  [[[1, 2, 3]]],
  [
    [
      [1, 2],
      [2, 1],
    ],
  ],
  [
    [
      [1, 1, 1],
      [2, 2, 2],
    ],
  ],
  [
    [
      [1, 2, 3],
      [1, 2],
    ],
  ],
])("%j is refused", (sessions) => {
  expect(() => intraclass(sessions)).toThrow(/An ICC needs/);
});

test("units do not matter, and every interval holds its estimate", () => {
  const property = fc.property(
    fc.nat(),
    fc.integer({ min: 3, max: 30 }),
    fc.integer({ min: 2, max: 4 }),
    (seed, people, k) => {
      const random = randomAt(seed, "table", 0);
      const sessions = Array.from({ length: k }, () => Array.from({ length: people }, random.normal));
      const icc = intraclass(sessions);
      const rescaled = intraclass(sessions.map((values) => values.map((value) => 1e6 - 30 * value)));
      for (const form of ["consistency", "agreement", "oneWay"] as const) {
        expect(rescaled[form]).toBeCloseTo(icc[form], 6);
        expect(icc[`${form}Ci`][0]).toBeLessThanOrEqual(icc[form]);
        expect(icc[`${form}Ci`][1]).toBeGreaterThanOrEqual(icc[form]);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});
