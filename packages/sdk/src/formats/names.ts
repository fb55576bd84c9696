// What a file's name says about it.

export type FileKind = "image" | "array" | "mesh" | "table" | "unknown";

const MESH = /\.(surf\.gii|white|pial|inflated|sphere|sphere\.reg|orig|smoothwm|midthickness|graymid)$/;
const IMAGE = /\.(nii|hdr|img|head|brik|mgh|mgz|gii|annot|curv|thickness|sulc|area|volume|area\.pial|curv\.pial)$/;
const ARRAY = /\.(npy|npz|mat)$/;
const TABLE = /\.(csv|tsv|tab|txt|dat|1d|stats|xlsx|xlsm|xls|ods|sav|zsav)$/;
const CIFTI_KINDS = "dscalar|dtseries|dlabel|dconn|pscalar|ptseries|plabel|pconn";
const EXTENSION = new RegExp(
  `(\\.(${CIFTI_KINDS})\\.nii|\\.(func|shape|label|surf|time)\\.gii|\\.(nii|hdr|img|head|brik|mgh|mgz|gii|annot|npy|npz|mat|json|dat))(\\.gz)?$`,
  "i",
);

export const baseName = (name: string): string => name.slice(name.lastIndexOf("/") + 1);

/** The last extension in lower case, without its dot and ignoring ".gz". */
export const extensionOf = (name: string): string => /\.([^./]+?)(\.gz)?$/.exec(name.toLowerCase())?.[1] ?? "";

/** The path without its format's extension. Both halves of a pair have the same one. */
export const stemOf = (name: string): string => name.replace(EXTENSION, "");

/** "left" or "right" from a name such as lh.thickness, sub-01_hemi-L.func.gii or 100307.R.sulc.shape.gii. */
export function hemisphereOf(name: string): "left" | "right" | undefined {
  const base = baseName(name);
  const conventions = [/hemi-([lr])(?:h|eft|ight)?(?![a-z])/gi, /(?<![a-z])([lr])h(?![a-z])/gi, /(?:^|\.)([LR])\./g];
  // A bare "left" is the weakest sign, since it may name a task, so it counts only at the end.
  for (const pattern of [...conventions, /(?<![a-z])(left|right)(?=(?:\.[a-z]+)*$)/gi]) {
    const sides = new Set([...base.matchAll(pattern)].map((match) => match[1][0].toLowerCase()));
    if (sides.size) return sides.size > 1 ? undefined : sides.has("l") ? "left" : "right";
  }
  return undefined;
}

/** Images go to `openMaps`, arrays to `readArray` and meshes to `readMesh`. Only the name is read. */
export function formatOf(name: string): FileKind {
  const base = baseName(name).toLowerCase().replace(/\.gz$/, "");
  if (MESH.test(base) && !/\.(area|curv)\.pial$/.test(base)) return "mesh";
  if (IMAGE.test(base)) return "image";
  if (ARRAY.test(base)) return "array";
  if (TABLE.test(base)) return "table";
  // FreeSurfer names its overlays freely, as in lh.jacobian_white.
  return /(^|[._-])[lr]h\.[^.]+$/.test(base) && !base.endsWith(".json") ? "image" : "unknown";
}
