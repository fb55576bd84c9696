// Small made-up files, under the names that the manual's examples use.

import { gzipSync } from "node:zlib";
import { drawPeople, makeWorld, type Person } from "../../packages/sdk/src/analyses/demo/world.js";
import { type Files, gridOf, simulateScans } from "../../packages/sdk/src/analyses/extract/testing/scans.js";
import { encodeNpy } from "../../packages/sdk/src/formats/arrays/npy.js";
import { elementCount } from "../../packages/sdk/src/formats/layout.js";
import { encodeNifti } from "../../packages/sdk/src/formats/nifti/write.js";
import { workbook } from "../../packages/sdk/src/formats/tables/testing/workbook.js";
import { randomAt } from "../../packages/sdk/src/resampling/random.js";
import { range } from "../common/cases.js";
import { pageNamed } from "./pages.js";

type Entry = [name: string, content: Uint8Array | string];

const drawsFor = (name: string) => randomAt(1, `manual ${name}`, 0);

function table(name: string, rows: (string | number)[][]): Entry {
  return [name, `${rows.map((row) => row.join(name.endsWith(".csv") ? "," : "\t")).join("\n")}\n`];
}

async function cohorts(): Promise<Entry[]> {
  const world = makeWorld({ r: 0.9, voxelMm: 12 });
  const { grid, elements } = world;
  const size = elementCount({ kind: "volume", grid });
  const image = (...maps: Float32Array[]) => {
    const values = new Float32Array(size * maps.length);
    for (const [at, map] of maps.entries())
      for (const [voxel, element] of elements.entries()) values[at * size + element] = map[voxel];
    return encodeNifti(grid, values, maps.length);
  };
  const each = (people: Person[], name: (id: string) => string, mapOf = (person: Person) => person.map) =>
    people.map((person): Entry => [name(person.id), image(mapOf(person))]);
  const { normal } = drawsFor("cohorts");
  const scores = (name: string, people: Person[]) =>
    table(name, [
      ["participant_id", "age", "sex", "anxiety", "pain", "iq", "site", "motion (mm)"],
      ...people.map(({ id, age, sex, score }, at) => [
        ...[id, age, sex, score, (score + normal()).toFixed(1), (100 + 15 * normal()).toFixed(1)],
        ...[["Leeds", "York", "Hull"][at % 3], (0.2 * Math.exp(0.4 * normal())).toFixed(2)],
      ]),
    ]);
  const [people, others] = [await drawPeople(world, 36, 1), await drawPeople(world, 20, 2)];
  const maps = people.map(({ map }) => map);
  const mask = image(world.loadings.map(() => 1));
  const features = Float32Array.from(maps.flatMap((map) => [...map.subarray(0, 100)]));
  const nihss = people.map(({ id, score }) => [id, Math.round(score / 4)]);
  const lesionOf = ({ map }: Person) => map.map((value) => Number(value > 4.5));
  return [
    ...each(people, (id) => `maps/${id}.nii.gz`),
    ...each(people, (id) => `spm/${id}/con_0001.nii`),
    ...each(people, (id) => `lesions/${id}.nii.gz`, lesionOf),
    ...each(people.slice(0, 8), (id) => `res/${id}.nii.gz`),
    ...each(others, (id) => `new/${id}.nii.gz`),
    scores("participants.tsv", people),
    scores("new/participants.tsv", others),
    ["scores.xlsx", workbook({ Scores: [["participant_id", "nihss"], ...nihss] })],
    ["all.nii.gz", image(...maps)],
    ["ids.txt", people.map(({ id }) => id).join("\n")],
    ["features.npy", encodeNpy([maps.length, 100], features)],
    ["mask.nii.gz", mask],
    ["brain.nii.gz", mask],
    ["signature.nii.gz", image(world.loadings.map((loading) => loading + 0.1 * normal()))],
  ];
}

