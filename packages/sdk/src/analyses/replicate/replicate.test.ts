import fc from "fast-check";
import { expect, test } from "vitest";
import { designOf } from "../../design/design.js";
import { randomAt } from "../../resampling/random.js";
import { criticalR } from "../../stats/distributions.js";
import { dot, meanOf, orthonormalise, unitResidual } from "../../stats/linear.js";
import { createStudy } from "../../study/from-arrays.js";
import { simulated } from "../correlate/testing/studies.js";
import { drawStudy, effectOfZ, noiseMaps, normals, truePower } from "../simulate/populations.js";
import { designColumns, drawSamples } from "./draws.js";
import { apparentPowerOnNoise } from "./on-noise.js";
import { present } from "./present.js";
import { replicate } from "./replicate.js";

/** Refits the whole model in one sample. */
function plainFit(maps, model, sample, alpha) {
  const pick = (values) => Float64Array.from(sample, (person) => values[person]);
  const basis = orthonormalise(model.covariates.map(pick)).filter((column) => column.some(Boolean));
  const score = unitResidual(pick(model.score), basis);
  const r = maps[0].map((_, v) => {
    const residual = unitResidual(pick(maps.map((map) => map[v])), basis);
    return residual ? dot(residual, score) : 0;
  });
  return { r, passes: r.map((value) => Math.abs(value) > criticalR(alpha, sample.length - basis.length - 1)) };
}

test.each([[{}], [{ covariates: ["age"] }], [{ covariates: ["age", "motion"], site: "site" }]])(
  "the curves match a plain refit of every resample, with %j",
  async (design) => {
    const { maps, withColumns } = simulated({ people: 60, features: 37, planted: 12, strength: 0.5 });
    // The last site is so small that many samples lack it.
    const study = withColumns({ site: maps.map((_, i) => (i > 57 ? 9 : i % 3)) });
    const options = {
      score: "score",
      ...design,
      sizes: [16, 30, 60],
      resamples: 12,
      alpha: [0.1, 0.01],
      permutations: 0,
    };
    const { result } = await replicate(study, options);
    const { models, structure } = designOf(study, { ...design, score: ["score"] });
    const { whole, pairs } = drawSamples(designColumns(models[0]), structure, result.settings, () => []);

    for (const { alpha, curves, significant } of [result, ...result.otherThresholds]) {
      const full = plainFit(
        maps,
        models[0],
        maps.map((_, i) => i),
        alpha,
      );
      expect(significant).toBe(full.passes.filter(Boolean).length);
      const features = (keep) => full.r.flatMap((_, v) => (keep(v) ? v : []));
      for (const point of curves) {
        const fits = ({ picks, count }) =>
          Array.from({ length: count }, (_, draw) =>
            plainFit(maps, models[0], picks.subarray((draw * picks.length) / count).subarray(0, point.n), alpha),
          );
        const draws = fits(whole);
        const rate = (among, holds) =>
          meanOf(features(among).flatMap((v) => draws.map((draw) => Number(holds(draw, v)))));
        expect(point.apparentPower).toBeCloseTo(
          rate(
            (v) => full.passes[v],
            (draw, v) => draw.passes[v],
          ),
          9,
        );
        expect(point.falsePositive).toBeCloseTo(
          rate(
            (v) => !full.passes[v],
            (draw, v) => draw.passes[v],
          ),
          9,
        );
        const flips = [1, -1].map((sign) =>
          rate(
            (v) => sign * full.r[v] > 0,
            (draw, v) => sign * draw.r[v] < 0,
          ),
        );
        expect(point.signError).toBeCloseTo(meanOf(flips.filter(Number.isFinite)), 9);
        expect(point.meanSquare).toBeCloseTo(
          rate(
            () => true,
            (draw, v) => draw.r[v] ** 2,
          ),
          5,
        );
        const inflated = features((v) => full.passes[v]).flatMap((v) => {
          const again = draws.filter((draw) => draw.passes[v] && draw.r[v] * full.r[v] > 0);
          return again.length ? meanOf(again.map((draw) => Number(draw.r[v] / full.r[v] > 1.5))) : [];
        });
        expect(point.inflation).toBeCloseTo(meanOf(inflated), 9);

        const shares = pairs.map((pair) => {
          if (point.n > 30) return null;
          const all = fits(pair);
          return meanOf(
            all.flatMap((fit, draw) => features((v) => fit.passes[v]).map((v) => Number(all[draw ^ 1].passes[v]))),
          );
        });
        expect([point.replication, point.splitReplication]).toEqual(shares);
      }
    }
  },
);

