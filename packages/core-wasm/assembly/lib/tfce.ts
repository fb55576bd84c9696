import { allocate, at, get, set } from "./arrays";
import { findRoot, Graph, heightOf } from "./graph";
import { strengthOf } from "./strength";

/** Features are ordered by |r| to one part in this many. Heights themselves are not rounded. */
const LEVELS: i32 = 65536;
const NEVER: i32 = i32.MAX_VALUE;
/** Pairs of hills that are remembered, so that most lower passes between them need not be listed. */
const REMEMBERED: i32 = 4096;
const CROSSINGS_AT_ONCE: i32 = 1024;

function levelOf(strength: f32): i32 {
  // Adding 2²³ leaves the nearest integer in the low bits.
  return LEVELS - (reinterpret<i32>(min<f32>(strength, 1) * <f32>LEVELS + <f32>8388608.0) & 0x1ffff);
}

/** The smaller of two numbers that are not negative, with no branch to mispredict. */
function earlier(a: i32, b: i32): i32 {
  return b + ((a - b) & ((a - b) >> 31));
}

/**
 * Threshold-free cluster enhancement with E = 0.5 and H = 2, integrated exactly between merges.
 *
 * Features join from the strongest down, one a step. Visiting neighbours in that order would miss the cache at every
 * turn, so they are visited beforehand in the order of the map: each feature is given to the hill that it climbs to,
 * and the passes between hills are listed. The steps then only join hills.
 */
@unmanaged
export class Enhancer {
  private levelStarts: usize = allocate<i32>(LEVELS + 2);
  private remembered: usize = allocate<i32>(3 * REMEMBERED);
  /** By feature: 2 × its step, plus 1 if negative; or -1 outside the tail. */
  private keys: usize;
  /** Two for each place, as the graph's marks: the first step that reaches it with that sign. */
  private firstSteps: usize;
  /** By step: height³ / 3, the weight, the hill, and 1 + the first of its passes. */
  private cubes: usize;
  private sizes: usize;
  private hills: usize;
  private firstPasses: usize;
  /** By step: the step that next changes its cluster. */
  private successors: usize;
  /** By hill, for a root: the step that last changed its cluster. */
  private newest: usize;
  /** Pairs of a step and the other hill that it touches. */
  private crossings: usize;
  /** Pairs of the other hill and 1 + the step's next pass. */
  private passes: usize;
  private passCount: i32 = 0;

  constructor(private graph: Graph) {
    const features = graph.features;
    let degree = 0;
    for (let v = 0; v < features; v++) degree = max(degree, get<i32>(graph.start, v + 1) - get<i32>(graph.start, v));
    this.keys = allocate<i32>(features);
    this.firstSteps = allocate<i32>(2 * max(features, graph.nodes));
    this.cubes = allocate<f32>(features + 1);
    this.sizes = allocate<f32>(features);
    this.hills = allocate<i32>(features);
    this.firstPasses = allocate<i32>(features);
    this.successors = allocate<i32>(features + 1);
    this.newest = allocate<i32>(features);
    this.crossings = allocate<i32>(2 * (CROSSINGS_AT_ONCE + degree + 1));
    this.passes = heap.alloc((<usize>get<i32>(graph.start, features)) << 3);
  }

  /** Counting sort. Returns how many features lie in the tail. */
  private sort(map: usize, tail: i32, df: f32): i32 {
    const graph = this.graph;
    const features = graph.features;
    const starts = this.levelStarts;
    const firstSteps = this.firstSteps;
    memory.fill(starts, 0, (<usize>(LEVELS + 2)) << 2);
    for (let feature = 0; feature < features; feature++) {
      const strength = strengthOf(get<f32>(map, feature), tail);
      const place = at<i32>(starts, levelOf(abs(strength)) + 1);
      store<i32>(place, load<i32>(place) + <i32>(strength > 0));
    }
    for (let level = 1, sum = 0; level <= LEVELS + 1; level++) {
      sum += get<i32>(starts, level);
      set<i32>(starts, level, sum);
    }
    for (let place = 2 * max(features, graph.nodes) - 1; place >= 0; place--) set<i32>(firstSteps, place, NEVER);
    for (let feature = 0; feature < features; feature++) {
      const r = get<f32>(map, feature);
      const strength = strengthOf(r, tail);
      set<i32>(this.keys, feature, -1);
      if (!(strength > 0)) continue;
      const negative = <i32>(reinterpret<u32>(r) >> 31);
      const place = at<i32>(starts, levelOf(strength));
      const step = load<i32>(place);
      const height = heightOf(strength, df);
      store<i32>(place, step + 1);
      set<i32>(this.keys, feature, step * 2 + negative);
      set<f32>(this.cubes, step, height * height * height * <f32>(1.0 / 3.0));
      if (graph.weights) set<f32>(this.sizes, step, get<f32>(graph.weights, feature));
      if (!graph.nodes) {
        set<i32>(firstSteps, feature * 2 + negative, step);
        continue;
      }
      for (let link = get<i32>(graph.start, feature); link < get<i32>(graph.start, feature + 1); link++) {
        const node = at<i32>(firstSteps, get<i32>(graph.links, link) * 2 + negative);
        store<i32>(node, min(load<i32>(node), step));
      }
    }
    return get<i32>(starts, LEVELS + 1);
  }

