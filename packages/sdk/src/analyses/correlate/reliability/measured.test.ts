import { expect, test } from "vitest";
import { sourceOf } from "../../../formats/source.js";
import { runAnalysis } from "../../../registry/run.js";
import { randomAt } from "../../../resampling/random.js";
import { meanOf } from "../../../stats/linear.js";
import { reliability } from "../../reliability/index.js";
import { simulateTrials } from "../../reliability/testing/simulate.js";
import { correlate } from "../correlate.js";
import { correlateAnalysis } from "../descriptor.js";
import { present } from "../present/index.js";
import { populationOf, type RetestWorld, twoSessions } from "../testing/two-sessions.js";
import { derive } from "./carry.js";

const WORLD = {
  people: 80,
  retested: 80,
  features: 200,
  planted: 20,
  strength: 0.5,
  stable: 0.3,
  scoreReliability: 0.8,
};
const OPTIONS = { score: "score", covariates: "age", permutations: 0, repeats: 4, select: "top:20" };
const simulate = (change: Partial<RetestWorld> = {}, seed = 0) =>
  twoSessions({ ...WORLD, ...change }, randomAt(seed, "retest", 0));

test.each([
  ["an effect", {}],
  ["an effect and half of the people retested", { retested: 40 }],
  ["pure noise, where the region fits the first session by chance", { planted: 0, stable: 0 }],
])("with %s, the held-out score's reliability is that of its regions in the population", async (_, change) => {
  const errors: number[] = [];
  for (let seed = 0; seed < 30; seed++) {
    const { study, retest } = simulate(change, seed);
    const { result, regions } = await correlate(study, { ...OPTIONS, retest });
    errors.push(result.reliability.brain.r - populationOf({ ...WORLD, ...change }, regions.folds()).reliability);
  }
  // One study's error has an SD of about 0.1 at most.
  expect(Math.abs(meanOf(errors))).toBeLessThan((3 * 0.1) / Math.sqrt(30));
});

test("exact reliabilities only divide the interval, and uncertain ones widen it", () => {
  const heldOut = { r: 0.3, ci: [0.1, 0.45] as [number, number] };
  const exact = derive({ r: 0.8, from: "given" }, { r: 0.45, from: "given" }, heldOut);
  expect(exact.ceiling.ci).toEqual([expect.closeTo(0.6, 12), expect.closeTo(0.6, 12)]);
  expect(exact.disattenuated.ci).toEqual([expect.closeTo(0.1 / 0.6, 1.7), expect.closeTo(0.75, 1.7)]);
  const uncertain = derive({ r: 0.8, from: "given" }, { r: 0.45, ci: [0.1, 0.7], from: "icc" }, heldOut);
  expect(uncertain.ceiling.ci).toEqual([expect.closeTo(Math.sqrt(0.08), 1.5), expect.closeTo(Math.sqrt(0.56), 1.7)]);
  expect(uncertain.disattenuated.r).toBe(exact.disattenuated.r);
  expect(uncertain.disattenuated.ci[1]).toBeGreaterThan(0.9);
});

test("a saved result gives its ICC, never the model's correlation, and the report says what was measured", async () => {
  const trials = simulateTrials({ people: 30, trials: [10, 10], r: 0.9, noiseRatio: 1.5 }, randomAt(0, "saved", 0));
  const saved = (await reliability(trials)).result;
  const { study, retest } = simulate();
  const { result } = await correlate(study, { ...OPTIONS, retest, scoreReliability: saved, reliability: [0.1, 0.1] });
  const { score, brain, plan } = result.reliability;
  expect(score).toEqual({ r: saved.icc.consistency, ci: saved.icc.consistencyCi, from: "icc", subjects: 30 });
  expect(result.ceiling).toBe(Math.sqrt(score.r * brain.r));
  expect(result.heldOut.disattenuated.r).toBe(result.heldOut.r / result.ceiling);
  expect(plan.errorFree.n).toBeLessThan(plan.twoSessions.n);
  expect(plan.twoSessions.n).toBeLessThanOrEqual(result.plan.nFrozen);
  const { sections, methods } = present(result);
  expect(JSON.stringify(sections)).toMatch(
    /reliability of the held-out region score is.*uncertainty of the reliabilities.*averaged over two sessions/,
  );
  expect(methods.join(" ")).toMatch(/80 people with a second session/);
});

test("a reliability of zero or below gives no ceiling", async () => {
  const { study, retest } = simulate();
  const { result } = await correlate(study, {
    ...OPTIONS,
    retest: { ...retest, rows: retest.rows.map((row) => row.map((y) => -y)) },
  });
  expect(result.ceiling ?? result.heldOut.disattenuated).toBeUndefined();
  expect(result.warnings.map(({ code }) => code)).toContain("unreliable");
  expect(JSON.stringify(present(result).sections)).toMatch(/no ceiling to give/);
});

test("from files, the retest may hold some of the people, and a reliability may be a number or a result", async () => {
  const { study, retest, scores } = simulate({ retested: 30 });
  const tsv = (name: string, header: string[], rows: unknown[][]) => [
    sourceOf(name, [header, ...rows].map((row) => row.join("\t")).join("\n")),
  ];
  const header = ["participant_id", ...Array.from(study.rows[0], (_, feature) => `f${feature}`)];
  const [maps, second] = [study, retest].map(({ ids, rows }, at) =>
    tsv(
      `maps${at}.tsv`,
      header,
      ids.map((id, person) => [id, ...rows[person]]),
    ),
  );
  const table = tsv(
    "people.tsv",
    ["participant_id", "score", "age"],
    study.ids.map((id, person) => [id, ...study.table.columns.map(({ cells }) => cells[person])]),
  );
  const run = async (sources: object, options = {}) =>
    (await runAnalysis(correlateAnalysis, { maps, table, ...sources }, { ...OPTIONS, ...options })).result;

  const direct = await correlate(study, { ...OPTIONS, retest, scoreReliability: 0.8 });
  expect((await run({ retest: second }, { scoreReliability: "0.8" })).reliability).toEqual(direct.result.reliability);
  const subject = [...scores[0].keys(), ...scores[0].keys()];
  const saved = await reliability({
    subject,
    session: subject.map((_, row) => Number(row >= 40)),
    regions: [{ name: "y", values: scores.flat() }],
  });
  const file = [sourceOf("result.json", JSON.stringify(saved.result))];
  expect((await run({ brainReliability: file })).reliability.brain.r).toBe(saved.result.icc.consistency);

  await expect(run({ retest: maps })).rejects.toThrow(/same as their first map/);
  await expect(run({ retest: second }, { heldOut: false })).rejects.toThrow(/--no-held-out/);
  await expect(run({}, { scoreReliability: "nowhere.json" })).rejects.toThrow(/result.json that exists/);
  await expect(run({ scoreReliability: [sourceOf("result.json", JSON.stringify(direct.result))] })).rejects.toThrow(
    /result of correlate/,
  );
});
