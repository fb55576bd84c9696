import { describe, expect, test } from "vitest";
import { randomAt } from "../../resampling/random.js";
import { createStudy } from "../../study/from-arrays.js";
import { correlate } from "./correlate.js";
import { featuresOf, mean, partialR } from "./testing/reference.js";
import { box, simulated } from "./testing/studies.js";

const withoutTiming = ({ result: { timing: _, ...result }, maps }) => ({ result, layers: maps.layers });
const quick = { score: "score", covariates: "age", permutations: 99 };

describe("the result", () => {
  const large = simulated({ people: 50, features: 12_000, planted: 60, layout: box(20, 24, 25) });
  const everything = {
    ...quick,
    permutations: 1700,
    heldOutPermutations: 200,
    correct: "maxt,cluster,fdr",
    method: "rank",
  };

  test("has the same bits on one, two and three threads", async () => {
    const [one, ...more] = await Promise.all(
      [1, 2, 3].map((threads) => correlate(large.study, everything, { threads })),
    );
    for (const other of more) expect(JSON.stringify(withoutTiming(other))).toBe(JSON.stringify(withoutTiming(one)));
  });

  test("does not depend on the order in which people are given", async () => {
    const { maps, score, age } = simulated({});
    const ids = maps.map((_, i) => `sub-${i}`);
    const reversed = {
      ids: ids.toReversed(),
      maps: maps.toReversed(),
      columns: { score: score.toReversed(), age: age.toReversed() },
    };
    const forward = await correlate(createStudy({ ids, maps, columns: { score, age } }), quick);
    expect(withoutTiming(await correlate(createStudy(reversed), quick))).toEqual(withoutTiming(forward));
  });

  test("is never finished after an abort, and the next run is unharmed", async () => {
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === "Permuting" && controller.abort();
    const long = { ...quick, permutations: 1_000_000 };
    await expect(correlate(large.study, long, { signal: controller.signal, onProgress })).rejects.toMatchObject({
      name: "AbortError",
    });
    expect((await correlate(large.study, { ...quick, heldOut: false, permutations: 1700 })).result.peak.pFwe).toBe(
      1 / 1701,
    );
  });

  test("holds no NaN when a feature equals the score", async () => {
    const { maps, score } = simulated({});
    const { result } = await correlate(
      createStudy({ maps: maps.map((map, i) => [...map, score[i]]), columns: { score } }),
      { score: "score", permutations: 99 },
    );
    JSON.stringify(result, (key, value) => {
      if (typeof value === "number") expect(Number.isFinite(value), key).toBe(true);
      return value;
    });
    expect(result.peak.r).toBeCloseTo(1, 6);
  });
});

describe("the cluster table", () => {
  test("numbers clusters as the label image does, and names them from an atlas", async () => {
    const { study } = simulated({ people: 60, features: 600, planted: 20, layout: box(10, 10, 6) });
    const atlas = {
      name: "halves",
      labels: Int32Array.from({ length: 600 }, (_, v) => (v < 15 ? 1 : 2)),
      names: { 1: "front", 2: "back" },
    };
    const { result, maps } = await correlate(study, { ...quick, correct: "cluster", atlas });
    for (const { id, size, peak } of result.clusters) {
      expect(maps.layers.clusters.filter((label) => label === id)).toHaveLength(size);
      expect(maps.layers.clusters[peak.feature]).toBe(id);
    }
    const regions = [
      { name: "front", share: 0.75 },
      { name: "back", share: 0.25 },
    ];
    expect(result.clusters[0]).toMatchObject({
      sign: 1,
      size: 20,
      volumeMm3: 160,
      pFwe: 0.01,
      survives: true,
      regions,
    });
  });

  test("lists each surviving feature when there are no neighbours, and refuses cluster tests there", async () => {
    const { study } = simulated({ people: 60, planted: 3 });
    const { result } = await correlate(study, quick);
    expect(result.clusters.map(({ peak }) => peak.index).sort()).toEqual([0, 1, 2]);
    await expect(correlate(study, { ...quick, correct: "tfce" })).rejects.toMatchObject({ code: "no-neighbours" });
  });
});

