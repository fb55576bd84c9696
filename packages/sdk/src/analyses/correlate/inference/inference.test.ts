import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { designOf } from "../../../design/design.js";
import { putGraph } from "../../../engine/graph.js";
import { withKernel } from "../../../engine/local.js";
import { drawAt } from "../../../resampling/shuffles.js";
import { criticalR, rToT, twoSidedP } from "../../../stats/distributions.js";
import { createStudy } from "../../../study/from-arrays.js";
import { neighboursOf } from "../../../study/neighbours.js";
import { correlate } from "../correlate.js";
import { components, featuresOf, partialR, residual, steppedTfce, sum, welchT } from "../testing/reference.js";
import { box, facesIn, simulated } from "../testing/studies.js";
import { drawNulls } from "./null-draws.js";
import { enhance } from "./spatial.js";
import { weightedFit } from "./weighted-fit.js";

const mapOnly = { heldOut: false, permutations: 0 };
const largestGap = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));

describe("observed maps", () => {
  test("r is the partial correlation, for awkward numbers of people and features", async () => {
    const sizes = [fc.integer({ min: 6, max: 41 }), fc.integer({ min: 1, max: 70 })];
    await fc.assert(
      fc.asyncProperty(...sizes, async (people, features) => {
        const { study, maps, score, age, motion, intercept } = simulated({ people, features });
        const { maps: out } = await correlate(study, { score: "score", covariates: ["age", "motion"], ...mapOnly });
        const expected = featuresOf(maps).map((x) => partialR(x, score, [intercept, age, motion]));
        expect(largestGap(out.layers.r, expected)).toBeLessThan(2e-7);
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test("two groups get Welch's t, or Student's on request", async () => {
    const { maps, withColumns, intercept } = simulated({ people: 23 });
    const inSecond = maps.map((_, i) => i % 3 === 0);
    const study = withColumns({ group: inSecond.map((second) => (second ? "patient" : "control")) });
    const welch = await correlate(study, { score: "group", ...mapOnly });
    expect(welch.result.model).toMatchObject({
      test: "two-group",
      statistic: "welch-v",
      groups: ["control", "patient"],
    });
    expect(
      largestGap(
        welch.maps.layers.t,
        featuresOf(maps).map((x) => welchT(x, inSecond)),
      ),
    ).toBeLessThan(1e-5);
    const student = await correlate(study, { score: "group", variance: "equal", ...mapOnly });
    const expected = featuresOf(maps).map((x) => rToT(partialR(x, inSecond.map(Number), [intercept]), 21));
    expect(largestGap(student.maps.layers.t, expected)).toBeLessThan(1e-5);
  });

  test("an F test compares the models with and without its terms", async () => {
    const { study, maps, score, age, motion, intercept } = simulated({});
    const { maps: out, result } = await correlate(study, {
      formula: "score + motion + age",
      score: "score + motion",
      permutations: 0,
    });
    const squares = (x, columns) => sum(residual(x, columns).map((value) => value ** 2));
    const expected = featuresOf(maps).map((x) => {
      const left = squares(x, [intercept, age, score, motion]);
      return (squares(x, [intercept, age]) - left) / 2 / (left / 26);
    });
    expect(largestGap(out.layers.t, expected)).toBeLessThan(1e-4);
    expect(result.heldOut).toBeUndefined();
  });

  test("an interaction is tested beyond its main effects", async () => {
    const { study, maps, score, age, intercept } = simulated({});
    const { maps: out } = await correlate(study, { formula: "score * age", score: "age:score", ...mapOnly });
    const both = score.map((value, i) => value * age[i]);
    expect(
      largestGap(
        out.layers.r,
        featuresOf(maps).map((x) => partialR(x, both, [intercept, score, age])),
      ),
    ).toBeLessThan(2e-7);
  });

  test("ranks give Spearman's correlation, ties averaged", async () => {
    const { maps, score, intercept } = simulated({});
    const coarse = maps.map((map) => map.map(Math.round));
    const ranks = (values) =>
      values.map((value) => sum(values.map((other) => (other < value) + (other === value) / 2)));
    const study = createStudy({ maps: coarse, columns: { score } });
    const { maps: out } = await correlate(study, { score: "score", method: "rank", ...mapOnly });
    expect(
      largestGap(
        out.layers.r,
        featuresOf(coarse).map((x) => partialR(ranks(x), ranks(score), [intercept])),
      ),
    ).toBeLessThan(2e-7);
  });

  test("a constant feature has r = 0, and a large offset costs nothing", async () => {
    const { maps, score, intercept } = simulated({ features: 3 });
    const shifted = maps.map(([a, b]) => [7.3, Math.fround(a + 5000), b]);
    const { maps: out } = await correlate(createStudy({ maps: shifted, columns: { score } }), {
      score: "score",
      ...mapOnly,
    });
    expect(out.layers.r[0]).toBe(0);
    expect(out.layers.r[1]).toBeCloseTo(partialR(featuresOf(shifted)[1], score, [intercept]), 6);
  });
});

describe("null draws", () => {
  const shape = [13, 14, 12];
  const touching = facesIn(...shape);

  test("are the same whatever a feature's unit and offset, and leave out one that does not vary", async () => {
    const { maps, score, age, intercept } = simulated({ people: 23, features: 3 });
    const exponent = fc.integer({ min: -30, max: 30 });
    await fc.assert(
      fc.asyncProperty(exponent, exponent, fc.integer({ min: -5000, max: 5000 }), async (first, second, offset) => {
        const moved = maps.map(([a, b, c], i) =>
          [(a + offset) * 10 ** first, b * 10 ** second, c, 7.3, age[i] + offset].map(Math.fround),
        );
        const study = createStudy({ maps: moved, columns: { score, age } });
        const { models, structure } = designOf(study, { score: ["score"], covariates: ["age"] });
        const shuffler = { structure, seed: 4, kind: "shuffle" };
        const { maxt } = await drawNulls(
          study.rows,
          models[0],
          { methods: ["maxt"], tail: 0, shuffler, draws: 20 },
          0,
          {},
        );
        const varying = featuresOf(moved).slice(0, 3);
        const expected = Array.from(maxt, (_, draw) => {
          const drawn = [...drawAt(shuffler, 1 + draw, models[0].probes)[0]];
          const unit = (x) => x.map((value) => value / Math.hypot(...x));
          return Math.max(...varying.map((x) => Math.abs(partialR(unit(x), drawn, [intercept, age]))));
        });
        expect(largestGap(maxt, expected)).toBeLessThan(5e-5);
      }),
      { seed: 2, numRuns: 20 },
    );
  });

  test.each([0, 1, -1])("match a plain refit of each draw, with tail %i", async (tail) => {
    const { study, maps, age, intercept } = simulated({ people: 21, features: 13 * 14 * 12, layout: box(...shape) });
    const { models, structure } = designOf(study, { score: ["score"], covariates: ["age"] });
    const shuffler = { structure, seed: 4, kind: "shuffle" };
    const methods = ["maxt", "cluster", "tfce", "fdr"];
    const neighbours = neighboursOf(study.space);
    const nulls = await drawNulls(
      study.rows,
      models[0],
      { methods, tail, shuffler, draws: 5, clusterP: 0.1, neighbours },
      0,
      {},
    );
    const cut = criticalR(tail ? 0.2 : 0.1, 18);
    for (let draw = 0; draw < 5; draw++) {
      const shuffled = [...drawAt(shuffler, draw + 1, models[0].probes)[0]];
      const rs = featuresOf(maps)
        .map((x) => partialR(x, shuffled, [intercept, age]))
        .map((r) => (r * tail < 0 ? 0 : r));
      const clusters = components(rs, cut, touching);
      const masses = clusters.map((members) => sum(members.map((v) => Math.abs(rToT(rs[v], 18)) - rToT(cut, 18))));
      expect(nulls.maxt[draw]).toBeCloseTo(Math.max(...rs.map(Math.abs)), 4);
      expect(nulls.cluster[draw]).toBe(Math.max(...clusters.map((members) => members.length)));
      expect(nulls.mass[draw] / Math.max(...masses)).toBeCloseTo(1, 3);
      expect(nulls.tfce[draw] / Math.max(...(await enhance(Float32Array.from(rs), neighbours, tail, 18)))).toBeCloseTo(
        1,
        3,
      );
    }
    expect(sum([...nulls.fdr])).toBe(5 * maps[0].length);
  });

  test("under sign flips, Welch's t is that of the flipped residuals", async () => {
    const { maps, withColumns } = simulated({ people: 19 });
    const inSecond = maps.map((_, i) => i < 6);
    const study = withColumns({ group: inSecond.map(Number) });
    const { models, structure } = designOf(study, { score: ["group"] });
    const shuffler = { structure, seed: 2, kind: "flip" };
    const nulls = await drawNulls(study.rows, models[0], { methods: ["maxt"], tail: 0, shuffler, draws: 6 }, 0, {});
    const { readers, writers, leverages } = weightedFit(study.rows, models[0]);
    const weights = Array.from(readers[0], (value) => value * writers[0][0]);
    expect(sum(weights)).toBeCloseTo(1, 9);
    const aboutWeightedMean = (x) =>
      x.map((value, i) => (value - sum(x.map((other, j) => other * weights[j]))) / Math.sqrt(1 - leverages[i]));
    for (const [draw, largest] of nulls.maxt.entries()) {
      const flipped = (x) => [...drawAt(shuffler, draw + 1, [aboutWeightedMean(x)])[0]];
      expect(rToT(largest, 17)).toBeCloseTo(
        Math.max(...featuresOf(maps).map((x) => Math.abs(welchT(flipped(x), inSecond)))),
        2,
      );
    }
  });

  test("few people have every sign flip counted, so a perfect effect gets the smallest possible p", async () => {
    const maps = [1.1, 0.9, 1.05, 0.95, 1.2, 0.8, 1].map((value) => [value, value - 1]);
    const study = createStudy({ maps, columns: {} });
    const both = await correlate(study, { oneSample: true, heldOut: false });
    expect(both.result.settings).toMatchObject({ enumerated: true, permutations: 63 });
    expect(both.result.peak.pFwe).toBe(2 / 128);
    const positive = await correlate(study, { oneSample: true, heldOut: false, tail: "positive" });
    expect(positive.result.peak.pFwe).toBe(1 / 128);
  });

  test("FDR by permutation comes close to Benjamini-Hochberg on Gaussian data", async () => {
    const { study } = simulated({ people: 60, features: 400, planted: 40, strength: 0.5 });
    const { maps } = await correlate(study, { score: "score", covariates: "age", correct: "fdr", heldOut: false });
    const ps = Array.from(maps.layers.r, (r) => twoSidedP(r, 57));
    const stepUp = ps.map((p) => (400 * p) / ps.filter((other) => other <= p).length);
    const qs = ps.map((p) => Math.min(...stepUp.filter((_, v) => ps[v] >= p)));
    expect(largestGap(maps.layers.p_fdr, qs)).toBeLessThan(0.01);
  });

  test("a second score makes the correction stricter, and clusters are numbered on", async () => {
    const { study } = simulated({ features: 120, planted: 5, layout: box(4, 5, 6) });
    const options = { heldOut: false, permutations: 500, correct: "cluster", clusterP: 0.05 };
    const one = await correlate(study, { score: "score", ...options });
    const two = await correlate(study, { score: ["score", "motion"], ...options });
    expect(two.result.corrections[1].critical).toBeGreaterThan(one.result.corrections[1].critical);
    const ids = [two.result, ...two.result.otherScores].flatMap(({ clusters }) => clusters.map(({ id }) => id));
    expect(ids).toEqual(ids.map((_, index) => index + 1));
  });
});

describe("TFCE", () => {
  const toR = (heights, df) => Float32Array.from(heights, (t) => t / Math.sqrt(t * t + df));
  const neighboursIn = (...shape) =>
    neighboursOf({
      layout: box(...shape),
      elements: Int32Array.from({ length: shape[0] * shape[1] * shape[2] }, (_, v) => v),
    });

  test("gives the integral worked by hand for a line", async () => {
    const scores = await enhance(toR([0, 1, 3, 2, 0, 2], 20), neighboursIn(6, 1, 1), 0, 20);
    expect(largestGap(scores, [0, 0.5774, 10.2105, 3.8772, 0, 2.6667])).toBeLessThan(1e-4);
  });

  test("is what a stepped sum converges on", async () => {
    const heights = simulated({ features: 120 }).maps[0];
    const exact = await enhance(toR(heights, 20), neighboursIn(4, 5, 6), 0, 20);
    const gaps = [0.1, 0.01, 0.001].map((step) => largestGap(exact, steppedTfce(heights, facesIn(4, 5, 6), step)));
    expect(gaps[1]).toBeLessThan(gaps[0] / 4);
    expect(gaps[2]).toBeLessThan(gaps[1] / 4);
  });

  test("of a null draw is the largest score of its map, on any graph and with plateaus", async () => {
    const graphs = fc.integer({ min: 2, max: 90 }).chain((features) =>
      fc.record({
        features: fc.constant(features),
        pairs: fc.array(fc.uniqueArray(fc.nat(features - 1), { minLength: 2, maxLength: 2 }), {
          minLength: 1,
          maxLength: 200,
        }),
        kind: fc.constantFrom("plain", "weighted", "edges"),
        levels: fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 200, maxLength: 200 }),
      }),
    );
    await fc.assert(
      fc.asyncProperty(graphs, async ({ features, pairs, kind, levels }) => {
        const touching = (v) => [...new Set(pairs.flatMap(([a, b]) => (a === v ? [b] : b === v ? [a] : [])))];
        const lists = kind === "edges" ? pairs : Array.from({ length: features }, (_, v) => touching(v));
        const neighbours = {
          start: Int32Array.from([...lists, []], (_, v) => lists.slice(0, v).flat().length),
          links: Int32Array.from(lists.flat()),
          ...(kind === "edges" && { nodes: features }),
          ...(kind === "weighted" && { weights: Float32Array.from(lists, (_, v) => 0.5 + (v % 3)) }),
        };
        const rounded = lists.map((_, v) => levels[v] * 3000);
        const map = Float32Array.from(rounded, (level) => level / 32767);
        const largest = await withKernel((kernel) => {
          const finder = kernel.createLargestTfce(putGraph(kernel, neighbours));
          return kernel.largestTfce(finder, kernel.put(Int16Array, rounded), 0.6, 20);
        });
        expect(largest).toBeCloseTo(Math.max(...(await enhance(map, neighbours, 0, 20))), 3);
      }),
      { seed: 5, numRuns: 150 },
    );
  });

  test("joins a connectome's edges through shared nodes", async () => {
    const pairs = [...Array(7).keys()].flatMap((a) => [...Array(a).keys()].map((b) => [a, b]));
    const [from, to] = [0, 1].map((end) => Int32Array.from(pairs, (pair) => pair[end]));
    const space = {
      layout: { kind: "edges", nodes: [..."abcdefg"], from, to },
      elements: Int32Array.from(pairs.keys()),
    };
    const sharing = (edge) =>
      [...pairs.keys()].filter((other) => pairs[other].some((node) => pairs[edge].includes(node)));
    const heights = simulated({ features: 21 }).maps[1];
    const exact = await enhance(toR(heights, 20), neighboursOf(space), 0, 20);
    expect(largestGap(exact, steppedTfce(heights, sharing, 0.0005))).toBeLessThan(0.005);
  });
});
