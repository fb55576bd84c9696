import fc from "fast-check";
import { expect, test } from "vitest";
import { sourceOf } from "../../formats/source.js";
import { runAnalysis } from "../../registry/run.js";
import { audit } from "./audit.js";
import { auditAnalysis } from "./descriptor.js";
import { present } from "./present.js";

const audited = async (options) => (await audit(options)).result;
const ofTable = (text, options = {}) => runAnalysis(auditAnalysis, { claims: [sourceOf("claims.csv", text)] }, options);

test("ten people and 10,000 voxels give r = .78 on noise", async () => {
  const claim = { r: 0.8, n: 10, voxels: 10_000, p: 0.01, tail: "positive" };
  const result = await audited(claim);
  expect(result.nullR).toBeCloseTo(0.776, 3);
  expect(result.passing.threshold).toBeCloseTo(0.7155, 4);
  expect(result.verdict).toContain("as much on noise");
  expect((await audited({ ...claim, summary: "peak" })).nullR).toBeCloseTo(0.924, 2);
});

test("an r above the ceiling is chance in a small sample but not in a large one", async () => {
  const [small, large] = await Promise.all([12, 200].map((n) => audited({ r: -0.85, n, reliability: [0.8, 0.7] })));
  expect(small.verdict).toContain("above the ceiling, but within sampling error");
  expect(large.verdict).toContain("above the ceiling by more than sampling error");
  expect(await audited({ r: 0.85 })).toMatchObject({ ceiling: null, exceedsCeiling: null, nullR: null });
});

test("the peak of a search of one voxel has that voxel's p, and grows with the search", async () => {
  expect((await audited({ r: 0.632, n: 10, voxels: 1 })).peak.p).toBeCloseTo(0.05, 3);
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 5, max: 5000 }), fc.integer({ min: 1, max: 1e6 }), async (n, voxels) => {
      const [few, many] = [await audited({ r: 0.5, n, voxels }), await audited({ r: 0.5, n, voxels: 10 * voxels })];
      expect(many.nullR).toBeGreaterThan(few.nullR);
    }),
    { seed: 1, numRuns: 15 },
  );
});

test.each([
  [{ summary: "average", chosenBy: "anatomy" }, "independent"],
  [{ summary: "peak", chosenBy: "anatomy" }, "unclear"],
  [{ summary: "average", chosenBy: "activity", criterion: "contrast" }, "independent"],
  [{ summary: "peak", criterion: "score", measuredOn: "same-data" }, "circular"],
  [{ summary: "peak", criterion: "score", measuredOn: "other-scans" }, "partly-circular"],
  [{ summary: "peak", criterion: "score", measuredOn: "other-people" }, "independent"],
  [{ summary: "peak", criterion: "score" }, "unclear"],
  [{ summary: "other", criterion: "contrast" }, "unclear"],
  [{}, "unclear"],
])("%j is %s", async (answers, independence) => {
  const result = await audited({ r: 0.7, n: 20, ...answers });
  expect(result.independence).toBe(independence);
  expect(result.ci !== null).toBe(independence === "independent");
});

test("a cluster threshold of 10 voxels does not hold in 7,700, and one of 40 does", async () => {
  const claim = { r: 0.8, voxels: 7700, p: 0.005, voxel: [3.125, 3.125, 4], fwhm: 8, iterations: 300 };
  expect((await audited({ ...claim, k: 10 })).cluster.holds).toBe(false);
  expect((await audited({ ...claim, k: 40 })).cluster.holds).toBe(true);
});

test("a table gives each claim a verdict, however its names are spelled", async () => {
  const { result, artefacts } = await ofTable(
    "Study;R;N;Chosen by;criterion;measured_on;Reliability brain;notes\n=A;0,9;14;activity;Score;Same data;;x\nB;-0,4;40;anatomy;;;0,1;\nC;0,5;;;;;;\n",
    { reliability: "0.8,0.7" },
  );
  expect(result.claims).toMatchObject([
    { label: "=A", r: 0.9, independence: "circular", exceedsCeiling: true },
    { label: "B", r: -0.4, independence: "independent", exceedsCeiling: true },
    { label: "C", n: null, independence: "unclear", exceedsCeiling: false },
  ]);
  expect(result.warnings[0].message).toContain('"notes"');
  const [histogram] = present(result).sections[0].blocks;
  expect(histogram.series.map(({ counts }) => counts.indexOf(1))).toEqual([8, 18, 10]);
  expect(new TextDecoder().decode(await artefacts[0].bytes())).toContain("'=A\t0.9");
});

test("impossible input names its place", async () => {
  await expect(ofTable("study,r,n\nA,0.5,20\nB,1.5,20\n")).rejects.toThrow("In claim 2 (B), r cannot be 1.5");
  await expect(ofTable("study,size\nA,20\n")).rejects.toThrow('no column "r"');
  await expect(audit({ r: 0.5, reliability: [0, 1] })).rejects.toThrow("--reliability cannot be 0");
  await expect(audit({ r: 0.5, k: 10 })).rejects.toThrow("--p is missing");
});
