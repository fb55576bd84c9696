import { describe, expect, test } from "vitest";
import { designOf } from "../../../design/design.js";
import { makeFolds } from "../../../resampling/folds.js";
import { drawAt } from "../../../resampling/shuffles.js";
import { criticalR } from "../../../stats/distributions.js";
import { createStudy } from "../../../study/from-arrays.js";
import { correlate } from "../correlate.js";
import { components, featuresOf, heldOutR, mean, partialR, residual, strongest, sum } from "../testing/reference.js";
import { box, facesIn, simulated } from "../testing/studies.js";
import { shuffleFolds } from "./shuffled-folds.js";

const orBest = (region, rs) => (region.length ? region : strongest(rs, 1));
const passing = (p) => (rs, df) =>
  orBest(
    [...rs.keys()].filter((v) => Math.abs(rs[v]) > criticalR(p, df)),
    rs,
  );
const rules = {
  "p:0.05": passing(0.05),
  "p:0.0001": passing(0.0001),
  "top:7": (rs) => strongest(rs, 7),
  "cluster:3": (rs, df) =>
    orBest(
      components(rs, criticalR(0.05, df), facesIn(17, 18, 14))
        .filter((members) => members.length >= 3)
        .flat(),
      rs,
    ),
};

function foldsOf(study, repeats) {
  const { structure } = designOf(study, { score: ["score"] });
  return makeFolds({ folds: "5", repeats, seed: 0 }, study.table, structure).folds;
}

