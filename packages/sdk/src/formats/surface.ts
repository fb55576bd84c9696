import type { Layout } from "./layout.js";
import { hemisphereOf } from "./names.js";

/** Every vertex of one mesh. Where the file names no structure, its name may. */
export function wholeSurface(name: string, vertexCount: number, structure?: string): Layout {
  const vertices = new Int32Array(vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) vertices[vertex] = vertex;
  return {
    kind: "surface",
    parts: [{ structure: structure ?? hemisphereOf(name) ?? "unknown", vertexCount, vertices }],
  };
}
