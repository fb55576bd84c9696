import { allocate, at, get, narrowed, roundUp, set } from "./arrays";
import { Change, copyAbout, pass, STRIP_BYTES, Sum, widen } from "./strips";
import { Tile } from "./tile";
import { WeightedFit } from "./weighted-fit";

/** A residual this far below the raw sum of squares is the rounding of 32-bit input, so the feature is constant. */
const CONSTANT_SHARE: f64 = 1e-13;
/** In 32 bits, the same goes for a residual this far below what the fit took. */
const ROUNDING_SHARE: f64 = 1e-11;

/**
 * A tile's features less their fit. Observed statistics take them in 64 bits. Null draws and resamples take them in 32,
 * twice as fast: a feature is first brought near 0 and 1, so that neither its offset nor its unit costs any digits.
 */
@unmanaged
export class Residuals<T> {
  /** For each feature: what gives its values in a strip unit length, and their length in the maps' units. 0 if constant. */
  units: usize;
  lengths: usize;
  /** The features whose strips are held. */
  first: i32 = 0;
  end: i32 = 0;
  private span: i32;
  private strips: usize;
  private readers: usize;
  private writers: usize;
  private centres: bool;
  private sums: usize = allocate<u8>(<i32>STRIP_BYTES);
  private fitted: usize = allocate<u8>(<i32>STRIP_BYTES);
  private gains: usize = allocate<u8>(<i32>STRIP_BYTES);
  private origins: usize = allocate<u8>(<i32>STRIP_BYTES);

  /** Unless they are wanted `whole`, a tile's strips are held a few at a time, and so stay in the cache. */
  constructor(
    public tile: Tile,
    public fit: WeightedFit,
    whole: bool = false,
  ) {
    const width = roundUp(tile.width, 16);
    const span = whole ? width : 16;
    this.span = span;
    this.units = allocate<T>(width);
    this.lengths = allocate<T>(width);
    this.strips = allocate<T>(tile.people * span);
    this.readers = narrowed<T>(fit.readers, fit.rank * tile.people);
    this.writers = narrowed<T>(fit.writers, fit.rank * tile.people);
    this.centres = sizeof<T>() === 4 && fit.removesConstants();
  }

  /** The first person's value of a feature. The others follow `STRIP_BYTES` apart. */
  @inline
  column(feature: i32): usize {
    const lane = feature & (<i32>(STRIP_BYTES / sizeof<T>()) - 1);
    return at<T>(this.strips, (feature - lane - this.first) * this.tile.people + lane);
  }

  /** The median of three people's values, so that one stray map does not move everyone else far from 0. */
  private findOrigins(raw: usize): void {
    const tile = this.tile;
    for (let place: usize = 0; place < STRIP_BYTES; place += 16) {
      const a = v128.load(raw + place);
      const b = v128.load(at<f32>(raw + place, (tile.people >> 1) * tile.stride));
      const c = v128.load(at<f32>(raw + place, (tile.people - 1) * tile.stride));
      v128.store(this.origins + place, f32x4.pmax(f32x4.pmin(a, b), f32x4.pmin(f32x4.pmax(a, b), c)));
    }
  }

  /** Fills a strip and leaves in `sums` its products with the first reader, or its squares if there is none. */
  private start(raw: usize, strip: usize, end: usize): void {
    const rowBytes = (<usize>this.tile.stride) << 2;
    const gains = this.gains;
    const reader = this.readers;
    const sums = this.sums;
    if (sizeof<T>() === 8) widen(raw, rowBytes, strip, end);
    else copyAbout(raw, rowBytes, this.origins, strip, end, gains);
    for (let place = gains; place < gains + STRIP_BYTES; place += 16) {
      // The power of two that brings the largest magnitude between 1 and 2, or as near as there is one.
      const exponents = i32x4.min_s(v128.and(v128.load(place), i32x4.splat(255 << 23)), i32x4.splat(253 << 23));
      v128.store(place, sizeof<T>() === 8 ? f64x2.splat(1) : i32x4.sub(i32x4.splat(254 << 23), exponents));
    }
    const change = sizeof<T>() === 8 ? Change.None : Change.Scale;
    if (this.fit.rank) inline.always(pass<T>(change, Sum.Products, strip, end, 0, gains, reader, sums));
    else inline.always(pass<T>(change, Sum.Squares, strip, end, 0, gains, 0, sums));
  }

