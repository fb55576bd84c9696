import { expect, test } from "vitest";
import { runAnalysis } from "../../registry/run.js";
import { brain, GRID, image, images, tableOf, text } from "../../study/testing/files.js";
import { inspectAnalysis } from "./descriptor.js";
import { present } from "./present.js";

async function inspect(sources, options = {}) {
  const { result, maps } = await runAnalysis(inspectAnalysis, sources, options);
  return { ...result, headline: present(result, maps).headline.join(" ") };
}

test("describes an image", async () => {
  const result = await inspect({ file: [image("a.nii", (x, y, z) => (y || z ? 0 : x > 6 ? Number.NaN : x))] });
  expect(result).toMatchObject({ shape: GRID.shape, affine: GRID.affine, min: -10, max: 6, sum: -18, nanCount: 2 });
  expect(result.headline).toContain("2 are NaN");
});

test("types a table's columns, and says why one could not be used", async () => {
  const rows = [
    ["id", "age", "sex", "iq"],
    ["a", 20, "f", 99],
    ["b", "n/a", "m", "oops"],
    ["c", 30, "f", 104],
    ["d", 25, "f", 96],
  ];
  const { columns, shape } = await inspect({ file: [text("t.csv", rows)] });
  expect(shape).toEqual([4, 4]);
  expect(columns).toMatchObject([
    { type: "text" },
    { type: "number", missing: 1, min: 20, sum: 75 },
    { type: "category", levels: ["f", "m"] },
    { type: "number", problem: expect.stringContaining("oops") },
  ]);
});

test("shows who has which map in a study, and who would be dropped", async () => {
  const maps = images(12, (person) => brain(person === 3 ? 0 : person));
  const result = await inspect(
    { maps, table: tableOf(13, (person) => (person === 5 ? "" : person)) },
    { score: "score" },
  );
  expect([result.subjects, result.dropped.map(({ id }) => id).sort()]).toEqual([11, ["sub-06", "sub-13"]]);
  expect(result.people[3]).toMatchObject({
    id: "sub-04",
    file: "sub-04.nii",
    covered: result.features,
    flags: ["duplicate-maps"],
  });
});

test("reports what would stop an analysis, beside each map's cost", async () => {
  const maps = images(6, (person) => (x, y, z) => (person === 2 && x > 0 ? 0 : brain(person)(x, y, z)));
  const { problem, people, headline } = await inspect({ maps, table: tableOf(6) });
  expect(problem).toMatchObject({ code: "poor-coverage", culprit: "sub-03.nii" });
  expect(people.map(({ costs }) => costs)).toEqual([0, 0, people[0].covered - people[2].covered, 0, 0, 0]);
  expect(headline).toContain("would stop");
});
