import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { elementCount } from "../../formats/layout.js";
import { transform, voxelAt } from "../../study/grid.js";
import { brainFigure, gridOf, wholeSpace } from "../testing/figures.js";
import { backgroundOf } from "./backdrop.js";
import { glassOf, pixelMmToFit, sliceOf } from "./slices.js";
import { volumeOf } from "./volume.js";

const SHAPE = [9, 11, 7];
const SIZES = [2, 3, 4];
const SPOT = [-6, 9, 8];

/** The same box of millimetres, centred on zero, stored with its axes in any order and direction. */
function storedAs(order: number[], signs: number[], oriented = true) {
  const affine = [0, 1, 2].map((row) => [
    ...order.map((axis) => (axis === row ? signs[row] * SIZES[row] : 0)),
    (-signs[row] * SIZES[row] * (SHAPE[row] - 1)) / 2,
  ]);
  const grid = gridOf(
    order.map((axis) => SHAPE[axis]),
    affine,
    oriented,
  );
  return brainFigure(wholeSpace({ kind: "volume", grid }), (element) => {
    const mm = transform(grid.affine, voxelAt(grid, element));
    return mm.every((value, axis) => value === SPOT[axis]) ? 0.9 : (mm[0] + 2 * mm[1] + 3 * mm[2]) / 300;
  });
}

function views(figure, background?) {
  const volume = volumeOf(figure, background);
  const peak = volume.positionOf(figure.peaks[0].feature);
  return (["sagittal", "coronal", "axial"] as const).map((plane) => sliceOf(volume, plane, peak, 1));
}

const pixelAt = ({ rgba, width }, { x, y }) => [
  ...rgba.subarray(4 * (Math.floor(x) + width * Math.floor(y))).subarray(0, 4),
];
const plain = storedAs([0, 1, 2], [1, 1, 1]);

describe("slices", () => {
  test("a spot on the left, at the front and top, is drawn there and labelled so", () => {
    const [sagittal, coronal, axial] = views(plain);
    expect([sagittal, coronal, axial].map(({ title, sides }) => `${title} ${sides}`)).toEqual([
      "x = −6 P,A",
      "y = 9 L,R",
      "z = 8 L,R",
    ]);
    expect(axial.cursor).toEqual({ x: axial.width / 2 - 6, y: axial.height / 2 - 9 });
    expect(sagittal.cursor).toEqual({ x: sagittal.width / 2 + 9, y: sagittal.height / 2 - 8 });
    for (const view of [sagittal, coronal, axial]) {
      expect(pixelAt(view, view.cursor)).toEqual([132, 8, 34, 255]);
      expect(view.peaks).toEqual([{ id: 1, ...view.cursor }]);
    }
  });

  test("the order and direction in which a file stores its axes change no pixel", () => {
    const pictures = (figure) =>
      [...views(figure), glassOf(volumeOf(figure), "axial", 1)].map(({ rgba, title, peaks }) => [
        rgba.join(),
        title,
        peaks,
      ]);
    const expected = pictures(plain);
    const signs = fc.array(fc.constantFrom(1, -1), { minLength: 3, maxLength: 3 });
    fc.assert(
      fc.property(fc.shuffledSubarray([0, 1, 2], { minLength: 3 }), signs, (order, signs) => {
        expect(pictures(storedAs(order, signs))).toEqual(expected);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test("no side and no millimetre is claimed when the file records none", () => {
    expect(views(storedAs([0, 1, 2], [1, 1, 1], false)).map(({ title, sides }) => [title, sides])).toEqual([
      ["i = 1", undefined],
      ["j = 8", undefined],
      ["k = 5", undefined],
    ]);
  });

  test("a single voxel that passed is still there when the slice is shrunk to fit", () => {
    const volume = volumeOf(plain);
    const { feature } = plain.peaks[0];
    for (const width of [3, 4, 5, 7]) {
      const slice = sliceOf(volume, "axial", volume.positionOf(feature), pixelMmToFit(volume, ["axial"], width, 99));
      expect(slice.width).toBe(width);
      expect(slice.features).toContain(feature);
    }
  });

  test("what did not pass is paler than what did, at the same value", () => {
    const [passed, faded] = [plain, { ...plain, passed: plain.passed.map(() => 0) }].map((figure) => {
      const [view] = views(figure);
      return pixelAt(view, view.cursor)[1];
    });
    expect(faded).toBeGreaterThan(passed + 80);
  });
});

describe("a background", () => {
  /** On a finer grid that runs right to left: bright on the person's left, dim on the right. */
  function anatomy(originX = 20, oriented = true) {
    const grid = gridOf(
      [41, 41, 41],
      [
        [-1, 0, 0, originX],
        [0, 1, 0, -20],
        [0, 0, 1, -20],
      ],
      oriented,
    );
    const values = Float32Array.from({ length: elementCount({ kind: "volume", grid }) }, (_, i) =>
      i % 41 > 20 ? 100 : 40,
    );
    return backgroundOf("t1.nii", grid, values);
  }

  test("is placed by millimetres, and widens the view", () => {
    const axial = views(plain, anatomy())[2];
    expect(axial.width).toBeGreaterThanOrEqual(41);
    expect(pixelAt(axial, { x: 6, y: axial.height / 2 })).toEqual([255, 255, 255, 255]);
    expect(pixelAt(axial, { x: axial.width - 6, y: axial.height / 2 })).toEqual([102, 102, 102, 255]);
  });

  test("is left out when it lies elsewhere or could be mirrored", () => {
    expect(volumeOf(plain, anatomy(500)).backdrop).toBeUndefined();
    expect(volumeOf(plain, anatomy(20, false)).backdrop).toBeUndefined();
  });
});
