import { allocate, at, get, roundUp, set } from "./arrays";
import { FoldProducts, ROW_BYTES } from "./fold-products";
import { FoldScreen } from "./fold-screen";
import { Folds } from "./folds";
import { Regions } from "./regions";
import { Residuals } from "./residuals";
import { signBits, strengths } from "./strength";
import { STRIP_BYTES } from "./strips";
import { Tile } from "./tile";
import { flip } from "./weighted-fit";

/** A feature is constant in training when less than this share of its sum of squares is left there. */
const LEAST_SHARE: f32 = 1e-4;
const LANES: i32 = 16;

/** Turns `count` values of four features into as many rows of a block. */
function transposeFour(from0: usize, from1: usize, from2: usize, from3: usize, count: i32, to: usize): void {
  for (let place: usize = 0, end = (<usize>count) << 2; place < end; place += 16, to += 4 * ROW_BYTES) {
    const a = v128.load(from0 + place);
    const b = v128.load(from1 + place);
    const c = v128.load(from2 + place);
    const d = v128.load(from3 + place);
    const lowAb = i32x4.shuffle(a, b, 0, 4, 1, 5);
    const lowCd = i32x4.shuffle(c, d, 0, 4, 1, 5);
    const highAb = i32x4.shuffle(a, b, 2, 6, 3, 7);
    const highCd = i32x4.shuffle(c, d, 2, 6, 3, 7);
    v128.store(to, i64x2.shuffle(lowAb, lowCd, 0, 2));
    v128.store(to, i64x2.shuffle(lowAb, lowCd, 1, 3), 64);
    v128.store(to, i64x2.shuffle(highAb, highCd, 0, 2), 128);
    v128.store(to, i64x2.shuffle(highAb, highCd, 1, 3), 192);
  }
}

/** Adds to `terms` one of each listed candidate's pair: the second where it `falls`. Returns the new count. */
function listTerms(listed: u64, falls: u64, pairs: usize, terms: usize, count: i32): i32 {
  for (; listed; listed &= listed - 1) {
    const bit = ctz(listed);
    set<u64>(terms, count++, get<u64>(pairs, 2 * <i32>bit + (<i32>(falls >> bit) & 1)));
  }
  return count;
}

/**
 * Picks every fold's region for a batch of draws, in 32-bit floats. The last fold must be the whole sample. Most of a
 * fold's picks are the whole sample's too, so those are summed once, and each fold adds only how it differs.
 */
@unmanaged
export class NullFoldSweep {
  screen: FoldScreen;
  private tile: Tile;
  private products: FoldProducts<f32>;
  private weights: usize;
  /** For each feature of the tile that some draw tries: its unit residual, then its scale in each fold. */
  private records: usize;
  private scalesAt: i32;
  private recordSize: i32;
  private scales: usize;
  private columns: usize;
  /** For each fold, and one more that picks nothing: per 64 candidates, a word of picks and a word of negative ones. */
  private picks: usize;
  private words: i32;
  /** A term is a unit residual's address and a weight. Each candidate has two, plus and minus its length. */
  private plainTerms: usize;
  private terms: usize;
  private spare: usize;

  constructor(
    private residuals: Residuals<f32>,
    private folds: Folds,
    private regions: Regions,
    private draws: i32,
    basis: usize,
    flips: bool,
  ) {
    const tile = residuals.tile;
    const products = new FoldProducts<f32>(folds, basis, flips);
    const scalesAt = roundUp(tile.people, 8);
    const recordSize = scalesAt + roundUp(folds.count, 4);
    const words = (tile.width + 63) >> 6;
    this.tile = tile;
    this.screen = new FoldScreen(residuals, regions, draws);
    this.products = products;
    this.weights = allocate<f32>(draws * products.entries);
    this.scalesAt = scalesAt;
    this.recordSize = recordSize;
    this.records = allocate<f32>(tile.width * recordSize);
    this.scales = allocate<f32>(LANES * roundUp(folds.count, 4));
    this.columns = allocate<i32>(tile.width + 64);
    this.words = words;
    this.picks = allocate<u64>(2 * words * (folds.count + 1));
    this.plainTerms = allocate<u64>(2 * tile.width);
    this.terms = allocate<u64>(2 * tile.width);
    this.spare = allocate<f64>(tile.people);
  }

