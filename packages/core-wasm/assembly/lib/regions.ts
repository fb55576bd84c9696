import { allocate, at, get, roundUp, set } from "./arrays";
import { Graph } from "./graph";
import { createHitLists, Hits, hitList } from "./hits";
import { strengthOf } from "./strength";
import { Tile } from "./tile";
import { addWeightedRows } from "./weighted-rows";

/**
 * The region that a rule picks in each slot (a fold of a draw), and every person's signed sum over it.
 *
 * A feature that passes its cut is added at once. Whatever depends on the whole map (the strongest few, clusters, the
 * best feature when nothing passed) waits in a list, and is added in a second pass over the tiles. Each draw has one
 * more slot than folds, whose sum belongs to them all.
 */
@unmanaged
export class Regions {
  /** Per slot: the strength that a feature must beat to matter. */
  bars: usize;
  /** Per slot: features offered and picked, negated when the rule picked none and the best one stands in. */
  sizes: usize;
  /** Per slot, when wanted: bit 2 × feature for a pick, or the next bit for a negative one. */
  picks: usize = 0;
  private pickWords: i32 = 0;
  /** With picks: the sums over earlier tiles in 64 bits, since 32 drift over a region of 100,000 features. */
  private totals: usize = 0;
  /** The strongest `top` are picked, or 0 for a rule with a cut. */
  top: i32 = 0;
  /** When set, only clusters of at least `leastExtent` are picked. */
  graph: Graph | null = null;
  leastExtent: f64 = 0;
  private slots: i32;
  private stride: i32;
  private sums: usize;
  /** The tile's values, one row of people per feature, made on first use. */
  private values: usize;
  private turned: usize;
  private waiting: usize;
  private byTile: usize;
  private spare: usize = 0;

  constructor(
    private tile: Tile,
    features: i32,
    draws: i32,
    public folds: i32,
    /** Per fold: the strength that a feature must pass. */
    public cuts: usize,
    public tail: i32,
    private centre: bool,
  ) {
    const slots = draws * (folds + 1);
    this.slots = slots;
    this.stride = roundUp(tile.people, 8);
    this.bars = allocate<f32>(slots);
    this.sizes = allocate<i32>(slots);
    this.sums = allocate<f32>(slots * roundUp(tile.people, 8));
    this.values = allocate<f32>(tile.width * roundUp(tile.people, 8));
    this.turned = allocate<u32>(tile.width >> 2);
    this.waiting = createHitLists(slots);
    this.byTile = createHitLists(features / tile.width + 1);
    for (let slot = 0; slot < slots; slot++) set<f32>(this.bars, slot, -2);
    this.keepTop(0);
  }

  @inline
  slot(draw: i32, fold: i32): i32 {
    return draw * (this.folds + 1) + fold;
  }

  @inline
  isNegative(r: f32): bool {
    return this.tail ? this.tail < 0 : r < 0;
  }

  keepTop(top: i32): void {
    this.top = top;
    this.spare = allocate<u64>(2 * max(top, 1));
  }

  /** For the observed scores: keeps the picks, and the sums in full precision. */
  record(slots: i32, words: i32): void {
    this.pickWords = words;
    this.picks = allocate<u32>(slots * words);
    this.totals = allocate<f64>(this.slots * this.stride);
  }

  readSum(draw: i32, fold: i32, out: usize): void {
    const slot = this.slot(draw, fold);
    const common = this.sum(this.slot(draw, this.folds));
    for (let i = 0; i < this.tile.people; i++) {
      const earlier = this.totals ? get<f64>(this.totals, slot * this.stride + i) : 0.0;
      set<f64>(out, i, earlier + <f64>get<f32>(this.sum(slot), i) + <f64>get<f32>(common, i));
    }
  }

  private sum(slot: i32): usize {
    return at<f32>(this.sums, slot * this.stride);
  }

  /** The tile holds new features. */
  prepare(): void {
    memory.fill(this.turned, 0, <usize>this.tile.width);
    for (let i = 0; this.totals && i < this.slots * this.stride; i++) {
      set<f64>(this.totals, i, get<f64>(this.totals, i) + <f64>get<f32>(this.sums, i));
      set<f32>(this.sums, i, 0);
    }
  }

  /** Turns four of the tile's features into rows. Centring keeps a large offset from swamping 32-bit sums. */
  private turn(first: i32): void {
    const tile = this.tile;
    const rowBytes = (<usize>this.stride) << 2;
    const means = this.centre ? tile.meansOfFour(first) : f32x4.splat(0);
    let to = at<f32>(this.values, first * this.stride);
    for (let i = 0; i < tile.people; i++, to += 4) {
      const four = f32x4.sub(v128.load(at<f32>(tile.raw, i * tile.stride + first)), means);
      v128.store32_lane(to, four, 0);
      v128.store32_lane(to + rowBytes, four, 1);
      v128.store32_lane(to + rowBytes * 2, four, 2);
      v128.store32_lane(to + rowBytes * 3, four, 3);
    }
    set<u32>(this.turned, first >> 2, 1);
  }

