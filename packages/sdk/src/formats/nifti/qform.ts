import { type Affine, affineFrom, determinant, voxelSizes } from "../affine.js";

/** Three roundings of a float32: below this, the implied first term of the quaternion is noise. */
const ROUNDING = 3 * 2 ** -23;

/** `qform` is the quaternion's b, c and d and then the offset. `handedness` is −1 when the third axis is reversed. */
export function qformAffine(qform: number[], sizes: number[], handedness: number): Affine {
  const [b, c, d] = qform;
  const rest = 1 - (b * b + c * c + d * d);
  const a = rest < ROUNDING ? 0 : Math.sqrt(rest);
  const s = 2 / (a * a + b * b + c * c + d * d);
  const rotation = [
    [1 - s * (c * c + d * d), s * (b * c - a * d), s * (b * d + a * c)],
    [s * (b * c + a * d), 1 - s * (b * b + d * d), s * (c * d - a * b)],
    [s * (b * d - a * c), s * (c * d + a * b), 1 - s * (b * b + c * c)],
  ];
  return affineFrom((row, column) =>
    column === 3 ? qform[3 + row] : rotation[row][column] * sizes[column] * (column === 2 ? handedness : 1),
  );
}

/** The qform of an affine, unless it is sheared, which no qform can express. */
export function qformOf(affine: Affine): number[] | undefined {
  const sizes = voxelSizes(affine);
  const handedness = Math.sign(determinant(affine));
  const r = affineFrom((row, column) => (affine[row][column] / sizes[column]) * (column === 2 ? handedness : 1));
  // Row i is the quaternion times four times its own ith term. The longest row loses least to rounding.
  const products = [
    [1 + r[0][0] + r[1][1] + r[2][2], r[2][1] - r[1][2], r[0][2] - r[2][0], r[1][0] - r[0][1]],
    [r[2][1] - r[1][2], 1 + r[0][0] - r[1][1] - r[2][2], r[0][1] + r[1][0], r[0][2] + r[2][0]],
    [r[0][2] - r[2][0], r[0][1] + r[1][0], 1 - r[0][0] + r[1][1] - r[2][2], r[1][2] + r[2][1]],
    [r[1][0] - r[0][1], r[0][2] + r[2][0], r[1][2] + r[2][1], 1 - r[0][0] - r[1][1] + r[2][2]],
  ];
  const [longest] = products.toSorted((a, b) => Math.hypot(...b) - Math.hypot(...a));
  const length = Math.hypot(...longest) * (longest[0] < 0 ? -1 : 1);
  const qform = [...longest.slice(1).map((term) => term / length), affine[0][3], affine[1][3], affine[2][3]];
  const rebuilt = qformAffine(qform, sizes, handedness);
  const faithful = rebuilt.every((row, i) => row.every((entry, j) => Math.abs(entry - affine[i][j]) < 1e-3));
  return faithful ? qform : undefined;
}
