import { putGraph } from "../../engine/graph.js";
import type { Task } from "../../engine/task.js";
import type { Vector3 } from "../../formats/layout.js";
import { randomAt } from "../../resampling/random.js";
import type { Neighbours } from "../../study/study.js";
import { smoothNoise } from "./smooth-noise.js";

export interface NoiseSearch {
  shape: Vector3;
  fwhmInVoxels: Vector3;
  /** The voxels searched, when they are not the whole box. */
  sites?: Int32Array;
  graphs: Neighbours[];
  /** Thresholds on |z|. */
  cuts: number[];
  k: number;
  seed: number;
}

/** Numbers in each record: the largest cluster above and below zero, then the voxels in clusters of k, likewise. */
export const RECORD = 4;

/** A record for each field, each cut and each graph, nested in that order. */
export const searchNoise: Task<NoiseSearch, Int32Array> = {
  analysis: "clustsim",
  name: "searchNoise",
  *run({ shape, fwhmInVoxels, sites, graphs, cuts, k, seed }, { first, count }, kernel) {
    const noise = smoothNoise(kernel, shape, fwhmInVoxels);
    const voxels = graphs[0].start.length - 1;
    const handles = graphs.map((graph) => putGraph(kernel, graph));
    const siteList = sites && kernel.put(Int32Array, sites);
    const searched = sites ? kernel.reserve(4 * voxels + 32) : noise.pointer;
    const hits = kernel.createHits();
    const length = count * cuts.length * graphs.length * RECORD;
    const records = kernel.reserve(4 * length);

    for (let field = 0, record = records; field < count; field++) {
      noise.draw(randomAt(seed, "cluster-noise", first + field));
      if (siteList) kernel.gatherSites(noise.pointer, siteList, voxels, searched);
      for (const cut of cuts) {
        kernel.findExcursions(searched, voxels, cut, hits);
        for (const graph of handles) {
          kernel.measureExcursions(graph, hits, k, record);
          record += 4 * RECORD;
        }
      }
      yield (field + 1) / count;
    }
    return kernel.view(Int32Array, records, length).slice();
  },
};