  private findHills(steps: i32): void {
    const start = this.graph.start;
    const links = this.graph.links;
    const hills = this.hills;
    for (let feature = 0, features = this.graph.features; feature < features; feature++) {
      const key = get<i32>(this.keys, feature);
      if (key < 0) continue;
      const ofSign = at<i32>(this.firstSteps, key & 1);
      let highest = key >> 1;
      for (let link = get<i32>(start, feature), end = get<i32>(start, feature + 1); link < end; link++) {
        highest = earlier(highest, get<i32>(ofSign, get<i32>(links, link) * 2));
      }
      set<i32>(hills, key >> 1, highest);
    }
    for (let step = 0, count = 0; step < steps; step++) {
      const uphill = get<i32>(hills, step);
      if (uphill !== step) {
        set<i32>(hills, step, get<i32>(hills, uphill));
        continue;
      }
      set<i32>(this.graph.parents, count, count);
      set<f64>(this.graph.extents, count, 0);
      // A new hill's first step has no predecessor, so that link goes to a spare entry.
      set<i32>(this.newest, count, steps);
      set<i32>(hills, step, count++);
    }
  }

  /** Lists each crossing as a pass, unless a higher one between the same hills is remembered. */
  private listPasses(end: usize): void {
    for (let crossing = this.crossings; crossing < end; crossing += 8) {
      const step = load<i32>(crossing);
      const other = load<i32>(crossing, 4);
      const own = get<i32>(this.hills, step);
      const low = earlier(own, other);
      const high = own + other - low;
      const entry = at<i32>(this.remembered, 3 * ((low * 61 + high) & (REMEMBERED - 1)));
      if (<i32>(load<i32>(entry) === low) & <i32>(load<i32>(entry, 4) === high) & <i32>(load<i32>(entry, 8) <= step))
        continue;
      store<i32>(entry, low);
      store<i32>(entry, high, 4);
      store<i32>(entry, step, 8);
      set<i32>(this.passes, 2 * this.passCount, other);
      set<i32>(this.passes, 2 * this.passCount + 1, get<i32>(this.firstPasses, step));
      set<i32>(this.firstPasses, step, ++this.passCount);
    }
  }

  private findPasses(steps: i32): void {
    const start = this.graph.start;
    const links = this.graph.links;
    const hills = this.hills;
    const full = at<i32>(this.crossings, 2 * CROSSINGS_AT_ONCE);
    let next = this.crossings;
    this.passCount = 0;
    memory.fill(this.firstPasses, 0, (<usize>steps) << 2);
    memory.fill(this.remembered, 0, (<usize>(3 * REMEMBERED)) << 2);
    for (let feature = 0, features = this.graph.features; feature < features; feature++) {
      const key = get<i32>(this.keys, feature);
      if (key < 0) continue;
      const ofSign = at<i32>(this.firstSteps, key & 1);
      const step = key >> 1;
      const own = get<i32>(hills, step);
      for (let link = get<i32>(start, feature), end = get<i32>(start, feature + 1); link < end; link++) {
        const other = get<i32>(hills, earlier(step, get<i32>(ofSign, get<i32>(links, link) * 2)));
        store<i32>(next, step);
        store<i32>(next, other, 4);
        next += (<usize>(other !== own)) << 3;
      }
      if (next < full) continue;
      this.listPasses(next);
      next = this.crossings;
    }
    this.listPasses(next);
  }

  /** Leaves in `sizes` the extent of each step's cluster. */
  private joinHills(steps: i32): void {
    const parents = this.graph.parents;
    const extents = this.graph.extents;
    const weighted = this.graph.weights !== 0;
    const newest = this.newest;
    const successors = this.successors;
    for (let step = 0; step < steps; step++) {
      const hill = get<i32>(this.hills, step);
      let root = get<i32>(parents, hill);
      if (get<i32>(parents, root) !== root) {
        root = findRoot(parents, root);
        set<i32>(parents, hill, root);
      }
      let extent = get<f64>(extents, root) + (weighted ? <f64>get<f32>(this.sizes, step) : 1.0);
      set<i32>(successors, get<i32>(newest, root), step);
      for (let pass = get<i32>(this.firstPasses, step); pass; pass = get<i32>(this.passes, 2 * pass - 1)) {
        const other = findRoot(parents, get<i32>(this.passes, 2 * pass - 2));
        if (other === root) continue;
        set<i32>(successors, get<i32>(newest, other), step);
        extent += get<f64>(extents, other);
        set<i32>(parents, max(root, other), min(root, other));
        root = min(root, other);
      }
      set<i32>(successors, step, steps);
      set<i32>(newest, root, step);
      set<f64>(extents, root, extent);
      set<f32>(this.sizes, step, <f32>extent);
    }
  }

  /** Returns the largest score of a map of correlations, and writes every score to `out` unless that is 0. */
  enhance(map: usize, tail: i32, df: f32, out: usize): f64 {
    const steps = this.sort(map, tail, df);
    this.findHills(steps);
    this.findPasses(steps);
    this.joinHills(steps);
    const cubes = this.cubes;
    const totals = this.graph.masses;
    let largest: f64 = 0;
    set<f32>(cubes, steps, 0);
    for (let step = steps - 1; step >= 0; step--) {
      const next = get<i32>(this.successors, step);
      const gain = sqrt(get<f32>(this.sizes, step)) * (get<f32>(cubes, step) - get<f32>(cubes, next));
      const total = <f64>gain + (next < steps ? get<f64>(totals, next) : 0.0);
      set<f64>(totals, step, total);
      if (total > largest) largest = total;
    }
    for (let feature = 0; out && feature < this.graph.features; feature++) {
      const key = get<i32>(this.keys, feature);
      set<f32>(out, feature, key < 0 ? 0 : <f32>get<f64>(totals, key >> 1));
    }
    return largest;
  }
}
