import type { Contents, Reader } from "./contents.js";
import { truncated } from "./faults.js";
import type { MapOptions } from "./map-file.js";
import { extensionOf } from "./names.js";
import type { Source } from "./source.js";

const readers: [extensions: string[], load: () => Promise<{ read: Reader }>][] = [
  [["nii", "hdr", "img"], () => import("./nifti/read.js")],
  [["gii"], () => import("./gifti/read.js")],
  [["head", "brik"], () => import("./afni/read.js")],
  [["mgh", "mgz"], () => import("./freesurfer/mgh.js")],
  [["annot"], () => import("./freesurfer/annot.js")],
  [["npy"], () => import("./arrays/npy.js")],
  [["npz"], () => import("./arrays/npz.js")],
  [["mat"], () => import("./matlab/read.js")],
];

/** FreeSurfer's surfaces and overlays have no fixed extension, so any other name is tried as one of them. */
const loadOther = () => import("./freesurfer/surface.js");

export async function readContents(source: Source, options: MapOptions): Promise<Contents> {
  if (source.size === 0) throw truncated(source.name);
  const extension = extensionOf(source.name);
  const load = readers.find(([extensions]) => extensions.includes(extension))?.[1] ?? loadOther;
  return (await load()).read(source, options);
}
