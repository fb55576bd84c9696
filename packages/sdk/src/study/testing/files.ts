import { encodeNpy } from "../../formats/arrays/npy.js";
import type { Grid, Vector3 } from "../../formats/layout.js";
import type { NumericArray } from "../../formats/map-file.js";
import { encodeNifti } from "../../formats/nifti/write.js";
import { type Source, sourceOf } from "../../formats/source.js";
import { transform, voxelAt } from "../grid.js";

export const gridOf = (shape: Vector3, mm = 2, origin: Vector3 = [-10, -12, -8], oriented = true): Grid => ({
  shape,
  oriented,
  affine: [
    [mm, 0, 0, origin[0]],
    [0, mm, 0, origin[1]],
    [0, 0, mm, origin[2]],
    [0, 0, 0, 1],
  ],
});

export const GRID = gridOf([11, 13, 9]);

/** The same voxels, stored front to back along the first axis and right to left along the second. */
export const TURNED: Grid = {
  shape: [13, 11, 9],
  oriented: true,
  affine: [
    [0, -2, 0, 10],
    [-2, 0, 0, 12],
    [0, 0, 2, -8],
    [0, 0, 0, 1],
  ],
};

export type Field = (x: number, y: number, z: number) => number;

export const valuesOn = (grid: Grid, field: Field): Float32Array =>
  Float32Array.from({ length: grid.shape[0] * grid.shape[1] * grid.shape[2] }, (_, element) =>
    field(...transform(grid.affine, voxelAt(grid, element))),
  );

export const inBrain: Field = (x, y, z) => Number(Math.hypot(x / 9, y / 11, z / 7) <= 1);

/** Irregular, never zero, and the same at a place however the grid is stored. */
export const noise =
  (person: number): Field =>
  (x, y, z) =>
    Math.fround(
      (Math.sin(12.9898 * Math.round(x) + 78.233 * Math.round(y) + 37.719 * Math.round(z) + 3.1 * person + 1) *
        43758.5453) %
        1 || 0.5,
    );

export const brain =
  (person: number, outside = 0): Field =>
  (x, y, z) =>
    inBrain(x, y, z) ? noise(person)(x, y, z) : outside;

export const image = (name: string, content: Field | NumericArray, grid = GRID, count = 1): Source =>
  sourceOf(name, encodeNifti(grid, typeof content === "function" ? valuesOn(grid, content) : content, count));

export const idOf = (person: number): string => `sub-${String(person + 1).padStart(2, "0")}`;

export const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

export const images = (
  people: number,
  fieldOf: (person: number) => Field | NumericArray = brain,
  grid = GRID,
): Source[] => range(people).map((person) => image(`${idOf(person)}.nii`, fieldOf(person), grid));

export const text = (name: string, rows: (string | number)[][]): Source =>
  sourceOf(name, rows.map((row) => `${row.join(name.endsWith("csv") ? "," : "\t")}\n`).join(""));

export const tableOf = (
  people: number,
  scoreOf: (person: number) => string | number = (person) => person * 1.5,
): Source[] => [
  text("people.tsv", [["participant_id", "score"], ...range(people).map((person) => [idOf(person), scoreOf(person)])]),
];

export const npy = (name: string, shape: number[], values: number[]): Source =>
  sourceOf(name, encodeNpy(shape, Float64Array.from(values)));

const giftiArray = (intent: string, type: string, shape: number[], values: ArrayLike<number>) =>
  `<DataArray Intent="NIFTI_INTENT_${intent}" DataType="NIFTI_TYPE_${type}" ArrayIndexingOrder="RowMajorOrder" Dimensionality="${shape.length}" ${shape.map((side, axis) => `Dim${axis}="${side}"`).join(" ")} Encoding="ASCII" Endian="LittleEndian"><Data>${Array.from(values).join(" ")}</Data></DataArray>`;

const gifti = (name: string, arrays: string[]) =>
  sourceOf(
    name,
    `<?xml version="1.0"?><GIFTI Version="1.0" NumberOfDataArrays="${arrays.length}">${arrays.join("")}</GIFTI>`,
  );

export const overlay = (name: string, ...maps: number[][]): Source =>
  gifti(
    name,
    maps.map((values) => giftiArray("NONE", "FLOAT32", [values.length], values)),
  );

/** Six vertices at distance 1 from the centre, in opposite pairs. */
export const OCTAHEDRON = {
  coordinates: Float32Array.of(1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1),
  triangles: Int32Array.of(0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5),
};

export const octahedron = (name: string, shift = 0): Source =>
  gifti(name, [
    giftiArray(
      "POINTSET",
      "FLOAT32",
      [6, 3],
      OCTAHEDRON.coordinates.map((mm, i) => (i % 3 ? mm : mm + shift)),
    ),
    giftiArray("TRIANGLE", "INT32", [8, 3], OCTAHEDRON.triangles),
  ]);

export const codesOf = ({ warnings }: { warnings: { code: string }[] }): string[] => warnings.map(({ code }) => code);
