import { expect, test } from "vitest";
import { sourceOf } from "../formats/source.js";
import { labelAt, loadAtlas, regionsOf } from "./atlas.js";
import { readLabelNames } from "./label-names.js";
import { placeOf } from "./place.js";
import { resolveRoi } from "./roi.js";
import { firstIntegers } from "./rows.js";
import { GRID, image, overlay, range, TURNED, text } from "./testing/files.js";

const space = { layout: { kind: "volume", grid: GRID }, elements: firstIntegers(11 * 13 * 9).filter((i) => i % 3) };
const featuresWhere = (holds) => range(space.elements.length).filter((feature) => holds(...placeOf(space, feature).mm));
const sides = image("atlas.nii", (x) => (x < 0 ? 1 : x > 4 ? 7 : 0), TURNED);
const names = text("atlas.tsv", [
  ["name", "voxels", "index"],
  ["Left side", 5, 1],
  ["Right, far", 5, 7],
]);

test("an atlas in another orientation keeps its sides, and finds its names beside it", async () => {
  const atlas = await loadAtlas(
    { atlas: [{ ...sides, sibling: async (path) => (path === "atlas.tsv" ? names : undefined) }] },
    space,
  );
  const [left, middle, right] = [-2, 2, 8].map((wanted) => featuresWhere((x) => x === wanted));
  expect([left, middle, right].map(([feature]) => labelAt(atlas, feature))).toEqual([
    "Left side",
    undefined,
    "Right, far",
  ]);
  expect(regionsOf(atlas, [left[0], middle[0], right[0], right[1]])).toEqual([
    { name: "Right, far", share: 0.5 },
    { name: "Left side", share: 0.25 },
  ]);
  await expect(loadAtlas({ atlas: [image("p.nii", () => 0.4)] }, space)).rejects.toThrow("not label numbers");
});

test("names are read from colour tables and plain lists", async () => {
  for (const list of [
    "# made by hand\n3  Left-Amygdala 103 255 255 0\n",
    "3,Left-Amygdala\n",
    "id,label\n3,Left-Amygdala\n",
  ]) {
    expect([...(await readLabelNames(sourceOf("names.txt", list)))]).toEqual([[3, "Left-Amygdala"]]);
  }
});

test("hemispheres that share label numbers stay apart", async () => {
  const parts = ["left", "right"].map((structure) => ({ structure, vertexCount: 2, vertices: firstIntegers(2) }));
  const surface = { layout: { kind: "surface", parts }, elements: firstIntegers(4) };
  const files = [overlay("lh.a.func.gii", [1, 0]), overlay("rh.a.func.gii", [7, 1])];
  const atlas = await loadAtlas({ atlas: files, atlasNames: [sourceOf("n.txt", "1 cuneus\n7 insula\n")] }, surface);
  expect(range(4).map((feature) => labelAt(atlas, feature))).toEqual([
    "left cuneus",
    undefined,
    "right insula",
    "right cuneus",
  ]);
});

test("a region is a mask, a sphere or labels", async () => {
  const atlas = await loadAtlas({ atlas: [sides], atlasNames: [names] }, space);
  const features = async (roi) => [...(await resolveRoi(roi, space, atlas)).features];
  expect(await features([image("roi.nii", (_x, y) => Number(y > 8), TURNED)])).toEqual(featuresWhere((_x, y) => y > 8));
  expect(await features("sphere:-4,2,0,4")).toEqual(featuresWhere((x, y, z) => Math.hypot(x + 4, y - 2, z) <= 4));
  for (const roi of ["7", "right, far", "R*"]) expect(await features(roi)).toEqual(featuresWhere((x) => x > 4));
  expect(await features("left side,7")).toEqual(featuresWhere((x) => x < 0 || x > 4));
  await expect(features("Left sid")).rejects.toThrow('Did you mean "Left side"');
  await expect(features("sphere:90,0,0,4")).rejects.toThrow("No analysed voxel");
  await expect(features("sphere:1,2,3")).rejects.toMatchObject({ culprit: "--roi" });
  const unoriented = { ...space, layout: { kind: "volume", grid: { ...GRID, oriented: false } } };
  await expect(resolveRoi("sphere:0,0,0,4", unoriented)).rejects.toThrow("--analyze-x");
});
