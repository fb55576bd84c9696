import { expect, test } from "vitest";
import { withKernel } from "../../engine/local.js";
import { encodeNifti } from "../../formats/nifti/write.js";
import { sourceOf } from "../../formats/source.js";
import { runAnalysis } from "../../registry/run.js";
import { randomAt } from "../../resampling/random.js";
import { normalUpperQuantile } from "../../stats/distributions.js";
import { meanOf } from "../../stats/linear.js";
import { box, facesIn } from "../correlate/testing/studies.js";
import { clustsim } from "./clustsim.js";
import { clustsimAnalysis } from "./descriptor.js";
import { smoothNoise } from "./smooth-noise.js";

const fields = (shape, fwhm, count) =>
  withKernel((kernel) => {
    const noise = smoothNoise(kernel, shape, fwhm);
    return Array.from({ length: count }, (_, index) => noise.draw(randomAt(0, "cluster-noise", index)).slice());
  });

function clusterSizes(passes: boolean[], faces) {
  return passes.flatMap((_, start) => {
    if (!passes[start]) return [];
    const members = new Set([start]);
    for (const voxel of members) {
      passes[voxel] = false;
      for (const next of faces(voxel)) if (passes[next]) members.add(next);
    }
    return members.size;
  });
}

const small = { grid: [9, 7, 5], voxel: 2, fwhm: 5, p: 0.05, k: 6, iterations: 40 };

test.each(["both", "positive"])("clusters in a mask match a flood fill, with tail %s", async (tail) => {
  const mask = Array.from({ length: 315 }, (_, voxel) => Number(voxel % 11 !== 3));
  const { result } = await clustsim({ ...small, mask, tail });
  const cut = normalUpperQuantile(tail === "both" ? 0.025 : 0.05);
  const signed = (await fields(small.grid, [2.5, 2.5, 2.5], 40)).map((field) =>
    [1, -1].map((sign) =>
      clusterSizes(
        mask.map((inside, v) => inside && sign * field[v] > cut),
        facesIn(9, 7, 5),
      ),
    ),
  );
  const maps = tail === "both" ? signed.map((sides) => sides.flat()) : signed.flat().slice(0, 40);
  const rateAt = (k) => maps.filter((sizes) => sizes.some((size) => size >= k)).length / 40;
  expect(result.alpha).toBe(rateAt(6));
  expect(rateAt(result.kRequired)).toBeLessThanOrEqual(0.05);
  expect(rateAt(result.kRequired - 1)).toBeGreaterThan(0.05);
  const kept = maps.map((sizes) => sizes.reduce((sum, size) => sum + (size >= 6 ? size : 0), 0));
  expect(result.voxelRate).toBeCloseTo(meanOf(kept) / result.voxels, 12);
});

test("looser thresholds and wider neighbourhoods make larger clusters", async () => {
  const { thresholds } = (await clustsim({ ...small, p: [0.01, 0.05], neighbours: ["6", "26"], iterations: 200 }))
    .result;
  const sizes = thresholds.map(({ meanLargest }) => meanLargest);
  expect(sizes).toEqual([...new Set(sizes)].sort((a, b) => a - b));
});

test("threads do not change the result", async () => {
  const options = { ...small, grid: [30, 30, 20], iterations: 601, tail: "positive" };
  const [one, two] = await Promise.all([1, 2].map((threads) => clustsim(options, { threads })));
  expect(one.result.thresholds).toEqual(two.result.thresholds);
});

test("smoothness is recovered from residuals whose means and variances differ by voxel", async () => {
  const { grid } = box(24, 22, 20);
  const maps = await fields(grid.shape, [2, 4, 3], 10);
  const residuals = maps.map((map, i) => {
    const values = map.map((value, v) => (v < 500 ? Number.NaN : (v % 7) + value * (1 + (v % 3))));
    return sourceOf(`res-${i}.nii`, encodeNifti(grid, values));
  });
  const { result } = await runAnalysis(clustsimAnalysis, { residuals }, { iterations: 20 });
  for (const [axis, mm] of [4, 8, 6].entries())
    expect(Math.abs(result.settings.fwhm[axis] / mm - 1)).toBeLessThan(0.06);
  expect(result.voxels).toBe(24 * 22 * 20 - 500);
  await expect(runAnalysis(clustsimAnalysis, { residuals }, { fwhm: 8 })).rejects.toThrow("already decides");
  await expect(runAnalysis(clustsimAnalysis, { residuals: residuals.slice(0, 3) }, {})).rejects.toThrow("3 maps");
});

test("a mask file gives the grid and the voxel size, and its empty border costs nothing", async () => {
  const { grid } = box(11, 7, 6);
  const values = Uint8Array.from({ length: 462 }, (_, v) => Number(v % 11 > 1 && v >= 77));
  const { grid: _, voxel: __, ...options } = small;
  const { result } = await runAnalysis(
    clustsimAnalysis,
    { mask: [sourceOf("mask.nii", encodeNifti(grid, values))] },
    options,
  );
  expect(result.thresholds).toEqual((await clustsim(small)).result.thresholds);
});

test.each([
  [{ grid: undefined }, "--grid is missing"],
  [{ fwhm: undefined }, "--fwhm is missing"],
  [{ voxel: [2, 2] }, "one value, or three"],
  [{ grid: [2000, 2000, 2000] }, "the limit is"],
  [{ mask: new Uint8Array(315) }, "no voxel"],
  [{ alpha: 0.001 }, "at least 1000"],
])("impossible input %# is refused", async (options, message) => {
  await expect(clustsim({ ...small, ...options })).rejects.toThrow(message);
});
