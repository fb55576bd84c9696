import type { Contents, Reader } from "./contents.js";
import { unsupported } from "./faults.js";
import type { MapOptions } from "./map-file.js";
import { extensionOf } from "./names.js";
import type { Source } from "./source.js";

const readers: [extensions: string[], load: () => Promise<{ read: Reader }>][] = [
  [["nii", "hdr", "img"], () => import("./nifti/read.js")],
];

export async function readContents(source: Source, options: MapOptions): Promise<Contents> {
  const extension = extensionOf(source.name);
  const load = readers.find(([extensions]) => extensions.includes(extension))?.[1];
  if (!load) throw unsupported(source.name, "is not in a format that truer reads", "Convert it to NIfTI.");
  return (await load()).read(source, options);
}
