import { expect, test } from "vitest";
import { sourceOf } from "../../formats/source.js";
import { runAnalysis } from "../../registry/run.js";
import { correlate } from "../correlate/correlate.js";
import { simulated } from "../correlate/testing/studies.js";
import { planAnalysis } from "./descriptor.js";
import { plan } from "./plan.js";
import { present } from "./present.js";

const planned = (options) => plan(options).result;
const { study } = simulated({ people: 60, planted: 12, strength: 0.5 });
const earlier = (await correlate(study, { score: "score", covariates: "age", permutations: 200 })).result;

test("unreliability, many tests, covariates and drop-out each ask for more people", () => {
  expect(planned({ r: 0.3, reliability: [0.8, 0.7] })).toMatchObject({ n: 153, ceiling: expect.closeTo(0.74833, 5) });
  expect(planned({ r: 0.1, tests: 500_000 }).n).toBe(3786);
  expect(planned({ r: -0.3, covariates: 6, dropOut: 0.1 })).toMatchObject({ n: 90, recruit: 100, observableR: -0.3 });
});

test("given n, it finds the power", () => {
  const result = planned({ r: 0.3, n: 20 });
  expect(result.power).toBeCloseTo(0.2539, 3);
  expect(present(result).headline[0]).toBe("20 people give 25% power to detect r = .30 (two-sided α = .05).");
});

test("a perfect correlation needs the fewest people there can be", () => {
  expect(planned({ r: 1 })).toMatchObject({ n: 4, power: expect.closeTo(1, 5), typeM: expect.closeTo(1, 5) });
});

test("a budget buys more trials when people are dear or trials are noisy", () => {
  const options = { r: 0.3, reliability: [0.8, 0.4], budget: 100_000, costPerson: 200, costTrial: 2, trials: 100 };
  const { best, curve } = planned(options).budget;
  // The optimum of n × reliability is the square root of the cost ratio times the noise of one trial.
  expect(Math.abs(best.trials - Math.sqrt((200 / 2) * 100 * (0.6 / 0.4)))).toBeLessThan(5);
  expect(best.power).toBe(Math.max(...curve.map(({ power }) => power)));
  expect(best.recruit * (200 + 2 * best.trials)).toBeLessThanOrEqual(100_000);
  expect(planned({ ...options, costPerson: 800 }).budget.best.trials).toBeGreaterThan(best.trials);
  expect(planned({ ...options, reliability: [0.8, 0.8] }).budget.best.trials).toBeLessThan(best.trials);
});

test("a saved result is planned from its held-out effect, as correlate itself does", async () => {
  const from = [sourceOf("result.json", JSON.stringify(earlier))];
  const { result } = await runAnalysis(planAnalysis, { from }, { reliability: "0.5,0.5" });
  expect(result.observableR).toBe(earlier.heldOut.r);
  expect(result.from.plan).toEqual(earlier.plan);
  expect(result.n).toBe(earlier.plan.nFrozen);
  expect(result.from.nAssured).toBeGreaterThan(result.n);
  for (const { power, ci } of result.curve) expect(ci[0] <= power + 1e-6 && power <= ci[1] + 1e-6).toBe(true);
});

test("a held-out effect below zero leaves the sample size unbounded", () => {
  const result = planned({ from: { ...earlier, heldOut: { r: -0.1, ci: [-0.4, 0.2] } } });
  expect(result).toMatchObject({ n: null, from: { nAssured: null } });
  expect(present(result).headline[1]).toContain("unbounded");
});

test.each([
  [{ r: 1.2 }, "--r cannot be"],
  [{ r: 0 }, "no study of up to"],
  [{}, "--r is missing"],
  [{ r: 0.3, reliability: [0, 0.8] }, "--reliability cannot be 0"],
  [{ r: 0.3, power: 1 }, "No number of people"],
  [{ r: 0.3, power: 0.01 }, "--power"],
  [{ r: 0.3, tail: "negative" }, "looks away"],
  [{ r: 0.3, n: 6, covariates: 4 }, "at least 8 people"],
  [{ r: 0.3, budget: 100 }, "--cost-person is missing"],
  [{ r: 0.3, reliability: [1, 1], budget: 10, costPerson: 5, costTrial: 1, trials: 5 }, "does not pay"],
  [{ r: 0.3, from: earlier }, "--r and --from"],
  [{ from: { ...earlier, heldOut: undefined } }, "circular r"],
  [{ from: planned({ r: 0.3 }) }, "a result of plan"],
])("impossible input %# is refused", (options, message) => {
  expect(() => plan(options)).toThrow(message);
});
