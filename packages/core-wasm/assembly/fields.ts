// Measurements of whole fields of noise or residuals.
import { at, get, set } from "./lib/arrays";
import { Graph } from "./lib/graph";
import { Hits } from "./lib/hits";
import { collectHits } from "./lib/strength";

export function createHits(): Hits {
  return new Hits();
}

/** target[i] = source[sites[i]] */
export function gatherSites(source: usize, sites: usize, count: i32, target: usize): void {
  for (let i = 0; i < count; i++) set<f32>(target, i, get<f32>(source, get<i32>(sites, i)));
}

/** Replaces `hits` by the values beyond ±cut. */
export function findExcursions(field: usize, count: i32, cut: f32, hits: Hits): void {
  hits.count = 0;
  collectHits(field, count, 0, cut, 0, hits);
}

/**
 * Writes four i32 to `out`: the largest cluster above and below zero, then the voxels in clusters of at least
 * `least`, likewise.
 */
export function measureExcursions(graph: Graph, hits: Hits, least: i32, out: usize): void {
  graph.cluster(hits, 0, 1);
  v128.store(out, i32x4.splat(0));
  for (let hit = 0; hit < hits.count; hit++) {
    if (get<i32>(graph.parents, hit) !== hit) continue;
    const size = i32(get<f64>(graph.extents, hit));
    const side = i32(hits.negative(hit));
    set<i32>(out, side, max(get<i32>(out, side), size));
    if (size >= least) set<i32>(out, side + 2, get<i32>(out, side + 2) + size);
  }
}

/** sums[i] += a[i] × b[i], from f32 into f64. All three have room for an even count. */
export function addProducts(a: usize, b: usize, count: i32, sums: usize): void {
  for (let i = 0; i < count; i += 2) {
    const left = f64x2.promote_low_f32x4(v128.load64_zero(at<f32>(a, i)));
    const right = f64x2.promote_low_f32x4(v128.load64_zero(at<f32>(b, i)));
    v128.store(at<f64>(sums, i), f64x2.add(v128.load(at<f64>(sums, i)), f64x2.mul(left, right)));
  }
}
