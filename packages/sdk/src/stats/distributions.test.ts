import fc from "fast-check";
import { expect, test } from "vitest";
import { criticalR, twoSidedP } from "./distributions.js";

test("the critical r has the p that was asked for, however far out", () => {
  const [depth, df] = [fc.double({ min: 0.001, max: 100, noNaN: true }), fc.integer({ min: 1, max: 1e6 })];
  fc.assert(
    fc.property(depth, df, fc.integer({ min: 1, max: 50 }), (depth, df, terms) => {
      const r = criticalR(10 ** -depth, df, terms);
      expect(twoSidedP(r - 1e-11, df, terms)).toBeGreaterThanOrEqual(10 ** -depth);
      expect(twoSidedP(r + 1e-11, df, terms)).toBeLessThanOrEqual(10 ** -depth);
    }),
    { seed: 1, numRuns: 500 },
  );
});
