import { InputError, type Warning } from "../../errors.js";
import { affineFrom, assumedAffine, determinant, isUsable, voxelSizes } from "../affine.js";
import type { Grid, Vector3 } from "../layout.js";
import type { Header } from "./header.js";
import { qformAffine } from "./qform.js";

export interface Geometry {
  grid: Grid;
  warnings: Warning[];
  /** Why the image can be described but not analysed. */
  conflict?: InputError;
}

const MM_PER_UNIT = [1, 1000, 1, 0.001];
/** No brain image has voxels this large, so a header that says so has the wrong unit. */
const IMPLAUSIBLE_MM = 100;

/** The sform if it is set, then the qform, and otherwise no orientation. */
export function niftiGeometry(header: Header, shape: Vector3): Geometry {
  const { name } = header;
  const warnings: Warning[] = [];
  const [qformCode, sformCode] = header.get("codes");
  const rows = header.get("sform");
  const handedness = header.get("pixdim")[0] < 0 ? -1 : 1;
  const forms = [
    { label: "sform", code: sformCode, affine: affineFrom((row, column) => rows[4 * row + column]) },
    { label: "qform", code: qformCode, affine: qformAffine(header.get("qform"), header.voxelSizes, handedness) },
  ].filter(({ label, code, affine }) => {
    if (code < 1 || code > 5) return false;
    if (isUsable(affine)) return true;
    warnings.push({ code: "unusable-affine", message: `The ${label} of ${name} is degenerate, and was ignored.` });
    return false;
  });

  const [axes] = header.get("dim");
  const sizes = header.voxelSizes.map((size, axis) => (axis < axes ? size : 1));
  const stored = forms[0]?.affine ?? assumedAffine(shape, sizes);
  let scale = MM_PER_UNIT[header.get("units")[0] & 7] ?? 1;
  if (scale > 1 && Math.min(...voxelSizes(stored)) * scale >= IMPLAUSIBLE_MM) {
    scale = 1;
    const message = `${name} gives its voxel size in metres, which cannot be right. It was read as millimetres.`;
    warnings.push({ code: "implausible-units", message });
  }
  const affine = affineFrom((row, column) => stored[row][column] * scale);
  if (forms.length === 0) return { grid: { shape, affine, oriented: false }, warnings };

  const grid = { shape, affine, oriented: true, spaceCode: forms[0].code };
  if (forms.every((form) => determinant(form.affine) * determinant(stored) > 0)) return { grid, warnings };
  const conflict = new InputError("handedness-conflict", {
    culprit: name,
    problem: `The qform and sform of ${name} disagree on handedness, so its left and right are unknown.`,
    fix: "Find out which is right and copy it over the other, for example with fslorient -copysform2qform.",
  });
  return { grid, warnings: [...warnings, { code: conflict.code, message: conflict.message }], conflict };
}
