// Distance on a surface is measured along its edges, so that a disc does not jump across a sulcus.
import type { Mesh } from "../formats/layout.js";
import { joinedVertices } from "./mesh.js";

/** A mesh's edges, laid out as `joinedVertices` does, with the length of each. */
export interface Paths {
  start: Int32Array;
  joined: Int32Array;
  lengthsMm: Float32Array;
}

export function pathsOf(mesh: Mesh): Paths {
  const { start, joined } = joinedVertices(mesh);
  const xyz = mesh.coordinates;
  const lengthsMm = new Float32Array(joined.length);
  for (let vertex = 0; vertex + 1 < start.length; vertex++) {
    for (let edge = start[vertex]; edge < start[vertex + 1]; edge++) {
      const side = (axis: number) => xyz[3 * vertex + axis] - xyz[3 * joined[edge] + axis];
      lengthsMm[edge] = Math.sqrt(side(0) ** 2 + side(1) ** 2 + side(2) ** 2);
    }
  }
  return { start, joined, lengthsMm };
}

/** Returns a function that lists the vertices within the radius of one. */
export function discFinder({ start, joined, lengthsMm }: Paths, radiusMm: number): (centre: number) => Int32Array {
  const distances = new Float64Array(start.length).fill(Infinity);
  return (centre) => {
    const [found, queue] = [[centre], [centre]];
    distances[centre] = 0;
    // Edges are of much the same length, so a plain queue seldom visits a vertex twice.
    for (const vertex of queue) {
      for (let edge = start[vertex]; edge < start[vertex + 1]; edge++) {
        const other = joined[edge];
        const distance = distances[vertex] + lengthsMm[edge];
        if (distance > radiusMm || !(distance < distances[other])) continue;
        if (distances[other] === Infinity) found.push(other);
        distances[other] = distance;
        queue.push(other);
      }
    }
    for (const vertex of found) distances[vertex] = Infinity;
    return Int32Array.from(found);
  };
}
