import { allocate, at, get, set } from "./arrays";
import { findRoot, Graph, heightOf } from "./graph";
import { strengthOf } from "./strength";

/** Features are ordered by |r| to one part in this many. Heights themselves are not rounded. */
const LEVELS: i32 = 65536;

function levelOf(strength: f32): i32 {
  return LEVELS - 1 - min(<i32>(strength * <f32>LEVELS), LEVELS - 1);
}

/** Threshold-free cluster enhancement with E = 0.5 and H = 2, integrated exactly between merges. */
@unmanaged
export class Enhancer {
  private levelStarts: usize = allocate<i32>(LEVELS + 1);
  /** The rest is indexed by step: features join from the strongest down. */
  private order: usize;
  private cubes: usize;
  /** For a root: the step that last changed its cluster. */
  private newest: usize;
  /** The step that next changes the cluster, and the cluster's extent until then. */
  private successors: usize;
  private stepExtents: usize;

  constructor(private graph: Graph) {
    this.order = allocate<i32>(graph.features);
    this.cubes = allocate<f32>(graph.features + 1);
    this.newest = allocate<i32>(graph.features);
    this.successors = allocate<i32>(graph.features);
    this.stepExtents = allocate<f32>(graph.features + 1);
  }

  /** Counting sort. Each entry of `order` is 2 × feature + 1 if negative. Returns how many lie in the tail. */
  private sort(map: usize, tail: i32, df: f32): i32 {
    const starts = this.levelStarts;
    const features = this.graph.features;
    memory.fill(starts, 0, (<usize>(LEVELS + 1)) << 2);
    for (let feature = 0; feature < features; feature++) {
      const strength = strengthOf(get<f32>(map, feature), tail);
      const place = at<i32>(starts, levelOf(max<f32>(strength, 0)) + 1);
      store<i32>(place, load<i32>(place) + <i32>(strength > 0));
    }
    for (let level = 0; level < LEVELS; level++) {
      set<i32>(starts, level + 1, get<i32>(starts, level + 1) + get<i32>(starts, level));
    }
    for (let feature = 0; feature < features; feature++) {
      const r = get<f32>(map, feature);
      const strength = strengthOf(r, tail);
      if (!(strength > 0)) continue;
      const place = at<i32>(starts, levelOf(strength));
      const step = load<i32>(place);
      const height = heightOf(strength, df);
      store<i32>(place, step + 1);
      set<i32>(this.order, step, feature * 2 + <i32>(r < 0));
      set<f32>(this.cubes, step, (height * height * height) / 3.0);
    }
    return get<i32>(starts, LEVELS);
  }

  private merge(steps: i32): void {
    const graph = this.graph;
    const parents = graph.parents;
    const extents = graph.extents;
    const marks = graph.marks;
    const links = graph.links;
    const newest = this.newest;
    const successors = this.successors;
    for (let step = 0; step < steps; step++) {
      const feature = get<i32>(this.order, step) >> 1;
      const negative = get<i32>(this.order, step) & 1;
      let root = step;
      let extent = graph.weight(feature);
      set<i32>(parents, step, step);
      set<i32>(successors, step, steps);
      for (let link = get<i32>(graph.start, feature), end = get<i32>(graph.start, feature + 1); link < end; link++) {
        const mark = get<i32>(marks, get<i32>(links, link) * 2 + negative);
        if (!mark) continue;
        const other = inline.always(findRoot(parents, mark - 1));
        if (other === root) continue;
        set<i32>(successors, get<i32>(newest, other), step);
        extent += get<f64>(extents, other);
        set<i32>(parents, max(root, other), min(root, other));
        root = min(root, other);
      }
      set<i32>(newest, root, step);
      set<f64>(extents, root, extent);
      set<f32>(this.stepExtents, step, <f32>extent);
      graph.mark(feature, <bool>negative, root + 1);
    }
    memory.fill(marks, 0, (<usize>max(graph.features, graph.nodes)) << 3);
  }

  /** Returns the largest score of a map of correlations, and writes every score to `out` unless that is 0. */
  enhance(map: usize, tail: i32, df: f32, out: usize): f64 {
    const steps = this.sort(map, tail, df);
    this.merge(steps);
    const cubes = this.cubes;
    const totals = this.graph.masses;
    let largest: f64 = 0;
    set<f32>(cubes, steps, 0);
    for (let step = steps - 1; step >= 0; step--) {
      const next = get<i32>(this.successors, step);
      const gain = sqrt(get<f32>(this.stepExtents, step)) * (get<f32>(cubes, step) - get<f32>(cubes, next));
      const total = <f64>gain + (next < steps ? get<f64>(totals, next) : 0.0);
      set<f64>(totals, step, total);
      if (total > largest) largest = total;
      if (out) set<f32>(out, get<i32>(this.order, step) >> 1, <f32>total);
    }
    return largest;
  }
}
