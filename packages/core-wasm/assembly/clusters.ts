import { get, set } from "./lib/arrays";
import { Graph } from "./lib/graph";
import { Hits } from "./lib/hits";
import { LargestTfce } from "./lib/largest-tfce";
import { collectHits } from "./lib/strength";
import { enhance } from "./lib/tfce";

export function createGraph(features: i32, start: usize, links: usize, nodes: i32, weights: usize): Graph {
  return new Graph(features, start, links, nodes, weights);
}

/** The features of a map of correlations that are stronger than `cut`. */
export function hitsOfMap(map: usize, features: i32, tail: i32, cut: f32): Hits {
  const hits = new Hits();
  collectHits(map, features, tail, cut, 0, hits);
  return hits;
}

export function hitCount(hits: Hits): i32 {
  return hits.count;
}

export function clusterHits(graph: Graph, hits: Hits, cut: f32, df: f32): void {
  graph.cluster(hits, cut, df);
}

export function largestExtent(graph: Graph): f64 {
  return graph.largestExtent;
}

export function largestMass(graph: Graph): f64 {
  return graph.largestMass;
}

/**
 * After `clusterHits`: numbers the clusters from 1 in `labels`, lists the hits' features and each cluster's extent and
 * mass, and counts the clusters.
 */
export function labelClusters(graph: Graph, hits: Hits, labels: usize, features: usize, measures: usize): i32 {
  let count = 0;
  for (let hit = 0; hit < hits.count; hit++) {
    const root = get<i32>(graph.parents, hit);
    if (root === hit) {
      set<f64>(measures, count * 2, get<f64>(graph.extents, root));
      set<f64>(measures, count * 2 + 1, get<f64>(graph.masses, root));
      count++;
    }
    set<i32>(features, hit, hits.feature(hit));
    set<i32>(labels, hits.feature(hit), root === hit ? count : get<i32>(labels, hits.feature(root)));
  }
  return count;
}

export function enhanceMap(graph: Graph, map: usize, tail: i32, df: f32, out: usize): void {
  enhance(graph, map, tail, df, out);
}

export function createLargestTfce(graph: Graph): LargestTfce {
  return new LargestTfce(graph);
}

export function largestTfce(finder: LargestTfce, levels: usize, strongest: f32, df: f32): f64 {
  return finder.of(levels, strongest, df);
}
