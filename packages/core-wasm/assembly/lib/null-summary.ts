import { allocate, at, get, roundUp, set } from "./arrays";
import { createHitLists, hitList } from "./hits";
import { collectHits, countAbove, largestStrength, strengthOf, strengths, writeLevels } from "./strength";

/** What the corrections need of a batch of null maps. */
@unmanaged
export class NullSummary {
  /** Each draw's largest strength. */
  maxima: usize;
  /** For each draw, how many features were stronger than `farCut`. */
  farCounts: usize;
  /** Each draw's features above `cut`, when clusters are wanted. */
  hits: usize = 0;
  private cut: f32 = 2;
  /** Counts of all strengths from 0 to 1, over every draw, when wanted. */
  histogram: usize = 0;
  private bins: i32 = 0;
  /** Each draw's whole map as levels, when wanted. */
  private maps: usize = 0;
  private mapSize: i32 = 0;

  constructor(
    public draws: i32,
    public tail: i32,
    private farCut: f32,
  ) {
    this.maxima = allocate<f32>(draws);
    this.farCounts = allocate<i32>(draws);
    for (let draw = 0; draw < draws; draw++) set<f32>(this.maxima, draw, -1);
  }

  keepHits(cut: f32): void {
    this.hits = createHitLists(this.draws);
    this.cut = cut;
  }

  keepHistogram(bins: i32): void {
    this.bins = bins;
    this.histogram = allocate<f64>(bins);
  }

  keepMaps(features: i32): void {
    this.mapSize = roundUp(features, 8);
    this.maps = heap.alloc(<usize>this.draws * <usize>this.mapSize * 2 + 16);
  }

  map(draw: i32): usize {
    return at<i16>(this.maps, draw * this.mapSize);
  }

  private count(line: usize, features: i32): void {
    const scale = f32x4.splat(<f32>this.bins);
    const last = i32x4.splat(this.bins - 1);
    const histogram = this.histogram;
    for (let feature = 0; feature < features; feature += 4) {
      const place = at<f32>(line, feature);
      const bins = i32x4.trunc_sat_f32x4_s(f32x4.mul(strengths(v128.load(place), this.tail), scale));
      v128.store(place, i32x4.max_s(i32x4.min_s(bins, last), i32x4.splat(0)));
    }
    for (let feature = 0; feature < features; feature++) {
      const place = at<f64>(histogram, get<i32>(line, feature));
      store<f64>(place, load<f64>(place) + 1.0);
    }
  }

  /** Takes a run of a draw's map, and spoils it. */
  addLine(draw: i32, line: usize, features: i32, firstFeature: i32): void {
    const tail = this.tail;
    const largest = largestStrength(line, features, tail);
    set<f32>(this.maxima, draw, max(get<f32>(this.maxima, draw), largest));
    if (largest > this.farCut) {
      set<i32>(this.farCounts, draw, get<i32>(this.farCounts, draw) + countAbove(line, features, tail, this.farCut));
    }
    if (largest > this.cut) collectHits(line, features, tail, this.cut, firstFeature, hitList(this.hits, draw));
    if (this.maps) writeLevels(line, features, tail, at<i16>(this.map(draw), firstFeature));
    if (this.histogram) this.count(line, features);
  }

  /** Without maps or a histogram, a feature of this strength or less changes nothing. */
  bar(draw: i32): f32 {
    return min(get<f32>(this.maxima, draw), min(this.farCut, this.cut));
  }

  /** Returns whether the draw's bar may have risen. */
  @inline
  addFeature(draw: i32, feature: i32, r: f32): bool {
    const strength = strengthOf(r, this.tail);
    const largest = get<f32>(this.maxima, draw);
    set<f32>(this.maxima, draw, f32x4.extract_lane(f32x4.pmax(f32x4.splat(largest), f32x4.splat(strength)), 0));
    set<i32>(this.farCounts, draw, get<i32>(this.farCounts, draw) + <i32>(strength > this.farCut));
    if (strength > this.cut) hitList(this.hits, draw).push(feature, strength, r < 0);
    return largest < this.farCut;
  }
}
