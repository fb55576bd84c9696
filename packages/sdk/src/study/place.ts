import type { Vector3 } from "../formats/layout.js";
import { distanceBetween, transform, voxelAt, voxelVolumeMm3 } from "./grid.js";
import { vertexAreas, vertexAt } from "./mesh.js";
import { type Part, partsOf } from "./parts.js";
import type { Place, Space } from "./study.js";

export type FeatureKind = "voxel" | "vertex" | "edge" | "feature";

const KINDS = { volume: "voxel", surface: "vertex", edges: "edge", list: "feature" } as const;

export function featureKind({ layout }: Pick<Space, "layout">): FeatureKind {
  return layout.kind === "surface" && layout.parts.every((part) => "voxels" in part) ? "voxel" : KINDS[layout.kind];
}

const partAt = (parts: Part[], feature: number) => parts.find((part) => feature < part.end);

/** Millimetres that are good for distances, though their sides may be unknown. */
export function positionIn({ grid, mesh, siteOf }: Part, feature: number): Vector3 | undefined {
  return grid ? transform(grid.affine, voxelAt(grid, siteOf(feature))) : mesh && vertexAt(mesh, siteOf(feature));
}

export function placeOf(space: Space, feature: number): Place {
  const { layout } = space;
  const index = space.elements[feature];
  if (layout.kind === "list") return layout.names ? { name: layout.names[index], index } : { index };
  if (layout.kind === "edges") {
    const nodes: [string, string] = [layout.nodes[layout.from[index]], layout.nodes[layout.to[index]]];
    return { nodes, name: nodes.join(" – "), index };
  }
  const part = partAt(partsOf(space), feature) as Part;
  const { grid, structure } = part;
  const position = grid?.oriented === false ? undefined : positionIn(part, feature);
  return {
    // Adding zero turns −0 into 0.
    ...(position && { mm: position.map((mm) => Math.round(mm * 1e4) / 1e4 + 0) as Vector3 }),
    ...(structure && { structure }),
    ...(grid ? { voxel: voxelAt(grid, part.siteOf(feature)) } : { vertex: part.siteOf(feature) }),
  };
}

/** The volume of the voxels among `features`, and the area of the vertices that have a mesh. */
export function measureOf(space: Space, features: ArrayLike<number>): { volumeMm3?: number; areaMm2?: number } {
  const measure: { volumeMm3?: number; areaMm2?: number } = {};
  for (const { first, end, grid, mesh, siteOf } of partsOf(space)) {
    const areas = mesh && vertexAreas(mesh);
    let sum = 0;
    for (let i = 0; i < features.length; i++) {
      if (features[i] >= first && features[i] < end) sum += areas ? areas[siteOf(features[i])] : 1;
    }
    if (sum && grid) measure.volumeMm3 = (measure.volumeMm3 ?? 0) + sum * voxelVolumeMm3(grid);
    if (sum && mesh) measure.areaMm2 = (measure.areaMm2 ?? 0) + sum;
  }
  return measure;
}

/** The straight line between two features, where the space gives them positions. */
export function distanceMm(space: Space, a: number, b: number): number | undefined {
  const parts = partsOf(space);
  const [from, to] = [a, b].map((feature) => {
    const part = partAt(parts, feature);
    return part && positionIn(part, feature);
  });
  return from && to && distanceBetween(from, to);
}
