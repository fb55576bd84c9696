import type { Grid, Mesh } from "../formats/layout.js";
import { lowerBound } from "../stats/sorted.js";
import type { Space } from "./study.js";

/** A stretch of a space's features that lies on one grid or one mesh. */
export interface Part {
  /** Its features run from `first` up to `end`. */
  first: number;
  end: number;
  structure?: string;
  /** The grid element or the mesh vertex of a feature. */
  siteOf(feature: number): number;
  grid?: Grid;
  mesh?: Mesh;
  /** Vertices in the full mesh; absent for voxels. */
  vertexCount?: number;
}

/** One part for a volume, one per structure for a surface, and none for edges and lists. */
export function partsOf({ layout, elements, meshes }: Space): Part[] {
  if (layout.kind === "volume") {
    return [{ first: 0, end: elements.length, grid: layout.grid, siteOf: (feature) => elements[feature] }];
  }
  if (layout.kind !== "surface") return [];
  let passed = 0;
  return layout.parts.map((part, index) => {
    const sites = "voxels" in part ? part.voxels : part.vertices;
    const offset = passed;
    passed += sites.length;
    return {
      first: lowerBound(elements, offset),
      end: lowerBound(elements, passed),
      structure: part.structure,
      siteOf: (feature) => sites[elements[feature] - offset],
      ...("voxels" in part ? { grid: layout.grid } : { mesh: meshes?.[index], vertexCount: part.vertexCount }),
    };
  });
}
