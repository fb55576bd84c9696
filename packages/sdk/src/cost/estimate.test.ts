import fc from "fast-check";
import { expect, test } from "vitest";
import { analyses } from "../analyses/list.js";
import { estimateCost } from "../registry/run.js";
import { GRID, image, images, inBrain, npy, range, tableOf, text, valuesOn } from "../study/testing/files.js";
import { fitDemand } from "./estimate.js";

const N = 40;
const BRAIN = valuesOn(GRID, inBrain).reduce((a, b) => a + b);
const named = (name) => analyses.find((each) => each.name === name);
const study = { maps: images(N), table: tableOf(N) };
const correlating = (sources, options = {}) =>
  estimateCost(named("correlate"), sources, { score: "score", ...options });

const cases = {
  correlate: [study, { score: "score" }],
  apply: [{ ...study, weights: images(1) }, { score: "score" }],
  plan: [{}, { r: 0.3 }],
  audit: [{}, { r: 0.8, n: 20, k: 10, voxels: 50_000 }],
  clustsim: [{}, { grid: [40, 40, 40], voxel: 2, fwhm: 6 }],
  replicate: [study, { score: "score" }],
  simulate: [{}, { name: "circular" }],
  inspect: [study, {}],
  reliability: [{ test: study.maps, retest: study.maps }, {}],
  extract: [{ bold: images(2) }, {}],
  rsa: [study, { searchlight: 6 }],
  decode: [study, { target: "score" }],
  demo: [{}, {}],
};

test.each(Object.keys(cases))("%s has an estimate made of finite numbers", async (name) => {
  const estimate = await estimateCost(named(name), ...cases[name]);
  expect(Object.values(estimate).filter((value) => typeof value === "number" && !(value >= 0 && value < 1e15))).toEqual(
    [],
  );
  expect(estimate.seconds > 0).toBe(name !== "plan");
});

test("the size of a study comes from two of its files", async () => {
  const read = new Set();
  const maps = study.maps.map((file) => ({ ...file, stream: () => read.add(file.name) && file.stream() }));
  expect(await correlating({ ...study, maps })).toMatchObject({ people: N, features: BRAIN });
  expect(read.size).toBe(2);
});

test("binary maps are costed as they are held, at a bit for each value", async () => {
  const maps = study.maps.map(({ name }) => image(name, inBrain));
  expect((await correlating({ ...study, maps })).valueBytes).toBe(Math.ceil((N * BRAIN) / 8));
});

test("masks, stacks, arrays and tables of features are sized too", async () => {
  const half = (x, y, z) => inBrain(x, y, z) * Number(x > 0);
  const masked = await correlating({ ...study, mask: [image("mask.nii", half)] });
  expect(masked.features).toBe(valuesOn(GRID, half).reduce((a, b) => a + b));
  const squares = npy("all.npy", [N, 10, 10], range(100 * N));
  expect(await correlating({ ...study, maps: [squares] })).toMatchObject({ people: N, features: 45 });
  const turned = npy("all.npy", [300, N], range(300 * N));
  expect(await correlating({ ...study, maps: [turned] })).toMatchObject({ people: N, features: 300 });
  const columns = text("all.csv", Array(N).fill(range(30)));
  expect(await correlating({ ...study, maps: [columns] })).toMatchObject({ people: N, features: 30 });
});

test("whatever is said to fit stays within the budget, and the least budget fits", () => {
  const size = fc.integer({ min: 0, max: 8e9 });
  const demands = fc.record({ work: size, values: size, held: size, perThread: size, batches: size });
  const offers = fc.record({ threads: fc.integer({ min: 1, max: 64 }), memory: size, store: fc.boolean() });
  fc.assert(
    fc.property(demands, offers, (demand, offer) => {
      const { fits, memoryBytes, leastMemoryBytes } = fitDemand(demand, offer);
      expect(memoryBytes <= offer.memory).toBe(fits);
      expect(fitDemand(demand, { ...offer, memory: leastMemoryBytes }).memoryBytes).toBeLessThanOrEqual(
        leastMemoryBytes,
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
