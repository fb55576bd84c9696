import { describe, expect, test } from "vitest";
import { encodeNifti } from "../../formats/nifti/write.js";
import { sourceOf } from "../../formats/source.js";
import { runAnalysis } from "../../registry/run.js";
import { correlateAnalysis } from "../correlate/descriptor.js";
import { box, simulated } from "../correlate/testing/studies.js";
import { applyAnalysis } from "./descriptor.js";

const { grid } = box(5, 6, 7);

function filesOf(seed, { scoreName = "score", cell = (score) => score, on = grid } = {}) {
  const { maps, score, age } = simulated({ people: 40, features: 210, planted: 12, seed });
  const rows = maps.map((_, i) => `person-${seed}x${i}\t${cell(score[i])}\t${age[i]}`);
  return {
    maps: maps.map((map, i) => sourceOf(`person-${seed}x${i}.nii`, encodeNifti(on, Float32Array.from(map)))),
    table: [sourceOf("people.tsv", [`participant_id\t${scoreName}\tage`, ...rows].join("\n"))],
  };
}

async function train(files, options = {}) {
  const { result, artefacts } = await runAnalysis(correlateAnalysis, files, {
    score: "score",
    covariates: "age",
    permutations: 0,
    ...options,
  });
  const text = new TextDecoder().decode(await artefacts.find(({ name }) => name === "model.json").bytes());
  return { result, text, model: [sourceOf("out/model.json", text), sourceOf("out/result.json", "{}")] };
}

describe("apply", () => {
  test.each([{}, { method: "rank" }, { smooth: 4 }])(
    "gives the circular r on the training cohort, with %o",
    async (options) => {
      const files = filesOf(1);
      const { result, model } = await train(files, options);
      const applied = await runAnalysis(applyAnalysis, { ...files, model }, { permutations: 0 });
      expect(applied.result.r).toBeCloseTo(result.circular.r, 5);
    },
  );

  test("confirms a real effect in new people, whose score may have another name", async () => {
    const { model } = await train(filesOf(1));
    const files = filesOf(2, { scoreName: "mood" });
    const { result } = await runAnalysis(applyAnalysis, { ...files, model }, { score: "mood", permutations: 199 });
    expect(result).toMatchObject({ subjects: 40, p: 0.005, covariates: ["age"] });
    expect(result.ci[0]).toBeGreaterThan(0.6);
    expect((await applyAnalysis.load()).present(result).headline[1]).toContain("predicted direction");
  });

  test("freezes nothing about any participant", async () => {
    const { text } = await train(filesOf(1));
    expect(text).not.toContain("person-");
    const lengths = [];
    JSON.parse(text, (_, value) => (Array.isArray(value) && lengths.push(value.length) ? value : value));
    expect(lengths).not.toContain(40);
  });

  test("refuses groups that are coded otherwise, since the sign would be a guess", async () => {
    const { model } = await train(filesOf(1, { cell: (score) => (score > 0 ? "patient" : "control") }));
    const files = filesOf(2, { cell: (score) => (score > 0 ? "case" : "healthy") });
    await expect(runAnalysis(applyAnalysis, { ...files, model }, {})).rejects.toMatchObject({ code: "model-mismatch" });
  });

  test("refuses maps of another place, a newer format and a damaged model", async () => {
    const files = filesOf(1);
    const { model, text } = await train(files);
    const run = (sources) => runAnalysis(applyAnalysis, { ...files, model, ...sources }, {});
    const changed = (change) => ({
      model: [sourceOf("model.json", JSON.stringify({ ...JSON.parse(text), ...change }))],
    });
    const elsewhere = { ...grid, affine: grid.affine.map((row, axis) => (axis ? row : [2, 0, 0, 500])) };
    await expect(run(filesOf(2, { on: elsewhere }))).rejects.toMatchObject({ name: "InputError" });
    await expect(run(changed({ formatVersion: 2 }))).rejects.toMatchObject({ code: "newer-format" });
    await expect(run(changed({ features: [9999] }))).rejects.toMatchObject({ code: "damaged-file" });
    await expect(run(changed({ layout: { kind: "volume" } }))).rejects.toMatchObject({ code: "damaged-file" });
  });
});
