import { expect, test } from "vitest";
import { brainFigure, connectomeFigure, surfaceFigure, wholeSpace } from "../testing/figures.js";
import { profileOf, strongestFeatures } from "./features.js";
import { matrixPicture } from "./matrix.js";
import { surfacePictures } from "./surface.js";

test("each surface peak shows from its own side only, with the front facing the right way", () => {
  const pictures = surfacePictures(surfaceFigure(true), { width: 160, height: 120 });
  const seen = pictures.map(({ title, peaks, width }) => [
    title,
    ...peaks.map(({ id, x }) => `${id} ${x < width / 2 ? "left" : "right"}`),
  ]);
  // Seen from the left, the front of the head is on the left. That holds for the right hemisphere's medial wall too.
  expect(seen).toEqual([
    ["Left, lateral", "1 left"],
    ["Left, medial"],
    ["Right, lateral"],
    ["Right, medial", "2 right"],
  ]);
  expect(surfacePictures(surfaceFigure(false), { width: 160, height: 120 })).toEqual([]);
});

test("a connectome's matrix holds every edge on both sides of an empty diagonal", () => {
  const picture = matrixPicture(connectomeFigure(["a", "b", "c"]), 3);
  expect([...picture.features]).toEqual([-1, 0, 1, 0, -1, 2, 1, 2, -1]);
});

const values = [0.1, -0.4, Number.NaN, 0.3, -0.2, 0.05];
const named = brainFigure(wholeSpace({ kind: "list", count: 6, names: [..."abcdef"] }), (i) => values[i]);
named.passed[4] = 1;

test("features that passed rank above stronger ones that did not", () => {
  expect(strongestFeatures(named, 3).map(({ label }) => label)).toEqual(["e", "b", "d"]);
});

test("a profile keeps both signs of each run", () => {
  expect(profileOf(named, 2)).toEqual([
    { positive: 0, negative: 1 },
    { positive: 3, negative: 4 },
  ]);
});
