import { describe, expect, test } from "vitest";
import { randomAt, shuffle } from "../../../resampling/random.js";
import { present } from "../present/index.js";
import { simulateTrials, trueReliability, type World } from "../testing/simulate.js";
import { reliability, type Trials } from "./from-trials.js";

const simulate = (world: Partial<World> = {}, seed = 0) =>
  simulateTrials({ people: 21, trials: [15, 22], r: 0.8, noiseRatio: 2, df: 5, ...world }, randomAt(seed, "trials", 0));
const resultOf = async (trials: Trials, options = {}, context = {}) =>
  (await reliability(trials, options, { threads: 1, ...context })).result;

function rowsOf(trials: ReturnType<typeof simulate>, rows: number[]): Trials {
  const pick = (values: number[]) => rows.map((row) => values[row]);
  const { subject, session, condition, regions } = trials;
  return {
    subject: pick(subject),
    session: pick(session),
    condition: pick(condition),
    regions: [{ name: "y", values: pick(regions[0].values) }],
  };
}
const where = (trials: ReturnType<typeof simulate>, keeps: (row: number) => boolean) =>
  rowsOf(trials, [...trials.subject.keys()].filter(keeps));
const codes = ({ warnings }) => warnings.map(({ code }) => code);

describe("in a large sample", () => {
  const world = { people: 500, trials: [8, 12], r: 0.8, noiseRatio: 2, df: 5, noiseSpread: 0.2 };
  const trials = simulate(world);
  const truth = trueReliability(world);

  test("the ICC is attenuated, the model is not, and the projection joins them", async () => {
    const { icc, hierarchical, projection, internalConsistency, splitHalf } = await resultOf(trials, { draws: 500 });
    // Three standard errors each.
    expect(Math.abs(icc.consistency - truth.icc)).toBeLessThan(0.11);
    expect(Math.abs(internalConsistency.r - truth.consistency)).toBeLessThan(0.09);
    expect(Math.abs(splitHalf.r - truth.consistency)).toBeLessThan(0.12);
    expect(Math.abs(hierarchical.r - 0.8)).toBeLessThan(0.16);
    expect(hierarchical.ci[0]).toBeGreaterThan(icc.consistencyCi[1]);
    expect(Math.abs(hierarchical.df - 5)).toBeLessThan(0.6);
    expect(hierarchical.noiseRatio).toBeCloseTo(2, 0);
    const at = (count: number) => projection.curve.find((point) => point.trials === count).r;
    expect(at(20)).toBeCloseTo(icc.consistency, 1);
    expect(at(320)).toBeCloseTo(hierarchical.r, 0.8);
    for (const { trials, r } of projection.curve) expect(r >= 0.7).toBe(trials >= projection.trialsNeeded);
  });

  test("the model removes trial noise from a correlation with a score", async () => {
    const ids = trials.effects.map((_, person) => `sub-${person + 1}`);
    const score = { name: "anxiety", ids, values: trials.effects.map(([, second]) => 50 + 10 * second) };
    const result = await resultOf({ ...trials, score }, { sessions: ["1"], draws: 500 });
    expect(Math.abs(result.score.observed.r - 0.8 * Math.sqrt(truth.consistency))).toBeLessThan(0.09);
    expect(Math.abs(result.score.hierarchical.r - 0.8)).toBeLessThan(0.1);
  });
});

test("threads, the order of the rows and other regions change no bit of the model", async () => {
  const trials = simulate({ people: 28, trials: [60, 60] });
  const { hierarchical } = await resultOf(trials);
  expect((await resultOf(trials, {}, { threads: 3 })).hierarchical).toEqual(hierarchical);
  const shuffled = rowsOf(trials, shuffle([...trials.subject.keys()], randomAt(1, "rows", 0)));
  expect((await resultOf(shuffled)).hierarchical).toEqual(hierarchical);
  const other = { name: "other", values: trials.regions[0].values.toReversed() };
  const { regions } = await resultOf({ ...trials, regions: [other, ...trials.regions] });
  expect(regions[1].hierarchical).toEqual({ ...hierarchical, histogram: undefined });
  expect((await resultOf(trials, { seed: 1 })).hierarchical.r).not.toBe(hierarchical.r);
});

