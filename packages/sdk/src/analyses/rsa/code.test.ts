import { expect, test } from "vitest";
import { encodeNpy } from "../../formats/arrays/npy.js";
import { encodeNifti } from "../../formats/nifti/write.js";
import { sourceOf } from "../../formats/source.js";
import { rollCallOf } from "../../frontend/preview.js";
import { runAnalysis } from "../../registry/run.js";
import { figureSvg } from "../../report/index.js";
import { correlateAnalysis } from "../correlate/descriptor.js";
import { present } from "./code.js";
import { rsaAnalysis } from "./descriptor.js";
import { largestGap, normals, range, squareFrom } from "./testing/reference.js";

const labels = ["ant", "bee", "cat", "dog", "elk", "fox"];
const csv = (name, rows) => sourceOf(name, rows.map((row) => row.join(",")).join("\n"));
const npy = (name, shape, values) => sourceOf(name, encodeNpy(shape, Float64Array.from(values.flat(3))));

async function run(sources, options = {}) {
  const outcome = await runAnalysis(rsaAnalysis, sources, { permutations: 19, ...options });
  const call = await rollCallOf(rsaAnalysis, sources, options);
  expect(call?.matched.map(({ id }) => id) ?? []).toEqual(outcome.result.ids);
  return outcome;
}

const written = async ({ artefacts }, name) =>
  sourceOf(name, await artefacts.find((each) => each.name === name).bytes());
const squares = range(8).map((seed) => squareFrom(normals(seed, 6, 3)));
const stimuli = [
  csv("stimuli.csv", [
    ["condition", "size", "kind"],
    ...labels.map((label, at) => [label, at ** 2, at < 2 ? "insect" : "mammal"]),
  ]),
];

test("stimuli meet the matrix by their labels, whatever the column is called", async () => {
  const rdm = [csv("rdm.csv", [["", ...labels], ...squares[0].map((row, i) => [labels[i], ...row])])];
  const shuffled = [
    csv("stimuli.csv", [["size", "picture"], ...labels.map((label, at) => [at ** 2, label]).toReversed()]),
  ];
  const fitOf = async (table) => (await run({ rdm, stimuli: table }, { model: "size" })).result.models[0].r;
  expect(await fitOf(shuffled)).toBe(await fitOf(stimuli));
});

test("a group reads alike from labelled files, stacks and condensed rows, and its people feed correlate", async () => {
  const labelled = squares.map((square, at) =>
    csv(`sub-${at + 1}_rdm.csv`, [["", ...labels], ...square.map((row, i) => [labels[i], ...row])]),
  );
  const condensed = squares.map((square) => square.flatMap((row, at) => row.slice(at + 1)));
  const lastAxis = range(6).map((i) => range(6).map((j) => squares.map((square) => square[i][j])));
  const model = ["size", "kind"];
  const first = await run({ rdm: labelled, stimuli }, { model });
  for (const rdm of [npy("a.npy", [8, 6, 6], squares), npy("b.npy", [6, 6, 8], lastAxis), csv("c.csv", condensed)]) {
    const { result } = await run({ rdm: [rdm], stimuli }, { model });
    expect(result.models[0].people).toEqual(first.result.models[0].people);
  }
  const again = await run({ rdm: [await written(first, "rdm.tsv")], stimuli }, { model });
  expect(again.result.models[0].r).toBeCloseTo(first.result.models[0].meanRdmR, 6);

  const table = [csv("people.csv", [["participant_id", "age"], ...range(8).map((at) => [`sub-${at + 1}`, 20 + at])])];
  const { result } = await runAnalysis(
    correlateAnalysis,
    { maps: [await written(first, "people.tsv")], table },
    { score: "age", heldOut: false, permutations: 0 },
  );
  expect(result).toMatchObject({ subjects: 8, features: 2 });

  const figures = present(JSON.parse(JSON.stringify(first.result)), first.maps)
    .sections.flatMap(({ blocks }) => blocks)
    .filter(({ kind }) => !["text", "table"].includes(kind));
  expect(new Set(figures.map(({ kind }) => kind))).toEqual(new Set(["intervals", "curves", "map", "matrix"]));
  for (const figure of figures) expect(await figureSvg(figure)).not.toMatch(/"NaN|undefined/);
});

test("patterns read alike from named files, one stack, a stack for each run, and an array", async () => {
  const grid = { shape: [3, 3, 2], oriented: true, affine: range(4).map((i) => range(4).map((j) => Number(i === j))) };
  const maps = normals(1, 12, 18);
  const image = (name, some) => sourceOf(name, encodeNifti(grid, Float32Array.from(some.flat()), some.length));
  const files = maps.map((map, row) => image(`beta_${12 - row}.nii`, [map]));
  const rows = maps.map((_, row) => [labels[row % 6], row < 6 ? 1 : 2, files[row].name]);
  const listing = {
    ...csv("t.csv", [["condition", "run", "file"], ...rows]),
    sibling: async (path) => files.find(({ name }) => name === path),
  };
  const table = [csv("t.csv", [["trial_type", "run"], ...rows.map((row) => row.slice(0, 2))])];
  const expected = await run({ table: [listing] });
  expect(expected.result).toMatchObject({ labels, runs: 2, settings: { distance: "crossnobis" } });
  for (const sources of [
    { maps: files.toReversed(), table: [listing] },
    { maps: [image("all.nii", maps)], table },
    { maps: [image("run-1.nii", maps.slice(0, 6)), image("run-2.nii", maps.slice(6))], table: stimuli },
    { maps: [npy("all.npy", [12, 18], maps)], table },
  ]) {
    expect(largestGap((await run(sources)).maps.layers.rdm, expected.maps.layers.rdm)).toBe(0);
  }
  const whitened = await run(
    { table: [listing], residuals: [image("residuals.nii", normals(2, 20, 18))] },
    { where: "condition != fox" },
  );
  expect(whitened.result).toMatchObject({ conditions: 5, settings: { noise: "shrinkage", noiseFrom: "residuals" } });
  await expect(run({ maps: files, table })).rejects.toThrow(/--by-order/);
});
