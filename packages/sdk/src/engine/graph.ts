import type { Neighbours } from "../study/study.js";
import type { Kernel } from "./kernel.js";

/** Copies a space's neighbours into the kernel, for clusters and TFCE. */
export function putGraph(kernel: Kernel, { start, links, nodes = 0, weights }: Neighbours): number {
  return kernel.createGraph(
    start.length - 1,
    kernel.put(Int32Array, start),
    kernel.put(Int32Array, links),
    nodes,
    weights ? kernel.put(Float32Array, weights) : 0,
  );
}