test("on noise, resampling claims about 64% power and the estimate does not", async () => {
  const study = await drawStudy(200, { effects: new Float64Array(1225) }, randomAt(1, "test", 0));
  const { result } = await replicate(study, { score: "score", alpha: 0.05, permutations: 40 });
  expect(result.curves.at(-1).apparentPower).toBeGreaterThan(0.55);
  expect(result.sameSize.power).toBeLessThan(0.12);
  expect(result.sameSize.powerCi[0]).toBe(0.05);
  expect(present(result).headline.join(" ")).toContain("cannot be told from noise");
});

test("with effects of every size, the estimate is near the truth", async () => {
  const random = randomAt(2, "test", 0);
  const population = { effects: normals(2000, random).map((z, v) => effectOfZ(v < 20 ? 15 : 2 * z, 400)) };
  const study = await drawStudy(400, population, random);
  const { result, observed } = await replicate(study, { score: "score", resamples: 0, permutations: 0 });
  for (const threshold of [result, ...result.otherThresholds]) {
    for (const { n, power } of threshold.curves) {
      expect(Math.abs(power - truePower(population, observed, threshold, n))).toBeLessThan(0.08);
    }
  }
});

test("siblings who resemble each other do not look like findings", async () => {
  const random = randomAt(3, "test", 0);
  const [shared, own] = [await noiseMaps(80, 1500, random), await noiseMaps(160, 1500, random)];
  const family = own.map((_, i) => i >> 1);
  const scores = normals(80, random);
  const maps = own.map((map, i) => map.map((value, v) => value / 2 + shared[i >> 1][v]));
  const study = createStudy({ maps, columns: { family, score: family.map((f) => scores[f] + random.normal() / 2) } });
  const options = { score: "score", resamples: 20, permutations: 0 };
  const ignored = (await replicate(study, { ...options, ignoreGroups: true })).result;
  const declared = (await replicate(study, { ...options, family: "family" })).result;
  expect(ignored.sameSize.power).toBeGreaterThan(0.15);
  expect(declared.designEffect).toBeGreaterThan(1.5);
  expect(declared.sameSize.power).toBeLessThan(0.1);
  expect(declared.curves.find(({ n }) => n === 79).splitReplication).toBeLessThan(0.08);
});

test("with no finding there is no power, rather than a power of zero", async () => {
  const { result } = await replicate(simulated({}).study, { score: "score", covariates: "age", alpha: 1e-9 });
  expect(result.curves.at(-1)).toMatchObject({ power: null, apparentPower: null, inflation: null });
  expect(present(result).headline[0]).toMatch(/^0 of 67/);
});

test("the report counts a surface's features as vertices", async () => {
  const { result } = await replicate(simulated({}).study, { score: "score", permutations: 0, resamples: 0 });
  const words = JSON.stringify(present({ ...result, featureKind: "vertex" }));
  expect(words.match(/67 vert\w+/g)).toEqual(["67 vertices", "67 vertices"]);
});

test("threads do not change the result", async () => {
  const study = await drawStudy(120, { effects: new Float64Array(9000).fill(0.2, 0, 500) }, randomAt(4, "test", 0));
  const [one, two] = await Promise.all(
    [1, 2].map((threads) => replicate(study, { score: "score", permutations: 40, resamples: 40 }, { threads })),
  );
  expect({ ...one.result, timing: 0 }).toEqual({ ...two.result, timing: 0 });
});

test("at the study's own size, noise shows over 50% power at every threshold", () => {
  expect(apparentPowerOnNoise(0.05, 1)).toBeCloseTo(0.6374, 4);
  fc.assert(
    fc.property(fc.double({ min: 1e-12, max: 0.5, noNaN: true }), (alpha) => {
      expect(apparentPowerOnNoise(alpha, 1)).toBeGreaterThan(0.5);
      expect(apparentPowerOnNoise(alpha, 0) / alpha).toBeCloseTo(1, 6);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([
  [{ sizes: [4], covariates: ["age"] }, "--sizes"],
  [{ sizes: [100_000] }, "--sizes"],
  [{ permutations: 5 }, "--permutations"],
  [{ score: "group" }, "3 groups"],
])("%j is refused", async (options, culprit) => {
  const study = simulated({}).withColumns({ group: Array.from({ length: 30 }, (_, i) => "abc"[i % 3]) });
  await expect(replicate(study, { score: "score", ...options })).rejects.toThrow(culprit);
});
