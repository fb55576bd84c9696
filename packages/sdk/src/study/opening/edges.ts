import { InputError } from "../../errors.js";
import { type EdgeOrder, type Edges, edgeLayout } from "../../formats/edges.js";
import type { Layout } from "../../formats/layout.js";
import { formatCount } from "../../wording.js";

/** Rounding to four decimals, as text files do, can leave the two triangles this far apart. */
const ROUNDING = 2e-4;

/** A vector's layout: edges if their order is known, and otherwise a list that makes no claim about nodes. */
export function vectorLayout(file: string, count: number, order?: EdgeOrder, names?: string[]): Layout {
  if (!order) return { kind: "list", count, ...(names && { names }) };
  const nodes = (1 + Math.sqrt(1 + 8 * count)) / 2;
  if (Number.isInteger(nodes)) return edgeLayout(nodes, order);
  throw new InputError("not-edges", {
    culprit: file,
    problem: `${file} has ${formatCount(count)} values for each person, which is not the number of edges between any number of nodes.`,
    fix: "Leave out --edge-order, or save one triangle of each matrix without its diagonal.",
  });
}

/**
 * The edges of a square matrix, in the order of `layout`, or the first edge on which its two triangles disagree.
 * A matrix with only one triangle filled in, as tractography often gives, is taken from that one.
 */
export function edgesOfSquare(square: ArrayLike<number>, { nodes, from, to }: Edges): Float32Array | number {
  const side = nodes.length;
  const [lower, upper] = [new Float32Array(from.length), new Float32Array(from.length)];
  let mismatch = -1;
  let largest = 0;
  for (let edge = 0; edge < from.length; edge++) {
    lower[edge] = square[from[edge] * side + to[edge]];
    upper[edge] = square[to[edge] * side + from[edge]];
    if (Math.abs(lower[edge]) > largest && Number.isFinite(lower[edge])) largest = Math.abs(lower[edge]);
  }
  for (let edge = 0; edge < from.length && mismatch < 0; edge++) {
    const agree = Object.is(lower[edge], upper[edge]) || Math.abs(lower[edge] - upper[edge]) <= ROUNDING * largest;
    if (!agree) mismatch = edge;
  }
  if (mismatch < 0 || !upper.some(Boolean)) return lower;
  return lower.some(Boolean) ? mismatch : upper;
}

export function notSymmetric(name: string, { nodes, from, to }: Edges, edge: number): InputError {
  const [a, b] = [nodes[from[edge]], nodes[to[edge]]];
  return new InputError("not-symmetric", {
    culprit: name,
    problem: `${name} is not a symmetric matrix: its value from node ${a} to node ${b} differs from the value back.`,
    fix: "Average it with its transpose, or save directed connections as one vector for each person.",
  });
}