  /** Takes each writer's part away in turn, and leaves in `sums` the squares of what is left. */
  private subtract(strip: usize, end: usize): void {
    const people = this.tile.people;
    const rank = this.fit.rank;
    const sums = this.sums;
    const fitted = this.fitted;
    for (let place: usize = 0; place < STRIP_BYTES; place += 16) v128.store(fitted + place, i32x4.splat(0));
    for (let j = 0; j < rank; j++) {
      for (let place: usize = 0; place < STRIP_BYTES; place += 16) {
        const part = v128.load(sums + place);
        v128.store(fitted + place, v128.add<T>(v128.load(fitted + place), v128.mul<T>(part, part)));
      }
      const writer = at<T>(this.writers, j * people);
      const reader = at<T>(this.readers, (j + 1) * people);
      if (j + 1 < rank) inline.always(pass<T>(Change.Subtract, Sum.Products, strip, end, writer, sums, reader, sums));
      else inline.always(pass<T>(Change.Subtract, Sum.Squares, strip, end, writer, sums, 0, sums));
    }
  }

  private measure(first: i32): void {
    const people = v128.splat<T>(<T>this.tile.people);
    const share = v128.splat<T>(<T>(sizeof<T>() === 8 ? CONSTANT_SHARE : ROUNDING_SHARE));
    for (let place: usize = 0; place < STRIP_BYTES; place += 16) {
      const gains = v128.load(this.gains + place);
      const left = v128.load(this.sums + place);
      const origin = v128.mul<T>(
        v128.mul<T>(v128.load(this.origins + place), v128.splat<T>(<T>sqrt(CONSTANT_SHARE))),
        gains,
      );
      const ofOrigin = v128.mul<T>(people, v128.mul<T>(origin, origin));
      const varies = v128.gt<T>(left, v128.add<T>(ofOrigin, v128.mul<T>(share, v128.load(this.fitted + place))));
      const length = v128.sqrt<T>(left);
      v128.store(at<T>(this.units, first) + place, v128.and(v128.div<T>(v128.splat<T>(<T>1), length), varies));
      v128.store(at<T>(this.lengths, first) + place, v128.and(v128.div<T>(length, gains), varies));
    }
  }

  /** For the tile's features from a multiple of 16 up to `end`. */
  find(from: i32): void {
    const tile = this.tile;
    this.first = from;
    this.end = min(from + this.span, tile.features);
    for (let first = from; first < this.end; first += <i32>(STRIP_BYTES / sizeof<T>())) {
      const raw = at<f32>(tile.raw, first);
      const strip = this.column(first);
      const end = strip + <usize>tile.people * STRIP_BYTES;
      if (this.centres) this.findOrigins(raw);
      this.start(raw, strip, end);
      this.subtract(strip, end);
      this.measure(first);
    }
  }

  /** Writes each held unit residual's product with a vector as a 32-bit float, or with `squared` Σ (weight × residual)². */
  sumWith(vector: usize, squared: bool, out: usize): void {
    const tile = this.tile;
    const lanes = <i32>(STRIP_BYTES / sizeof<T>());
    const sums = this.sums;
    for (let first = this.first; first < this.end; first += lanes) {
      const strip = this.column(first);
      const end = strip + <usize>tile.people * STRIP_BYTES;
      if (squared) inline.always(pass<T>(Change.None, Sum.WeightedSquares, strip, end, 0, sums, vector, sums));
      else inline.always(pass<T>(Change.None, Sum.Products, strip, end, 0, sums, vector, sums));
      for (let v = 0; v < min(lanes, tile.columns - first); v++) {
        const unit = get<T>(this.units, first + v);
        set<f32>(out, first + v, <f32>(get<T>(sums, v) * (squared ? unit * unit : unit)));
      }
    }
  }

  /** Copies the strip that starts at a feature, with each residual at unit length. */
  copyStrip(first: i32, to: usize): void {
    const units = at<T>(this.units, first);
    const a = v128.load(units);
    const b = v128.load(units, 16);
    const c = v128.load(units, 32);
    const d = v128.load(units, 48);
    let from = this.column(first);
    for (const end = to + <usize>this.tile.people * STRIP_BYTES; to < end; to += STRIP_BYTES, from += STRIP_BYTES) {
      v128.store(to, v128.mul<T>(v128.load(from), a));
      v128.store(to, v128.mul<T>(v128.load(from, 16), b), 16);
      v128.store(to, v128.mul<T>(v128.load(from, 32), c), 32);
      v128.store(to, v128.mul<T>(v128.load(from, 48), d), 48);
    }
  }
}