function scans(): Entry[] {
  const { files, grid, ids, amplitudes } = simulateScans({ people: 12, runs: 2, trials: 12, side: 3 });
  const mask = encodeNifti(grid, new Float32Array(elementCount({ kind: "volume", grid })).fill(1));
  const renamed = [...files].flatMap(([old, content]): Entry[] => {
    const name = old.replace(/^fmriprep/, "derivatives/fmriprep").replace("atlas.nii", "schaefer400.nii.gz");
    if (typeof content === "string")
      return [[name, content.replaceAll("hard", "incongruent").replaceAll("easy", "congruent")]];
    const masks: Entry[] = name.includes("_bold") ? [[name.replace("preproc_bold", "brain_mask"), mask]] : [];
    return [[name, content], ...masks];
  });
  const scores = ids.map((id, person) => [id, amplitudes[person][0].toFixed(2)]);
  return [
    ...renamed.filter(([name]) => name !== "atlas.tsv"),
    table("bids/participants.tsv", [["participant_id", "anxiety"], ...scores]),
  ];
}

function stroop(): Entry {
  const { normal, below } = drawsFor("stroop");
  const rows = range(12).flatMap((person) => {
    const cost = 0.04 + 0.03 * normal();
    return range(120).map((at) => {
      const time = 0.7 + cost * (at % 3) + 0.08 * normal();
      return [101 + person, at < 60 ? 1 : 2, 2, 1 + (at % 60), at % 3, below(20) ? 1 : 0, time.toFixed(3)];
    });
  });
  return table("stroop.csv", [["subject", "session", "block", "trial", "condition", "correct", "rt"], ...rows]);
}

/** Eight stimuli, with matrices and patterns that follow their sizes. */
function representations(): Entry[] {
  const { normal } = drawsFor("representations");
  const stimuli = range(8).map((at) => ({ label: `item${at + 1}`, size: normal() }));
  const distances = () => {
    const seen = stimuli.map(({ size }) => size + 0.5 * normal());
    return seen.map((one) => seen.map((other) => Math.abs(one - other)));
  };
  const labels = stimuli.map(({ label }) => label);
  const matrix = (name: string) =>
    table(name, [["condition", ...labels], ...distances().map((row, at) => [labels[at], ...row])]);
  const people = range(6).map((person) => `sub-0${person + 1}`);
  const grid = gridOf([4, 4, 4], 6);
  const tuning = range(64).map(normal);
  const patterns = people.flatMap((id) =>
    [1, 2].flatMap((run) =>
      stimuli.map(({ label, size }) => ({
        row: [id, run, label, `${id}_run-${run}_${label}`],
        image: encodeNifti(
          grid,
          Float32Array.from(tuning, (weight) => size * weight + normal()),
        ),
      })),
    ),
  );
  const described = stimuli.map(({ label, size }, at) => [label, size.toFixed(2), at % 2 ? "animal" : "tool"]);
  const halves = Int16Array.from(range(64), (voxel) => (voxel < 32 ? 1 : 2));
  return [
    ...["human.csv", "monkey.csv", "shape.csv"].map(matrix),
    ...people.map((id): Entry => [`rdms/${id}.npy`, encodeNpy([8, 8], Float32Array.from(distances().flat()))]),
    table("stimuli.csv", [["condition", "size", "category"], ...described]),
    table("extracted/runs.tsv", [
      ["participant_id", "run", "condition", "map_id", "file"],
      ...patterns.map(({ row }) => [...row, `runs/${row[3]}.nii`]),
    ]),
    ...patterns.map(({ row, image }): Entry => [`extracted/runs/${row[3]}.nii`, image]),
    ["atlas.nii.gz", encodeNifti(grid, halves)],
  ];
}

export async function exampleFiles(): Promise<Files> {
  const [claims] = pageNamed("docs/audit.md").blocks.filter(({ lang }) => lang === "csv");
  const entries: Entry[] = [
    ...(await cohorts()),
    ...scans(),
    stroop(),
    ...representations(),
    ["claims.csv", claims.text],
  ];
  return new Map(entries.map(([name, content]) => [name, name.endsWith(".gz") ? gzipSync(content) : content]));
}
