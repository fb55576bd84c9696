import { describe, expect, test } from "vitest";
import { encodeNifti } from "../../formats/nifti/write.js";
import { sourceOf } from "../../formats/source.js";
import { runAnalysis } from "../../registry/run.js";
import { correlateAnalysis } from "../correlate/descriptor.js";
import { box, simulated } from "../correlate/testing/studies.js";
import { decodeAnalysis } from "../decode/descriptor.js";
import { pearson } from "../decode/testing/reference.js";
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
      expect((await applyAnalysis.load()).present(applied.result).headline.at(-1)).toContain("the same maps");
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

  test("keeps the model's sites and families where the new table has them", async () => {
    const grouped = (seed, siteOf = (i) => "AB"[Math.floor(i / 20)]) => {
      const files = filesOf(seed);
      const rows = files.maps.map((_, i) => `person-${seed}x${i}\t${siteOf(i)}\tf${i >> 1}`);
      return {
        ...files,
        table: [...files.table, sourceOf("groups.tsv", ["participant_id\tscanner\tkin", ...rows].join("\n"))],
      };
    };
    const { model } = await train(grouped(1), { site: "scanner", family: "kin" });
    const applied = async (files, options = {}) => {
      const { result } = await runAnalysis(applyAnalysis, { ...files, model }, { permutations: 99, ...options });
      return { ...result, timing: undefined };
    };
    const unasked = await applied(grouped(2));
    expect(unasked).toEqual(await applied(grouped(2), { site: "scanner", family: "kin" }));
    expect(unasked).toMatchObject({ settings: { site: "scanner", family: "kin" }, warnings: [] });
    const { methods } = (await applyAnalysis.load()).present(unasked);
    expect(methods[0]).toContain("adjusting for age and scanner.");

    expect(await applied(grouped(2, () => "C"))).toMatchObject({ covariates: ["age"], warnings: [] });
    expect((await applied(grouped(2, (i) => (i ? "CD"[Math.floor(i / 20)] : "")))).subjects).toBe(39);
    expect((await applied(filesOf(2))).warnings.map(({ code }) => code)).toEqual(["no-site", "no-family"]);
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

describe("pattern expression", () => {
  const fileIn = async (artefacts, pattern) => {
    const artefact = artefacts.find(({ name }) => pattern.test(name));
    return [sourceOf(artefact.name, await artefact.bytes())];
  };
  const weightsOf = (valueAt) => [
    sourceOf(
      "weights.nii",
      encodeNifti(
        grid,
        Float32Array.from({ length: 210 }, (_, j) => valueAt(j)),
      ),
    ),
  ];
  const quick = { score: "score", permutations: 0 };

  test("a frozen decoder gives its training fit at home, and its weight map gives the same elsewhere", async () => {
    const options = { target: "score", covariates: "age", permutations: 0, repeats: 1, curves: false };
    const { artefacts } = await runAnalysis(decodeAnalysis, filesOf(1), options);
    const [model, weights] = [await fileIn(artefacts, /^model/), await fileIn(artefacts, /^weights/)];
    const home = (await runAnalysis(applyAnalysis, { ...filesOf(1), model }, { permutations: 0 })).result;
    expect(home.r).toBeCloseTo(home.training.circularR, 5);
    const frozen = (await runAnalysis(applyAnalysis, { ...filesOf(2), model }, quick)).result;
    const published = (await runAnalysis(applyAnalysis, { ...filesOf(2), weights }, { ...quick, covariates: "age" }))
      .result;
    expect(frozen.ci[0]).toBeGreaterThan(0.5);
    expect(published.r).toBeCloseTo(frozen.r, 6);
    for (const result of [frozen, published]) {
      expect(JSON.stringify((await applyAnalysis.load()).present(result))).not.toMatch(/NaN|undefined|region/);
    }
  });

  test("each measure is what its name says, over the features with a weight", async () => {
    const { maps, score } = simulated({ people: 40, features: 210, planted: 12, seed: 2 });
    const w = Array.from({ length: 100 }, (_, j) => (j % 7) - 2);
    const { result } = await runAnalysis(
      applyAnalysis,
      { ...filesOf(2), weights: weightsOf((j) => w[j] ?? Number.NaN) },
      quick,
    );
    const parts = maps.map((map) => map.slice(0, 100));
    const dots = parts.map((map) => map.reduce((sum, value, j) => sum + value * w[j], 0));
    const levels = parts.map((map) => map.reduce((a, b) => a + b));
    const [sy, sg, gy] = [pearson(dots, score), pearson(dots, levels), pearson(levels, score)];
    expect(result.r).toBeCloseTo(sy, 6);
    expect(result.expression.cosine.r).toBeCloseTo(
      pearson(
        dots.map((each, i) => each / Math.hypot(...parts[i])),
        score,
      ),
      6,
    );
    expect(result.expression.pearson.r).toBeCloseTo(
      pearson(
        parts.map((map) => pearson(map, w)),
        score,
      ),
      6,
    );
    expect(result.expression.givenGlobal.r).toBeCloseTo((sy - sg * gy) / Math.sqrt((1 - sg ** 2) * (1 - gy ** 2)), 6);
  });

  test("uniform weights are the global signal, and have no Pearson score", async () => {
    const { result } = await runAnalysis(applyAnalysis, { ...filesOf(2), weights: weightsOf(() => 2) }, quick);
    expect(result.expression).toMatchObject({ pearson: undefined, weightBalance: 1, givenGlobal: { r: 0 } });
    expect((await applyAnalysis.load()).present(result).headline[2]).toContain("global signal explains");
  });

  test("without a score, the maps are scored as they are with one", async () => {
    const files = { ...filesOf(2), weights: weightsOf((j) => (j % 7) - 2) };
    const [bare, tested] = [
      await runAnalysis(applyAnalysis, files, {}),
      await runAnalysis(applyAnalysis, files, quick),
    ];
    expect(bare.result.scores).toEqual(tested.result.scores);
    expect(bare.result.scores[0].values).toEqual(tested.result.points.brain);
    expect(bare.result).not.toHaveProperty("r");
    expect(new TextDecoder().decode(await bare.artefacts[0].bytes())).toMatch(
      /^participant_id\tdot\tcosine\tpearson\tglobal\n/,
    );
    expect(JSON.stringify((await applyAnalysis.load()).present(bare.result))).not.toMatch(/NaN|undefined/);
  });

  test("needs one source of weights, and some weight", async () => {
    await expect(runAnalysis(applyAnalysis, filesOf(2), quick)).rejects.toMatchObject({ code: "missing-option" });
    const empty = runAnalysis(applyAnalysis, { ...filesOf(2), weights: weightsOf(() => 0) }, quick);
    await expect(empty).rejects.toMatchObject({ code: "model-mismatch" });
  });
});