describe("the corrected effect", () => {
  const correctedOf = async (options) =>
    (await correlate(simulated(options).study, { ...quick, heldOut: false, permutations: 0 })).result.peak;

  test("of a peak in noise is near zero", async () => {
    const peaks = await Promise.all([...Array(20).keys()].map((seed) => correctedOf({ features: 2000, seed })));
    expect(mean(peaks.map(({ r }) => Math.abs(r)))).toBeGreaterThan(0.55);
    expect(mean(peaks.map(({ corrected }) => Math.abs(corrected.r)))).toBeLessThan(0.1);
  });

  test("of a clear effect covers the truth, as a correlation and as a slope", async () => {
    const { r, corrected } = await correctedOf({ people: 300, features: 2000, planted: 50, strength: 0.5 });
    expect(corrected.r).toBeLessThan(r);
    for (const [[low, high], truth] of [
      [corrected.ci, 0.5 / Math.hypot(1, 0.5)],
      [corrected.slopeCi, 0.5],
    ]) {
      expect(low).toBeLessThan(truth);
      expect(high).toBeGreaterThan(truth);
    }
  });
});

describe("beside the search", () => {
  const { study, maps, score, age, intercept } = simulated({ planted: 5 });
  const rOf = (signal) => partialR(signal, score, [intercept, age]);

  test("a region chosen beforehand is measured by its mean", async () => {
    const { result } = await correlate(study, { ...quick, roi: { name: "first", features: Int32Array.of(0, 1, 9) } });
    expect(result.roi.r).toBeCloseTo(rOf(maps.map((map) => mean([map[0], map[1], map[9]]))), 9);
    expect(result.roi.p).toBe(0.01);
  });

  test("a localiser takes each person's own top features", async () => {
    const localiser = createStudy({
      maps: maps.map((map, i) => map.map((_, v) => -Math.abs(v - i - 0.4))),
      columns: {},
    });
    const { result } = await correlate(study, { ...quick, localiser, localiserTop: 2 });
    expect(result.localiser.r).toBeCloseTo(rOf(maps.map((map, i) => map[i] + map[i + 1])), 9);
  });

  test("other runs that repeat the maps repeat the circular r", async () => {
    const { result } = await correlate(study, { ...quick, otherRuns: study });
    expect(result.otherRuns.r).toBeCloseTo(result.circular.r, 6);
  });

  test("reliabilities give the ceiling and the disattenuated r", async () => {
    const { result } = await correlate(study, { ...quick, reliability: [0.7, 0.8] });
    expect(result.ceiling).toBeCloseTo(0.74833, 5);
    expect(result.heldOut.disattenuated.r).toBeCloseTo(result.heldOut.r / result.ceiling, 12);
    await expect(correlate(study, { ...quick, reliability: [0, 0.8] })).rejects.toMatchObject({
      code: "bad-reliability",
    });
  });

  test("an influential person is named, with the r that is left without them", async () => {
    const odd = maps.map((map, i) => [i === 4 ? 30 : map[0]]);
    const { result } = await correlate(createStudy({ maps: odd, columns: { score, age } }), quick);
    const others = (values) => values.filter((_, i) => i !== 4);
    const [{ id, rWithout }] = result.model.influential;
    expect(id).toBe("5");
    expect(rWithout).toBeCloseTo(
      partialR(others(featuresOf(odd)[0]), others(score), [others(intercept), others(age)]),
      9,
    );
  });

  test("the global signal is said to explain an effect only when it does", async () => {
    const noise = simulated({ people: 120, features: 400, planted: 10, seed: 2 });
    const random = randomAt(0, "global", 0);
    const shifts = noise.score.map((value) => 0.4 * (value + random.normal()));
    const shifted = simulated({ people: 120, features: 400, seed: 2 }).maps.map((map, i) =>
      map.map((value) => value + shifts[i]),
    );
    const global = await correlate(
      createStudy({ maps: shifted, columns: { score: noise.score, age: noise.age } }),
      quick,
    );
    expect(global.result.global.explains).toBe(true);
    expect((await correlate(noise.study, quick)).result.global.explains).toBe(false);
  });

  test("eleven people are too few to hold any out", async () => {
    await expect(correlate(simulated({ people: 11 }).study, quick)).rejects.toThrow("Too few people: 11");
    expect((await correlate(simulated({ people: 12 }).study, quick)).result.settings.folds).toBe("4");
  });
});