test("units, a large common effect and the direction of the contrast do not matter", async () => {
  const trials = simulate();
  const values = trials.regions[0].values.map((value, row) => 1e4 + (value + 500 * trials.condition[row]) / 1000);
  const [plain, changed] = [
    await resultOf(trials),
    await resultOf({ ...trials, regions: [{ name: "y", values }] }, { contrast: ["0", "1"] }),
  ];
  expect(changed.icc.consistency).toBeCloseTo(plain.icc.consistency, 6);
  expect(changed.hierarchical.r).toBeCloseTo(plain.hierarchical.r, 1.3);
});

test("one wild trial wrecks the ICC and hardly moves the Student model", async () => {
  const trials = simulate({ noiseRatio: 1 });
  const wild = { ...trials, regions: [{ name: "y", values: trials.regions[0].values.with(3, 2000) }] };
  const [clean, result] = [await resultOf(trials), await resultOf(wild)];
  expect(result.icc.consistency).toBeLessThan(0.2);
  expect(Math.abs(result.hierarchical.r - clean.hierarchical.r)).toBeLessThan(0.06);
});

test("chains are lengthened until they pass, and give no number if they may not be", async () => {
  const longer = await resultOf(simulate(), { draws: 25 });
  expect(longer.hierarchical.draws).toBeGreaterThan(25);
  expect(longer.hierarchical.worst.ess).toBeGreaterThanOrEqual(400);
  const cut = await resultOf(simulate(), { draws: 25, maxDraws: 25 });
  expect(cut.hierarchical).toMatchObject({ r: null, ci: null, converged: false, determined: false });
  expect(codes(cut)).toEqual(["not-converged"]);
  expect(present(cut).headline.join(" ")).toMatch(/did not converge/);
});

test("a vague posterior is called undetermined, and the headline leaves its median out", async () => {
  const result = await resultOf(simulate({ noiseRatio: 30 }));
  expect(codes(result)).toEqual(["undetermined"]);
  expect(present(result).headline.join(" ")).toMatch(/sessions is not determined by these data: anything from/);
});

test("people who lack a session or a condition are named, and only the model keeps them", async () => {
  const trials = simulate();
  const { subject, session, condition } = trials;
  const lacks = (row: number) =>
    session[row] === 2 && (subject[row] === 3 || (subject[row] === 7 && condition[row] === 1));
  const result = await resultOf(where(trials, (row) => !lacks(row)));
  expect(result).toMatchObject({ subjects: 19, hierarchical: { subjects: 21, converged: true } });
  expect(result.dropped).toEqual([
    { id: "3", reason: "no values in session 2" },
    { id: "7", reason: 'no "1" trials in session 2' },
  ]);
  expect(codes(result)).toEqual(["missing-condition", "missing-session"]);
});

test("one session is refused as test and retest, and otherwise gives reliability within it", async () => {
  const trials = simulate();
  const first = where(trials, (row) => trials.session[row] === 1);
  await expect(resultOf(first)).rejects.toMatchObject({ code: "one-session" });
  const result = await resultOf({ ...first, session: undefined });
  expect(result.icc ?? result.hierarchical).toBeUndefined();
  expect(result.internalConsistency).toEqual((await resultOf(trials, { hierarchical: false })).internalConsistency);
  expect(codes(result)).toEqual(["one-session"]);
});

test("accuracies, where some people make no error, fall back to one normal noise", async () => {
  const trials = simulate({ trials: [40], noiseRatio: 1 });
  const values = trials.regions[0].values.map((value) => Number(value > 0));
  const result = await resultOf({ ...trials, regions: [{ name: "correct", values }] });
  expect(result.hierarchical).toMatchObject({ converged: true, noise: "normal", equalNoise: true });
  expect(codes(result)).toContain("tied-trials");
});

test("many regions report progress in regions, and a constant one is left blank", async () => {
  const trials = simulate({ people: 8, trials: [4, 4] });
  const regions = Array.from({ length: 34 }, (_, at) => ({
    name: `p${at}`,
    values: trials.regions[0].values.map((y) => at * y),
  }));
  const seen: number[] = [];
  const onProgress = ({ done, total }) => seen.push(done / total);
  const result = await resultOf({ ...trials, regions }, { draws: 50, maxDraws: 50 }, { onProgress });
  expect(result.regions.map(({ icc }) => Boolean(icc))).toEqual(regions.map((_, at) => at > 0));
  expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  expect(seen.at(-1)).toBe(1);
});
