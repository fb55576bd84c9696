// A connectome as a list of edges, and as the square matrix that files hold.
import type { Layout } from "./layout.js";

export type Edges = Layout & { kind: "edges" };
export type EdgeOrder = "lower" | "upper";

/** The edges of one triangle, row by row and without the diagonal. Nodes without names are numbered from 0. */
export function edgeLayout(nodeCount: number, order: EdgeOrder, names?: string[]): Edges {
  const count = (nodeCount * (nodeCount - 1)) / 2;
  const [from, to] = [new Int32Array(count), new Int32Array(count)];
  for (let row = 0, edge = 0; row < nodeCount; row++) {
    const end = order === "lower" ? row : nodeCount;
    for (let column = order === "lower" ? 0 : row + 1; column < end; column++, edge++) {
      from[edge] = row;
      to[edge] = column;
    }
  }
  return { kind: "edges", nodes: names ?? Array.from({ length: nodeCount }, (_, node) => String(node)), from, to };
}

/** The diagonal is NaN, or 0 among integers. */
export function squareOf<V extends Float32Array | Int32Array>({ nodes, from, to }: Edges, values: V): V {
  const side = nodes.length;
  const square =
    values instanceof Int32Array ? new Int32Array(side ** 2) : new Float32Array(side ** 2).fill(Number.NaN);
  for (let edge = 0; edge < values.length; edge++) {
    square[from[edge] * side + to[edge]] = values[edge];
    square[to[edge] * side + from[edge]] = values[edge];
  }
  return square as V;
}
