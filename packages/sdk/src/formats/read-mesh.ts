import { unsupported } from "./faults.js";
import type { Mesh } from "./layout.js";
import { readContents } from "./readers.js";
import type { Source } from "./source.js";

/** Reads a GIFTI or FreeSurfer surface. */
export async function readMesh(source: Source): Promise<Mesh> {
  const { asMesh } = await readContents(source, {});
  if (asMesh) return asMesh();
  throw unsupported(source.name, "holds no mesh", "Give a surface here, such as a .surf.gii file or lh.white.");
}
