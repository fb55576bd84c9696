import { describe, expect, test } from "vitest";
import { runAnalysis } from "../../../registry/run.js";
import { reopen, storedArtefacts } from "../../../stored/result.js";
import { extract } from "../../extract/index.js";
import { filesOf, mapIn } from "../../extract/testing/outputs.js";
import { inputsOf, simulateScans, sourcesOf } from "../../extract/testing/scans.js";
import { reliabilityAnalysis } from "../descriptor.js";
import { intraclass } from "../icc.js";
import type { ReliabilityResult } from "../result.js";
import { reliabilityOfPatterns, type TrialPatterns } from "./from-arrays.js";
import { drawPatterns } from "./testing/patterns.js";

const quick = { hierarchical: false };
const run = async (sources: object, options: object = quick) => {
  const outcome = await runAnalysis(reliabilityAnalysis, sources, options);
  return { ...outcome, result: outcome.result as ReliabilityResult };
};
const iccsOf = ({ comparison }: ReliabilityResult) =>
  [comparison.mean, comparison.lda].map((measures) => measures.map(({ icc }) => icc.consistency));

test("from scans to parcel maps: the true reliability where there is a signal, and none in noise", async () => {
  const { files, amplitudes } = simulateScans({ people: 24, noise: 0.1 });
  const truth = intraclass([0, 1].map((session) => amplitudes.map((own) => own[session]))).consistency;
  const outcome = await run(inputsOf(files), { noise: "normal" });
  const { mean, lda } = outcome.result.comparison;
  for (const measure of [mean[0], lda[0], lda[1]]) {
    expect(Math.abs(measure.icc.consistency - truth)).toBeLessThan(0.1);
    expect(measure.hierarchical.ci[0]).toBeLessThan(truth);
    expect(measure.hierarchical.ci[1]).toBeGreaterThan(truth);
  }
  for (const { icc } of [mean[2], lda[2]]) expect(icc.consistencyCi[0] * icc.consistencyCi[1]).toBeLessThan(0);
  expect((await mapIn(outcome.artefacts, /^maps\/lda_icc\./))[20]).toBeCloseTo(lda[1].icc.consistency, 6);

  const saved = await filesOf(storedArtefacts(outcome));
  const { presentation } = await reopen(sourcesOf(saved, /^result/)[0], sourcesOf(saved, /^maps/)[0]);
  expect(presentation.sections[1].blocks).toHaveLength(4);
}, 60_000);

test("the trials that extract saves give what the scans give, as patterns and as parcel means", async () => {
  const inputs = inputsOf(simulateScans({ people: 5, runs: 2, trials: 10 }).files);
  const saved = await filesOf((await extract(inputs)).artefacts.filter(({ name }) => /trials/.test(name)));
  const direct = iccsOf((await run(inputs)).result);
  const patterns = sourcesOf(saved, /^trials\.tsv/);
  expect(iccsOf((await run({ patterns, atlas: inputs.atlas })).result)).toEqual(
    direct.map((each) => each.map((icc) => expect.closeTo(icc, 4))),
  );
  const options = { ...quick, value: "level", contrast: "hard,easy" };
  const { result } = await run({ trials: sourcesOf(saved, /^parcels\/trials/) }, options);
  expect(result.icc.consistency).toBeCloseTo(direct[0][0], 4);

  const text = new TextDecoder().decode(saved.get("trials.tsv") as Uint8Array);
  saved.set("trials.tsv", text.replace("\trun\t", "\tblock\t"));
  await expect(run({ patterns: sourcesOf(saved, /^trials\.tsv/), atlas: inputs.atlas })).rejects.toThrow(
    /no column "run"/,
  );
}, 60_000);

describe("noise cannot be made to look reliable", () => {
  const noise = drawPatterns({ people: 60, runs: 4, trials: 8, features: 30, signal: 0, seed: 1 });
  const changed = (changes: Partial<TrialPatterns>, options = {}) =>
    reliabilityOfPatterns({ ...noise, ...changes }, { ...quick, ...options });

  test("scores from other runs show nothing, also between halves that are called sessions", async () => {
    const first = noise.session.flatMap((session, trial) => (session === 1 ? [trial] : []));
    const halves = Object.fromEntries(
      Object.entries(noise).map(([name, all]) => [name, first.map((trial) => all[trial])]),
    );
    for (const { result } of [
      await changed({}),
      await changed({ ...halves, session: halves.run }, { sessions: ["1+2", "3+4"] }),
    ]) {
      // Three standard errors of an ICC among 60 people.
      expect(Math.abs(iccsOf(result)[1][0])).toBeLessThan(0.39);
      expect(result.comparison.lda[0].splitHalf).toBeUndefined();
    }
  });

  test("one session's scores do not depend on the other's trials", async () => {
    const other = drawPatterns({ people: 60, runs: 4, trials: 8, features: 30, signal: 1, seed: 2 });
    const patterns = noise.patterns.map((pattern, trial) =>
      noise.session[trial] === 1 ? pattern : other.patterns[trial],
    );
    const [before, after] = await Promise.all(
      [{}, { patterns }].map(async (changes) => {
        const table = (await filesOf((await changed(changes)).artefacts)).get("people-lda.tsv") as Uint8Array;
        return new TextDecoder()
          .decode(table)
          .split("\n")
          .map((row) => row.split("\t")[1]);
      }),
    );
    expect(after).toEqual(before);
  });

  test("one run per session, a copied run and a single session are refused", async () => {
    await expect(async () => changed({ run: noise.run.map(() => 1) })).rejects.toThrow(
      /weights must come from other runs/,
    );
    const patterns = noise.patterns.map((_, trial, all) => all[trial >= 8 && trial < 16 ? trial - 8 : trial]);
    await expect(async () => changed({ patterns })).rejects.toThrow(
      /run 2 of 1 in session 1 has the same patterns as run 1/,
    );
    await expect(async () => changed({ session: noise.run.map(() => "a") })).rejects.toThrow(/one session only/);
  });

  test("someone who lacks a condition is named and left out", async () => {
    const { result } = await changed({ condition: noise.condition.map((each, trial) => (trial < 32 ? "a" : each)) });
    expect(result.subjects).toBe(59);
    expect(result.warnings.map(({ message }) => message).join()).toMatch(/run 1 of 1 in session 1 has no "b"/);
  });
});
