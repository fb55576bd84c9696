import { type Affine, affineThrough, isUsable } from "../affine.js";
import { type StoredArray, wholeOf } from "../contents.js";
import { damaged, unsupported } from "../faults.js";
import { read } from "../matlab/read.js";
import type { Source } from "../source.js";

async function affineIn(name: string, array: StoredArray): Promise<Affine> {
  const [rows, columns, volumes = 1] = array.shape;
  if (rows !== 4 || columns !== 4 || volumes < 1) throw damaged(name, `its ${array.name} is not a 4 × 4 matrix`);
  const values = await wholeOf(array);
  if (values.some((value, index) => Math.abs(value - values[index % 16]) > 1e-4)) {
    throw unsupported(name, "gives each volume a position of its own", "Reslice the images in SPM first.");
  }
  // SPM counts voxels from 1.
  const affine = affineThrough((row, column) => values[row + 4 * column], [-1, -1, -1], [...values.subarray(12, 15)]);
  if (!isUsable(affine)) throw damaged(name, `its ${array.name} is not a usable affine`);
  return affine;
}

/**
 * The affine in the .mat file beside an Analyze pair. `mat` is final. SPM99 saved only `M`, which each site then
 * mirrored or not by a setting that no file records, so `M` leaves the side open.
 */
export async function readSpmMat(source: Source): Promise<{ affine: Affine; sided: boolean } | undefined> {
  const { arrays } = await read(source);
  const array = arrays.find(({ name }) => name === "mat") ?? arrays.find(({ name }) => name === "M");
  return array && { affine: await affineIn(source.name, array), sided: array.name === "mat" };
}