  /** `signs`, if not 0, flip people's residual maps. */
  setScore(draw: i32, score: usize, signs: usize): void {
    const probe = this.spare;
    const people = this.tile.people;
    this.products.weigh(score, signs, at<f32>(this.weights, draw * this.products.entries));
    const scale = this.folds.trainingResidual(this.folds.count - 1, score, probe);
    for (let i = 0; i < people; i++) set<f64>(probe, i, get<f64>(probe, i) * scale);
    if (signs) flip(probe, signs, people);
    this.screen.setProbe(draw, probe);
  }

  @inline
  private record(candidate: i32): usize {
    return at<f32>(this.records, get<i32>(this.columns, candidate) * this.recordSize);
  }

  /** Lists a draw's candidates, and repeats the last to fill its block. */
  private listCandidates(draw: i32): i32 {
    const count = this.screen.list(draw, this.columns);
    for (let pad = count; pad % LANES; pad++) set<i32>(this.columns, pad, get<i32>(this.columns, count - 1));
    return count;
  }

  private gather(first: i32, from: i32, count: i32, block: usize): void {
    const skip = (<usize>from) << 2;
    for (let lane = 0; lane < LANES; lane += 4) {
      const next = first + lane;
      transposeFour(
        this.record(next) + skip,
        this.record(next + 1) + skip,
        this.record(next + 2) + skip,
        this.record(next + 3) + skip,
        count,
        at<f32>(block, lane),
      );
    }
  }

  private writeRecords(): void {
    const people = this.tile.people;
    const folds = this.folds.count;
    const scales = this.scales;
    const count = this.listCandidates(this.draws);
    for (let first = 0; first < count; first += LANES) {
      const lanes = min(LANES, count - first);
      for (let lane = 0; lane < lanes; lane++) {
        const column = get<i32>(this.columns, first + lane);
        const record = this.record(first + lane);
        const unit = get<f32>(this.residuals.units, column);
        let from = this.residuals.column(column);
        for (let i = 0; i < people; i++, from += STRIP_BYTES) set<f32>(record, i, unit * load<f32>(from));
      }
      this.gather(first, 0, people, this.products.block);
      this.products.findScales(LEAST_SHARE, scales);
      for (let lane = 0; lane < lanes; lane++) {
        const to = at<f32>(this.record(first + lane), this.scalesAt);
        for (let fold = 0; fold < folds; fold++) set<f32>(to, fold, get<f32>(scales, fold * LANES + lane));
      }
    }
  }

  /** Of the candidates that beat a slot's bar, those that join its region at once. */
  private offerEach(draw: i32, fold: i32, bits: i32, first: i32, rs: usize, firstFeature: i32): i32 {
    let taken = 0;
    for (; bits; bits &= bits - 1) {
      const lane = ctz(bits);
      const feature = firstFeature + get<i32>(this.columns, first + lane);
      taken |= (<i32>this.regions.offer(draw, fold, feature, get<f32>(rs, lane))) << lane;
    }
    return taken;
  }

