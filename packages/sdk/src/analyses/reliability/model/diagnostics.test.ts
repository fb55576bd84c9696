import { expect, test } from "vitest";
import { randomAt } from "../../../resampling/random.js";
import { diagnose, tailEss } from "./diagnostics.js";

function autoregressive(memory: number, chain: number, length = 4000): Float64Array {
  const random = randomAt(1, "chain", chain);
  let value = random.normal();
  return new Float64Array(length).map(() => {
    value = memory * value + Math.sqrt(1 - memory ** 2) * random.normal();
    return value;
  });
}
const four = (memory: number) => [0, 1, 2, 3].map((chain) => autoregressive(memory, chain));

test.each([0, 0.5, 0.9])("chains with autocorrelation %f have the effective size that theory gives", (memory) => {
  const { rhat, ess } = diagnose(four(memory));
  expect(ess / ((16_000 * (1 - memory)) / (1 + memory))).toBeCloseTo(1, 0.5);
  expect(rhat).toBeLessThan(1.01);
});

test("the effective size depends on ranks alone", () => {
  const skewed = four(0.5).map((chain) => chain.map((value) => Math.exp(5 * value)));
  expect(diagnose(skewed).ess).toBe(diagnose(four(0.5)).ess);
  expect(tailEss(skewed)).toBe(tailEss(four(0.5)));
});

test.each([
  ["is elsewhere", (value: number) => value + 0.6],
  ["is wider", (value: number) => 2 * value],
  ["drifts", (value: number, step: number) => value + step / 2000 - 1],
  ["is stuck", () => 0],
  ["is not a number", () => Number.NaN],
])("R-hat fails when one chain %s", (_, change) => {
  const [first, ...others] = four(0);
  expect(diagnose([first.map(change), ...others]).rhat).toBeGreaterThan(1.01);
});
