import type { Place } from "./study.js";

/** A side appears only in millimetres or a structure's name, and those only when the files record it. */
export function placeName({ mm, voxel, structure, vertex, name, index }: Place): string {
  if (vertex !== undefined) return `${structure && structure !== "unknown" ? `${structure} ` : ""}vertex ${vertex}`;
  if (mm) return `(${mm.map(Math.round).join(", ").replaceAll("-", "−")}) mm`;
  if (voxel) return `voxel [${voxel.join(", ")}]`;
  return name ?? `index ${index}`;
}
