import fc from "fast-check";
import { expect, test } from "vitest";
import { runtime } from "#platform/runtime";
import { createKernel } from "../../engine/kernel.js";
import { randomAt } from "../../resampling/random.js";
import { normalUpperTail } from "../../stats/distributions.js";
import { blurCovariance, gaussianTaps } from "../../stats/gaussian.js";
import { noiseTaps, smoothNoise } from "./smooth-noise.js";

const kernel = await createKernel(await runtime.loadKernel());

test("a pass of the blur matches a plain loop at any length and stride", () => {
  const cases = [fc.integer({ min: 1, max: 90 }), fc.integer({ min: 1, max: 7 }), fc.integer({ min: 0, max: 6 })];
  fc.assert(
    fc.property(...cases, (count, stride, fwhm) => {
      const taps = gaussianTaps(fwhm);
      const radius = taps.length - 1;
      const values = Float32Array.from({ length: count + 2 * radius * stride }, randomAt(0, "blur", count).normal);
      const [source, target] = [kernel.put(Float32Array, values), kernel.reserve(4 * count + 4)];
      kernel.convolve(source + 4 * radius * stride, target, count, stride, kernel.put(Float32Array, taps), radius);
      const blurred = kernel.view(Float32Array, target, count + 1);
      for (let i = 0; i < count; i++) {
        let sum = 0;
        for (let k = -radius; k <= radius; k++) sum += taps[Math.abs(k)] * values[i + (radius + k) * stride];
        expect(blurred[i]).toBeCloseTo(sum, 5);
      }
      expect(blurred[count]).toBe(0);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("unblurred noise is normal from the middle to the far tails", () => {
  const field = smoothNoise(kernel, [200, 200, 100], [0, 0, 0]).draw(randomAt(0, "noise", 0));
  for (const cut of [0, 0.2, 1, 2, 3, 3.7, 4.05, 4.3]) {
    let [above, below] = [0, 0];
    for (let i = 0; i < field.length; i++) {
      if (field[i] > cut) above++;
      else if (field[i] < -cut) below++;
    }
    const expected = field.length * normalUpperTail(cut);
    for (const count of [above, below]) expect(Math.abs(count - expected)).toBeLessThan(4 * Math.sqrt(expected));
  }
});

test("a corner has variance 1, and each axis has its own smoothness", () => {
  const fwhm = [2, 4, 1];
  const noise = smoothNoise(kernel, [3, 2, 2], fwhm);
  const fields = Array.from({ length: 8000 }, (_, index) => noise.draw(randomAt(0, "noise", index)).slice());
  const covariance = (offset) => fields.reduce((sum, field) => sum + field[0] * field[offset], 0) / fields.length;
  const expected = [1, ...fwhm.map((width) => blurCovariance(noiseTaps(width), 1))];
  // Three standard errors of a variance from 8,000 values.
  for (const [i, offset] of [0, 1, 3, 6].entries())
    expect(Math.abs(covariance(offset) - expected[i])).toBeLessThan(0.047);
});
