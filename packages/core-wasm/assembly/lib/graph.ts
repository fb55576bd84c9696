import { allocate, get, set } from "./arrays";
import { Hits } from "./hits";

export function findRoot(parents: usize, item: i32): i32 {
  for (let parent = get<i32>(parents, item); parent !== item; parent = get<i32>(parents, item)) {
    const above = get<i32>(parents, parent);
    set<i32>(parents, item, above);
    item = above;
  }
  return item;
}

/** The test statistic that goes with a correlation; `df` is divided by the number of terms, which gives √F. */
export function heightOf(r: f32, df: f32): f32 {
  return r * sqrt(df / max<f32>(1.0 - r * r, 1e-7));
}

/**
 * Which features touch. A feature leaves a mark on its own place and looks for marks on its neighbours' places. The
 * edges of a connectome mark and search their two nodes instead. Each sign has its own marks.
 */
@unmanaged
export class Graph {
  /** Two for each place: 1 + the last item that marked it with that sign, or 0. */
  marks: usize;
  parents: usize;
  extents: usize;
  masses: usize;
  largestExtent: f64 = 0;
  largestMass: f64 = 0;

  constructor(
    public features: i32,
    public start: usize,
    public links: usize,
    /** 0 unless the links are nodes. */
    public nodes: i32,
    /** 0 when every feature counts 1. */
    public weights: usize,
  ) {
    this.marks = allocate<i32>(2 * max(features, nodes));
    // These are written before they are read, and most uses touch only their first pages.
    this.parents = heap.alloc((<usize>features) << 2);
    this.extents = heap.alloc((<usize>features) << 3);
    this.masses = heap.alloc((<usize>features) << 3);
  }

  @inline
  weight(feature: i32): f64 {
    return this.weights ? <f64>get<f32>(this.weights, feature) : 1.0;
  }

  @inline
  mark(feature: i32, negative: bool, value: i32): void {
    if (!this.nodes) {
      set<i32>(this.marks, feature * 2 + <i32>negative, value);
      return;
    }
    for (let link = get<i32>(this.start, feature); link < get<i32>(this.start, feature + 1); link++) {
      set<i32>(this.marks, get<i32>(this.links, link) * 2 + <i32>negative, value);
    }
  }

  /** Joins touching hits of one sign. Then `parents` holds each hit's root, which indexes `extents` and `masses`. */
  cluster(hits: Hits, cut: f32, df: f32): void {
    const parents = this.parents;
    // Hits lie far apart in memory. Read in a loop without branches, many reach the cache at once.
    for (let hit = 0; hit < hits.count; hit++) {
      const link = get<i32>(this.links, get<i32>(this.start, hits.feature(hit)));
      set<i32>(parents, hit, link | get<i32>(this.marks, 2 * hits.feature(hit)));
    }
    for (let hit = 0; hit < hits.count; hit++) {
      const feature = hits.feature(hit);
      const negative = hits.negative(hit);
      let root = hit;
      set<i32>(parents, hit, hit);
      for (let link = get<i32>(this.start, feature), end = get<i32>(this.start, feature + 1); link < end; link++) {
        const mark = get<i32>(this.marks, get<i32>(this.links, link) * 2 + <i32>negative);
        if (!mark) continue;
        const other = findRoot(parents, mark - 1);
        set<i32>(parents, max(root, other), min(root, other));
        root = min(root, other);
      }
      this.mark(feature, negative, hit + 1);
    }
    const floor = heightOf(cut, df);
    this.largestExtent = this.largestMass = 0;
    for (let hit = 0; hit < hits.count; hit++) {
      // A parent comes before its child, so it already points at the root.
      const root = get<i32>(parents, get<i32>(parents, hit));
      const weight = this.weight(hits.feature(hit));
      const excess = weight * <f64>(heightOf(hits.strength(hit), df) - floor);
      const extent = root === hit ? weight : get<f64>(this.extents, root) + weight;
      const mass = root === hit ? excess : get<f64>(this.masses, root) + excess;
      set<i32>(parents, hit, root);
      set<f64>(this.extents, root, extent);
      set<f64>(this.masses, root, mass);
      this.largestExtent = max(this.largestExtent, extent);
      this.largestMass = max(this.largestMass, mass);
      this.mark(hits.feature(hit), hits.negative(hit), 0);
    }
  }
}