  /** Adds a feature of the current tile. */
  add(slot: i32, feature: i32, column: i32, negative: bool): void {
    if (!get<u32>(this.turned, column >> 2)) this.turn(column & ~3);
    const flip = i32x4.splat((<i32>negative) << 31);
    let from = at<f32>(this.values, column * this.stride);
    let to = this.sum(slot);
    const end = at<f32>(to, this.stride);
    do {
      v128.store(to, f32x4.add(v128.load(to), v128.xor(v128.load(from), flip)));
      v128.store(to, f32x4.add(v128.load(to, 16), v128.xor(v128.load(from, 16), flip)), 16);
      from += 32;
      to += 32;
    } while (to < end);
    if (!this.picks) return;
    const word = at<u32>(this.picks, slot * this.pickWords + (feature >> 4));
    store<u32>(word, load<u32>(word) | (1 << ((feature & 15) * 2 + <i32>negative)));
  }

  /** Adds rows of people, given as pairs of an address and a weight. */
  addTerms(slot: i32, terms: usize, count: i32): void {
    addWeightedRows(this.sum(slot), this.stride, terms, at<u64>(terms, count));
  }

  private shortlist(slot: i32, feature: i32, strength: f32, negative: bool): void {
    const list = hitList(this.waiting, slot);
    const kept = max(this.top, 1);
    list.push(feature, strength, negative);
    if (list.count !== kept && list.count < 2 * kept) return;
    list.keepStrongest(kept, this.spare);
    set<f32>(this.bars, slot, list.strength(kept - 1));
  }

  /** Once a slot has a pick, its bar is its cut, and whatever beats that may be added without being offered. */
  @inline
  takesAllAbove(slot: i32): bool {
    return get<i32>(this.sizes, slot) > 0 && !this.graph;
  }

  /** Takes a feature that beat its slot's bar. Returns whether the caller is to add it now. */
  offer(draw: i32, fold: i32, feature: i32, r: f32): bool {
    const slot = this.slot(draw, fold);
    const strength = strengthOf(r, this.tail);
    const cut = get<f32>(this.cuts, fold);
    // The bar may have risen since the caller compared a run of features with it.
    if (!(strength > get<f32>(this.bars, slot))) return false;
    if (!(strength > cut)) {
      this.shortlist(slot, feature, strength, this.isNegative(r));
      return false;
    }
    const size = get<i32>(this.sizes, slot);
    set<i32>(this.sizes, slot, size + 1);
    if (!size) {
      hitList(this.waiting, slot).count = 0;
      set<f32>(this.bars, slot, cut);
    }
    if (!this.graph) return true;
    hitList(this.waiting, slot).push(feature, strength, this.isNegative(r));
    return false;
  }

  private schedule(slot: i32, list: Hits, index: i32): void {
    const feature = list.feature(index);
    const width = this.tile.width;
    // These lists are never sorted, so the slot rides as the feature and the column as the strength.
    hitList(this.byTile, feature / width).push(slot, <f32>(feature % width), list.negative(index));
  }

  private scheduleClusters(slot: i32, list: Hits, graph: Graph): i32 {
    let size = 0;
    graph.cluster(list, 0, 1);
    for (let hit = 0; hit < list.count; hit++) {
      if (get<f64>(graph.extents, get<i32>(graph.parents, hit)) < this.leastExtent) continue;
      this.schedule(slot, list, hit);
      size++;
    }
    return size;
  }

  /** Ends the first pass: decides what each waiting list contributes. */
  settle(): void {
    const graph = this.graph;
    for (let slot = 0; slot < this.slots; slot++) {
      const list = hitList(this.waiting, slot);
      let size = get<i32>(this.sizes, slot);
      if (graph && size) size = this.scheduleClusters(slot, list, graph);
      if (!size) {
        list.keepStrongest(max(this.top, 1), graph ? graph.masses : this.spare);
        for (let hit = 0; hit < list.count; hit++) this.schedule(slot, list, hit);
        size = this.top ? list.count : -list.count;
      }
      set<i32>(this.sizes, slot, size);
    }
  }

  isAwaited(firstFeature: i32): bool {
    return hitList(this.byTile, firstFeature / this.tile.width).count > 0;
  }

  addAwaited(firstFeature: i32): void {
    const list = hitList(this.byTile, firstFeature / this.tile.width);
    this.prepare();
    for (let hit = 0; hit < list.count; hit++) {
      const column = <i32>list.strength(hit);
      this.add(list.feature(hit), firstFeature + column, column, list.negative(hit));
    }
  }
}
