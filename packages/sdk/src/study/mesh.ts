import type { Mesh, Vector3 } from "../formats/layout.js";

export const vertexAt = ({ coordinates }: Mesh, vertex: number): Vector3 => [
  coordinates[3 * vertex],
  coordinates[3 * vertex + 1],
  coordinates[3 * vertex + 2],
];

const knownAreas = new WeakMap<Mesh, Float64Array>();

/** Each vertex's area in mm²: a third of every triangle that it belongs to. */
export function vertexAreas(mesh: Mesh): Float64Array {
  let areas = knownAreas.get(mesh);
  if (areas) return areas;
  const { coordinates: xyz, triangles } = mesh;
  areas = new Float64Array(xyz.length / 3);
  for (let t = 0; t < triangles.length; t += 3) {
    const side = (corner: number, axis: number) => xyz[3 * triangles[t + corner] + axis] - xyz[3 * triangles[t] + axis];
    const normal = (a: number, b: number) => side(1, a) * side(2, b) - side(1, b) * side(2, a);
    const third = Math.sqrt(normal(1, 2) ** 2 + normal(2, 0) ** 2 + normal(0, 1) ** 2) / 6;
    for (let corner = 0; corner < 3; corner++) areas[triangles[t + corner]] += third;
  }
  knownAreas.set(mesh, areas);
  return areas;
}

/** The vertices joined to vertex v are `joined[start[v]]` up to `joined[start[v + 1]]`, most of them twice. */
export function joinedVertices({ coordinates, triangles }: Mesh): { start: Int32Array; joined: Int32Array } {
  const start = new Int32Array(coordinates.length / 3 + 1);
  for (const vertex of triangles) start[vertex + 1] += 2;
  for (let vertex = 1; vertex < start.length; vertex++) start[vertex] += start[vertex - 1];
  const next = start.slice();
  const joined = new Int32Array(2 * triangles.length);
  for (let corner = 0; corner < triangles.length; corner++) {
    const first = corner - (corner % 3);
    joined[next[triangles[corner]]++] = triangles[first + ((corner + 1) % 3)];
    joined[next[triangles[corner]]++] = triangles[first + ((corner + 2) % 3)];
  }
  return { start, joined };
}
