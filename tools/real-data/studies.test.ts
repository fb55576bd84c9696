// Expected values were computed from the same files with nibabel and numpy in float64.
import { describe, expect, test } from "vitest";
import { data, truer } from "./harness.js";

const peakOf = (...args: string[]) => truer("correlate", ...args, "--permutations", "0", "--no-held-out");
const near = (r: number) => expect.closeTo(r, 3.5);

test("inspect finds the coverage and the outlier of Wager et al. 2008", async () => {
  const folder = "wager2008-emotion-regulation";
  const result = await truer("inspect", "--maps", data(folder, "*.img"), "--table", data(folder, "participants.tsv"));
  expect(result).toMatchObject({ subjects: 30, features: 75_919, affineAssumed: true });
  expect(result.people.filter(({ flags }) => flags.length)).toMatchObject([{ id: "sub-16", flags: ["outlying-map"] }]);
});

test("stroke lesions against severity", { timeout: 120_000 }, async () => {
  const maps = data("soop-stroke", "lesions", "*.nii.gz");
  const table = data("soop-stroke", "participants.tsv");
  expect(await peakOf("--maps", maps, "--table", table, "--score", "nihss", "--min-people", "10")).toMatchObject({
    subjects: 441,
    features: 794_177,
    peak: { r: near(0.44689), voxel: [137, 101, 61], mm: [-59, -11, 11] },
  });
});

describe("FreeSurfer tables of AOMIC PIOP2", () => {
  test.each([
    ["thickness", "raven_score", 225, "lh_S_calcarine_thickness", -0.1863],
    ["area", "raven_score", 225, "lh_S_collat_transv_ant_area", 0.2214],
    ["thickness", "age", 224, "lh_G_front_sup_thickness", -0.3501],
    ["area", "NEO_N", 226, "lh_G_front_inf-Triangul_area", -0.2779],
  ])("%s against %s", async (measure, score, subjects, name, r) => {
    const [maps, table] = [`*measure-${measure}_*.tsv`, "participants.tsv"].map((file) => data("aomic-piop2", file));
    const result = await peakOf("--maps", maps, "--table", table, "--score", score);
    expect(result).toMatchObject({ subjects, features: 148, peak: { name, r: near(r) } });
  });
});

describe("connectomes of children watching a film", () => {
  test.each([
    ["Age", 155, 235, ["22", "4"], 0.6122],
    ["ToM Booklet-Matched", 122, 984, ["44", "38"], 0.5107],
  ])("edges against %s", async (score, subjects, index, nodes, r) => {
    const [maps, table] = ["*.npz", "participants.tsv"].map((file) => data("pixar-connectomes", file));
    const result = await peakOf(
      "--maps",
      maps,
      "--table",
      table,
      "--score",
      score,
      "--by-order",
      "--edge-order",
      "lower",
    );
    expect(result).toMatchObject({ subjects, features: 2016, peak: { index, nodes } });
    expect(Math.abs(result.peak.r)).toEqual(near(r));
  });
});
