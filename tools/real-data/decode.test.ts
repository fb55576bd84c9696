import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createStudy, decode, loadStudy, sourceOf } from "@truer/sdk";
import { findSources } from "@truer/sdk/node";
import { expect, test } from "vitest";
import { data, scratchFolder, truer } from "./harness.js";

const out = scratchFolder();
const QUICK = { folds: "fold", permutations: 0, curves: false };
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const linesOf = (...path) =>
  readFileSync(data(...path), "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t"));

/** The folder's table, with a fold for each row and a column `y`. */
function tableOf(folder, column, transform = (value) => value) {
  const [header, ...rows] = linesOf(folder, "participants.tsv");
  const more = rows.map((row, i) => [...row, i % 5, transform(Number(row[header.indexOf(column)]))]);
  return [sourceOf("participants.tsv", [[...header, "fold", "y"], ...more].map((row) => row.join("\t")).join("\n"))];
}

test("in Wager 2008 the global signal predicts as well as any pattern", async () => {
  const folder = "wager2008-emotion-regulation";
  const study = await loadStudy({
    maps: await findSources([data(folder, "con_*.img")]),
    table: tableOf(folder, "reappraisal_success"),
  });
  const { heldOut, baselines, global } = (await decode(study, { ...QUICK, target: "y" })).result;
  expect(heldOut.r).toBeCloseTo(0.3327, 3);
  expect(baselines[0].value).toBeCloseTo(0.3149, 3);
  expect(global.r).toBeCloseTo(0.3666, 3);
  expect(global.explains).toBe(true);
});

test("children's connectomes give their age, and ridge beats the map", async () => {
  const sources = {
    maps: await findSources([data("pixar-connectomes", "*.npz")]),
    table: tableOf("pixar-connectomes", "Age", Math.log),
  };
  const { heldOut, baselines, global } = (
    await decode(await loadStudy(sources, { byOrder: true }), { ...QUICK, target: "y" })
  ).result;
  expect(heldOut.r).toBeCloseTo(0.8324, 3);
  expect(baselines[0].value).toBeCloseTo(0.7349, 3);
  expect(global.explains).toBe(false);
});

test("Haxby's eight categories, from the whole slice and by searchlight", async () => {
  const [maps, mask] = await Promise.all(
    ["bold", "mask"].map((name) => findSources([data("haxby2001", "slice", `${name}.nii.gz`)])),
  );
  const table = await findSources([data("haxby2001", "labels.tsv")]);
  const { rows, space } = await loadStudy({ maps, mask, table }, { byOrder: true });
  const volumes = linesOf("haxby2001", "labels.tsv")
    .slice(1)
    .map(([label, run], at) => ({ label, run, row: rows[at] }));
  const [patterns, columns] = [[], { label: [], run: [] }];
  for (const run of new Set(volumes.map((volume) => volume.run))) {
    const own = volumes.filter((volume) => volume.run === run);
    const series = Array.from(space.elements, (_, voxel) => own.map(({ row }) => row[voxel]));
    const centres = series.map(mean);
    const sds = series.map((values, voxel) => Math.sqrt(mean(values.map((value) => (value - centres[voxel]) ** 2))));
    for (const label of new Set(
      own
        .map((volume) => volume.label)
        .filter((each) => each !== "rest")
        .sort(),
    )) {
      const pattern = new Float32Array(800).fill(Number.NaN);
      for (const [voxel, element] of space.elements.entries()) {
        pattern[element] =
          (mean(series[voxel].filter((_, at) => own[at].label === label)) - centres[voxel]) / sds[voxel];
      }
      patterns.push(pattern);
      columns.label.push(label);
      columns.run.push(run);
    }
  }
  // The radius is three voxels along either axis, though the voxels are not square.
  const affine = [0, 1, 2, 3].map((row) => [0, 1, 2, 3].map((column) => Number(row === column)));
  const study = createStudy({
    maps: patterns,
    columns,
    layout: { kind: "volume", grid: { shape: [40, 20, 1], oriented: true, affine } },
  });
  const options = { target: "label", model: "mean", scale: false, searchlight: 3, permutations: 19, curves: false };
  const { heldOut, searchlight } = (await decode(study, options)).result;
  expect(heldOut).toMatchObject({ accuracy: expect.closeTo(49 / 96, 9), p: 0.05 });
  expect(searchlight.peak).toMatchObject({ value: expect.closeTo(55 / 96, 9), voxel: [26, 14, 0], pFwe: 0.05 });
  expect(searchlight.mean).toBeCloseTo(0.2521, 3);
});

test("the output of extract is decoded as it is, one run held out at a time", async () => {
  const folder = (name) => data("haxby2001", "25mm", name);
  await truer(
    "extract",
    "--bold",
    folder("*_bold.nii.gz"),
    "--events",
    folder("*_events.tsv"),
    "--mask",
    folder("mask_brain.nii.gz"),
    "--out",
    out,
  );
  const result = await truer(
    "decode",
    "--table",
    join(out, "runs.tsv"),
    "--target",
    "condition",
    "--permutations",
    "39",
  );
  expect(result).toMatchObject({
    samples: 96,
    groups: { unit: "run", count: 12 },
    foldCount: 12,
    heldOut: { p: 0.025 },
  });
});