describe("the held-out r", () => {
  test.each(Object.keys(rules))("follows its definition under %s, across tiles", async (select) => {
    const { study, maps, score, age, intercept } = simulated({
      people: 23,
      features: 17 * 18 * 14,
      planted: 4,
      layout: box(17, 18, 14),
    });
    const { result } = await correlate(study, {
      score: "score",
      covariates: "age",
      select,
      clusterP: 0.05,
      repeats: 2,
      permutations: 0,
    });
    expect(result.heldOut.r).toBeCloseTo(heldOutR(maps, score, [intercept, age], foldsOf(study, 2), rules[select]), 5);
  });

  test("of a mean is not centred, and comes as Cohen's d", async () => {
    const { maps, intercept } = simulated({});
    const raised = maps.map((map) => map.map((value, v) => Math.fround(value + (v < 5 ? 0.8 : 0))));
    const study = createStudy({ maps: raised, columns: { score: maps.map((_, i) => i) } });
    const { heldOut } = (await correlate(study, { oneSample: true, select: "p:0.05", repeats: 2, permutations: 0 }))
      .result;
    expect(heldOut.r).toBeCloseTo(heldOutR(raised, intercept, [], foldsOf(study, 2), rules["p:0.05"], false), 5);
    expect(heldOut.d).toBeCloseTo(heldOut.r / Math.sqrt(1 - heldOut.r ** 2), 9);
  });

  test("ignores lesions that only the test people have", async () => {
    const { maps, score, intercept } = simulated({ people: 20, features: 200 });
    const lesions = maps.map((map) => map.map((value) => Number(value > 1.7)));
    const study = createStudy({ maps: lesions, columns: { score } });
    const { result } = await correlate(study, { score: "score", select: "p:0.05", repeats: 3, permutations: 0 });
    expect(result.heldOut.r).toBeCloseTo(heldOutR(lesions, score, [intercept], foldsOf(study, 3), rules["p:0.05"]), 5);
  });

  test("of each null draw is that of the shuffled score", async () => {
    const { study, maps, age, intercept } = simulated({ people: 25, features: 90 });
    const { models, structure } = designOf(study, { score: ["score"], covariates: ["age"] });
    const [shuffler, folds] = [{ structure, seed: 3, kind: "shuffle" }, foldsOf(study, 2)];
    const selection = {
      rows: study.rows,
      model: models[0],
      rule: { kind: "top", count: 7 },
      tail: 0,
      folds: [...folds, []],
    };
    const { heldOut } = await shuffleFolds(selection, shuffler, 5, {});
    for (const [draw, r] of heldOut.entries()) {
      const shuffled = [...drawAt(shuffler, draw, models[0].probes)[0]];
      expect(r).toBeCloseTo(heldOutR(maps, shuffled, [intercept, age], folds, rules["top:7"]), 5);
    }
  });

  test.each(["shuffle", "flip"])("of a %s draw adds up regions that pass a cut, over many candidates", async (kind) => {
    const { study, maps, age, intercept } = simulated({ people: 26, features: 700 });
    const { models, structure } = designOf(study, { score: ["score"], covariates: ["age"] });
    const [shuffler, folds] = [{ structure, seed: 3, kind }, foldsOf(study, 2)];
    const rule = { kind: "p", p: 0.05 };
    const selection = { rows: study.rows, model: models[0], rule, tail: 0, folds: [...folds, []] };
    const { heldOut } = await shuffleFolds(selection, shuffler, 3, {});
    const [covariates, score] = [[intercept, age], [...models[0].probes[0]]];
    for (const [draw, r] of heldOut.entries()) {
      const drawn = (values) => [...drawAt(shuffler, draw, [values])[0]];
      if (kind === "shuffle")
        expect(r).toBeCloseTo(heldOutR(maps, drawn(score), covariates, folds, rules["p:0.05"]), 5);
      else {
        const flipped = featuresOf(maps).map((x) => drawn(residual(x, covariates)));
        // Under flips a feature's training length is taken before the covariates are fitted again.
        const pick = (_, df, training) => {
          const within = (values) => training.map((person) => values[person]);
          const probe = residual(within(score), covariates.map(within));
          const length = (values) => Math.hypot(...values);
          const rs = flipped.map(
            (x) => sum(within(x).map((value, i) => value * probe[i])) / length(within(x)) / length(probe),
          );
          return rules["p:0.05"](rs, df);
        };
        expect(r).toBeCloseTo(heldOutR(featuresOf(flipped), score, covariates, folds, pick), 5);
      }
    }
  });

  test("averages zero on noise, where the circular r is as large as shuffled scores make it", async () => {
    const results = [];
    for (let seed = 0; seed < 100; seed++) {
      const { study } = simulated({ features: 300, seed });
      results.push((await correlate(study, { score: "score", covariates: "age", permutations: 19 })).result);
    }
    // One study's held-out r has an SD near .17, so this is three standard errors.
    expect(Math.abs(mean(results.map(({ heldOut }) => heldOut.r)))).toBeLessThan(0.051);
    const [circular, shuffled] = ["circular", "shuffled"].map((kind) => mean(results.map((result) => result[kind].r)));
    expect(circular).toBeGreaterThan(0.5);
    expect(Math.abs(circular - shuffled)).toBeLessThan(0.03);
  });

  test("finds a planted effect", async () => {
    const { study } = simulated({ people: 80, features: 3000, planted: 20, strength: 0.5 });
    const { heldOut } = (await correlate(study, { score: "score", covariates: "age", permutations: 99 })).result;
    expect(heldOut.ci[0]).toBeGreaterThan(0.5);
    expect(heldOut.p).toBe(0.01);
  });
});

test("the circular r is that of the selected features' signed sum", async () => {
  const { study, maps, score, age, intercept } = simulated({});
  const { result, regions } = await correlate(study, {
    score: "score",
    covariates: "age",
    select: "p:0.1",
    permutations: 0,
  });
  const { features, signs } = regions.circular;
  const signal = maps.map((map) => sum(Array.from(features, (v, j) => map[v] * signs[j])));
  expect(features.length).toBe(result.circular.features);
  expect(result.circular.r).toBeCloseTo(partialR(signal, score, [intercept, age]), 6);
});

test.each(["p:0.01", "p:1e-9"])(
  "the circular region under %s is the same with and without the folds",
  async (select) => {
    const { study } = simulated({ features: 3000, planted: 9 });
    const run = (heldOut) => correlate(study, { score: "score", select, heldOut, permutations: 0 });
    const [withFolds, without] = [await run(true), await run(false)];
    expect(without.regions.circular).toEqual(withFolds.regions.circular);
    expect(without.result.circular.r).toBeCloseTo(withFolds.result.circular.r, 6);
  },
);
