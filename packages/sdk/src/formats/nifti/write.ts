import { determinant, voxelSizes } from "../affine.js";
import { gzip, joinBytes } from "../bytes.js";
import type { Grid } from "../layout.js";
import { checkLength, type MapWriter, type NumericArray } from "../map-file.js";
import { bytesOf, typeOf } from "../numbers.js";
import { encodeHeader } from "./header.js";
import { qformOf } from "./qform.js";

const ALIGNED_SPACE = 2;
const MILLIMETRES = 2;
const LONGEST_NIFTI1_AXIS = 32_767;

/**
 * An uncompressed .nii of `count` maps that lie end to end in `values`, in that array's own number type.
 * A grid that is not oriented gets no qform and no sform. It is NIfTI-1 unless an axis is too long for that.
 */
export function encodeNifti(grid: Grid, values: NumericArray, count = 1): Uint8Array {
  const { shape, affine, oriented, spaceCode = ALIGNED_SPACE } = grid;
  checkLength(values, shape[0] * shape[1] * shape[2] * count);
  const qform = oriented ? qformOf(affine) : undefined;
  const header = encodeHeader(Math.max(...shape, count) > LONGEST_NIFTI1_AXIS ? 2 : 1, typeOf(values), {
    dim: [count > 1 ? 4 : 3, ...shape, count, 1, 1, 1],
    pixdim: [qform ? Math.sign(determinant(affine)) : 1, ...voxelSizes(affine), 1, 1, 1, 1],
    units: [MILLIMETRES],
    ...(oriented && {
      codes: [qform ? spaceCode : 0, spaceCode],
      qform: qform ?? [],
      sform: affine.slice(0, 3).flat(),
    }),
  });
  return joinBytes([header, bytesOf(values)]);
}

export const niftiWriter =
  (grid: Grid): MapWriter =>
  (stem, values) => [{ name: `${stem}.nii.gz`, bytes: async () => gzip(encodeNifti(grid, values)) }];
