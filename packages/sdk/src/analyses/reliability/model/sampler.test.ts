import { expect, test } from "vitest";
import { withKernel } from "../../../engine/local.js";
import { randomAt } from "../../../resampling/random.js";
import { calibrate, LARGEST_CHI_SQUARE } from "../testing/calibration.js";

/** For a whole shape, the gamma distribution's upper tail is a Poisson sum. */
function gammaAbove(x: number, shape: number): number {
  let [term, sum] = [Math.exp(-x), 0];
  for (let k = 1; k <= shape; k++) [sum, term] = [sum + term, (term * x) / k];
  return sum;
}

test.each([2, 3, 40])("gamma draws of shape %i follow their distribution into both tails", (shape) =>
  withKernel((kernel) => {
    const count = 2_000_000;
    const key = kernel.put(Uint32Array, Array.from({ length: 16 }, randomAt(1, "gamma", shape).bits));
    const target = kernel.reserve(4 * count);
    kernel.fillGamma(target, count, shape, key);
    const draws = kernel.view(Float32Array, target, count);
    for (const z of [-3, -2, -1, 0, 1, 2, 3, 4]) {
      const limit = shape * (1 - 1 / (9 * shape) + z / (3 * Math.sqrt(shape))) ** 3;
      const expected = gammaAbove(limit, shape);
      let above = 0;
      for (let i = 0; i < count; i++) above += Number(draws[i] > limit);
      expect(Math.abs(above / count - expected)).toBeLessThan(4 * Math.sqrt((expected * (1 - expected)) / count));
    }
  }),
);

// The full calibration, of every kind of model, is in the validation suite.
test("the truth ranks uniformly among the draws of every parameter", async () => {
  const { chiSquares } = await withKernel((kernel) => calibrate(kernel, { trials: [5, 10], student: true }, 100));
  expect(chiSquares.size).toBe(9);
  expect(Math.max(...chiSquares.values())).toBeLessThan(LARGEST_CHI_SQUARE);
});
