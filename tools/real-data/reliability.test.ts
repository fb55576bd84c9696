import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { centred, dot, unitResidual } from "../../packages/sdk/src/stats/linear.js";
import { cli, data, truer } from "./harness.js";

const expectWithin = (values: number[], expected: number[], tolerance: number) => {
  for (const [at, value] of values.entries()) expect(Math.abs(value - expected[at])).toBeLessThanOrEqual(tolerance);
};

describe("Hedge, Powell and Sumner (2018), with Rouder and Haaf's (2019) exclusions", () => {
  const file = (task: string) => data("hedge2018", `${task}.csv`);

  /** Those with more than 10% errors in any session of either task. */
  function careless(): string[] {
    const cells = new Map<string, { subject: string; errors: number; trials: number }>();
    for (const task of ["stroop", "flanker"]) {
      for (const line of readFileSync(file(task), "utf8").trim().split("\n").slice(1)) {
        const [subject, session, , , , correct] = line.split(",");
        const cell = cells.get(`${task} ${subject} ${session}`) ?? { subject, errors: 0, trials: 0 };
        cells.set(`${task} ${subject} ${session}`, {
          subject,
          errors: cell.errors + 1 - Number(correct),
          trials: cell.trials + 1,
        });
      }
    }
    return [
      ...new Set([...cells.values()].flatMap(({ subject, errors, trials }) => (errors > trials / 10 ? subject : []))),
    ];
  }
  const rule = `correct = 1 and rt >= 0.25 and rt <= 1.5 and trial > 10 and (block > 1 or trial > 25) and subject not in (${careless()})`;
  const run = (task: string, ...more: string[]) =>
    truer(
      "reliability",
      "--trials",
      file(task),
      "--condition",
      "condition",
      "--contrast",
      "2,0",
      "--value",
      "rt",
      "--where",
      rule,
      ...more,
    );

  test.each([
    ["stroop", 0.72, [0.43, 0.91]],
    ["flanker", 0.68, [0.36, 0.9]],
  ])("%s has the published %f under their model", async (task, r, ci) => {
    const { subjects, hierarchical } = await run(task, "--noise", "normal", "--equal-noise");
    expect(subjects).toBe(53);
    expectWithin([hierarchical.r], [r], 0.02);
    expectWithin(hierarchical.ci, ci, 0.04);
  });

  test.each([
    ["stroop", 0.73, [0.47, 0.9], 5.2],
    ["flanker", 0.68, [0.4, 0.85], 3],
  ])("%s has %f and heavy tails under the default model", async (task, r, ci, df) => {
    const { hierarchical } = await run(task);
    expectWithin([hierarchical.r], [r], 0.02);
    expectWithin(hierarchical.ci, ci, 0.04);
    expectWithin([hierarchical.df], [df], 0.2);
  });

  test("the Stroop ICCs are those of plain means", async () => {
    const { icc, trials } = await run("stroop", "--no-hierarchical");
    expect(trials * 106).toBeCloseTo(43_408, 6);
    expectWithin([icc.agreement, icc.consistency, ...icc.consistencyCi], [0.4714, 0.5442, 0.3232, 0.7088], 1e-4);
  });
});

describe("Bang and Fleming's (2018) single-trial betas", () => {
  const flags = () => ["reliability", "--trials", data("bang2018-trial-roi", "trials.csv"), "--where", "excluded = 0"];
  const halves = ["--session", "run", "--sessions", "1+2,3+4"];

  test("the coherence effect does not repeat between runs, and the model claims nothing", async () => {
    const result = await truer(...flags(), ...halves, "--condition", "coherence", "--value", "V5,rlPFC");
    for (const { icc, hierarchical } of result.regions) {
      expect(icc.consistencyCi[0]).toBeLessThan(0);
      expect(hierarchical).toMatchObject({ converged: true, determined: false });
    }
  });

  test.each([
    ["preSMA", ["--condition", "coherence"], -0.1278],
    ["IPS", [], 0.6157],
  ])("people's values in %s correlate between the halves as they do in numpy", async (region, contrast, r) => {
    const { points } = await truer(...flags(), ...halves, ...contrast, "--value", region, "--no-hierarchical");
    const [first, second] = points.map((values) => unitResidual(centred(Float64Array.from(values)), []));
    expectWithin([dot(first, second)], [r], 1e-4);
  });

  test("as the one session that it is, it says so", async () => {
    const { status, stdout, stderr } = await cli([...flags(), "--condition", "coherence", "--value", "V5"]);
    expect(status).toBe(0);
    expect(stdout + stderr).toMatch(/one session only/);
  });
});