  private choose(draw: i32, first: i32, lanes: i32, firstFeature: i32): void {
    const regions = this.regions;
    const tail = regions.tail;
    const firstSlot = regions.slot(draw, 0);
    const foldBytes = (<usize>this.words) << 4;
    let products = this.products.products();
    let scales = this.scales;
    let picks = at<u16>(at<u64>(this.picks, 2 * (first >> 6)), (first >> 4) & 3);
    for (let fold = 0, count = this.folds.count; fold < count; fold++) {
      const a = f32x4.mul(v128.load(products), v128.load(scales));
      const b = f32x4.mul(v128.load(products, 16), v128.load(scales, 16));
      const c = f32x4.mul(v128.load(products, 32), v128.load(scales, 32));
      const d = f32x4.mul(v128.load(products, 48), v128.load(scales, 48));
      const bars = v128.load32_splat(at<f32>(regions.bars, firstSlot + fold));
      const aAbove = f32x4.gt(strengths(a, tail), bars);
      const bAbove = f32x4.gt(strengths(b, tail), bars);
      const cAbove = f32x4.gt(strengths(c, tail), bars);
      const dAbove = f32x4.gt(strengths(d, tail), bars);
      let bits = inline.always(signBits(aAbove, bAbove, cAbove, dAbove)) & ((1 << lanes) - 1);
      const negative = tail ? tail >> 1 : inline.always(signBits(a, b, c, d));
      if (!regions.takesAllAbove(firstSlot + fold) && bits) {
        v128.store(products, a);
        v128.store(products, b, 16);
        v128.store(products, c, 32);
        v128.store(products, d, 48);
        bits = this.offerEach(draw, fold, bits, first, products, firstFeature);
      }
      store<u16>(picks, <u16>bits);
      store<u16>(picks, <u16>(bits & negative), 8);
      products += ROW_BYTES;
      scales += ROW_BYTES;
      picks += foldBytes;
    }
  }

  /** Adds to a slot the candidates that `fold` picked, and takes away those that `other` did. */
  private addDifference(slot: i32, fold: i32, other: i32, candidates: i32): void {
    const plain = this.plainTerms;
    const terms = this.terms;
    let own = at<u64>(this.picks, 2 * this.words * fold);
    let theirs = at<u64>(this.picks, 2 * this.words * other);
    let count = 0;
    for (let first = 0; first < candidates; first += 64, own += 16, theirs += 16) {
      const ownPicks = load<u64>(own);
      const ownNegative = load<u64>(own, 8);
      const theirPicks = load<u64>(theirs);
      const theirNegative = load<u64>(theirs, 8);
      const listed = u64.MAX_VALUE >> <u64>max(0, first + 64 - candidates);
      const falls = ownNegative | (theirPicks & ~theirNegative);
      const pairs = at<u64>(plain, 2 * first);
      count = inline.always(listTerms((ownPicks ^ theirPicks) & listed, falls, pairs, terms, count));
      // A feature that both picked, but with opposite signs, counts twice.
      const turned = ownPicks & theirPicks & (ownNegative ^ theirNegative) & listed;
      if (turned) count = listTerms(turned, falls, pairs, terms, listTerms(turned, falls, pairs, terms, count));
    }
    if (count) this.regions.addTerms(slot, terms, count);
  }

  private tryDraw(draw: i32, firstFeature: i32): void {
    const products = this.products;
    const regions = this.regions;
    const folds = this.folds.count;
    const count = this.listCandidates(draw);
    if (!count) return;
    for (let first = 0; first < count; first += LANES) {
      this.gather(first, 0, this.tile.people, products.block);
      this.gather(first, this.scalesAt, folds, this.scales);
      products.multiply(at<f32>(this.weights, draw * products.entries));
      this.choose(draw, first, min(LANES, count - first), firstFeature);
    }
    for (let candidate = 0; candidate < count; candidate++) {
      const length = get<f32>(this.residuals.lengths, get<i32>(this.columns, candidate));
      const pair = at<u64>(this.plainTerms, 2 * candidate);
      store<usize>(pair, this.record(candidate));
      store<f32>(pair, length, 4);
      store<usize>(pair, this.record(candidate), 8);
      store<f32>(pair, -length, 12);
    }
    for (let fold = 0; fold < folds - 1; fold++) this.addDifference(regions.slot(draw, fold), fold, folds - 1, count);
    this.addDifference(regions.slot(draw, folds), folds - 1, folds, count);
  }

  sweep(firstFeature: i32): void {
    this.residuals.find(0);
    this.screen.run();
    this.writeRecords();
    for (let draw = 0; draw < this.draws; draw++) this.tryDraw(draw, firstFeature);
  }
}
