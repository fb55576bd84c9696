// What the numbers in one map are. All of it is plain data, so it can be posted to a worker or stored.

export type Vector3 = [number, number, number];

export interface Grid {
  /** Voxel (i, j, k) is element i + shape[0] * (j + shape[1] * k). */
  shape: Vector3;
  /** Four rows that take voxel indices to RAS+ millimetres. */
  affine: number[][];
  /** False when the file does not record left and right: then no output may claim a side. */
  oriented: boolean;
  /** NIfTI's code for the space: 1 scanner, 2 aligned, 3 Talairach, 4 MNI, 5 another template. */
  spaceCode?: number;
}

export interface Mesh {
  /** x, y, z in mm for each vertex. */
  coordinates: Float32Array;
  /** Three vertex numbers for each triangle. */
  triangles: Int32Array;
  /** Named as in a `SurfacePart`, when the file or its name says which. */
  structure?: string;
}

export interface SurfacePart {
  /** "left", "right", or the file's own name for another structure; "unknown" if it gives none. */
  structure: string;
  /** Vertices in the full mesh. */
  vertexCount: number;
  /** The mesh vertex of each element of this part. */
  vertices: Int32Array;
}

export interface VoxelPart {
  structure: string;
  /** The grid element of each element of this part. */
  voxels: Int32Array;
}

export type Layout =
  | { kind: "volume"; grid: Grid }
  /** Elements run through the parts in order. `grid` is there when a part holds voxels, as in CIFTI. */
  | { kind: "surface"; parts: (SurfacePart | VoxelPart)[]; grid?: Grid }
  /** Element e joins nodes from[e] and to[e]. */
  | { kind: "edges"; nodes: string[]; from: Int32Array; to: Int32Array }
  /** Named columns, or a bare vector when `names` is absent. */
  | { kind: "list"; count: number; names?: string[] };

export function elementCount(layout: Layout): number {
  switch (layout.kind) {
    case "volume":
      return layout.grid.shape[0] * layout.grid.shape[1] * layout.grid.shape[2];
    case "surface":
      return layout.parts.reduce((sum, part) => sum + ("voxels" in part ? part.voxels : part.vertices).length, 0);
    case "edges":
      return layout.from.length;
    case "list":
      return layout.count;
  }
}
