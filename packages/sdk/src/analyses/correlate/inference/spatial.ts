// Clusters and TFCE of an observed map.
import { putGraph } from "../../../engine/graph.js";
import type { Kernel } from "../../../engine/kernel.js";
import { withKernel } from "../../../engine/local.js";
import type { Neighbours } from "../../../study/study.js";
import type { Tail } from "./test.js";

export interface Labelled {
  /** Each feature's cluster, from 1, or 0. */
  labels: Int32Array;
  /** The features that are in one, in order. */
  members: Int32Array;
  extents: Float64Array;
  masses: Float64Array;
}

/** The kernel reads maps eight values at a time. */
function putMap(kernel: Kernel, map: Float32Array): number {
  const pointer = kernel.reserve(4 * (map.length + 8));
  kernel.view(Float32Array, pointer, map.length).set(map);
  return pointer;
}

/** Joins touching features of one sign whose strength is above `cut`. */
export const labelClusters = (map: Float32Array, neighbours: Neighbours, tail: Tail, cut: number, df: number) =>
  withKernel((kernel): Labelled => {
    const graph = putGraph(kernel, neighbours);
    const hits = kernel.hitsOfMap(putMap(kernel, map), map.length, tail, cut);
    const found = kernel.hitCount(hits);
    const [labels, members, measures] = [4 * map.length, 4 * found, 16 * found].map((bytes) => kernel.reserve(bytes));
    kernel.clusterHits(graph, hits, cut, df);
    const count = kernel.labelClusters(graph, hits, labels, members, measures);
    const pairs = kernel.view(Float64Array, measures, 2 * count);
    return {
      labels: kernel.view(Int32Array, labels, map.length).slice(),
      members: kernel.view(Int32Array, members, found).slice(),
      extents: pairs.filter((_, index) => index % 2 === 0),
      masses: pairs.filter((_, index) => index % 2 === 1),
    };
  });

export const enhance = (map: Float32Array, neighbours: Neighbours, tail: Tail, df: number) =>
  withKernel((kernel): Float32Array => {
    const scores = kernel.reserve(4 * map.length);
    kernel.enhanceMap(putGraph(kernel, neighbours), putMap(kernel, map), tail, df, scores);
    return kernel.view(Float32Array, scores, map.length).slice();
  });
