import { allocate, at, get, set } from "./arrays";
import { createRows, packRow, paddedPeople, product4x8, UNIT } from "./product-4x8";
import { Residuals } from "./residuals";
import { STRIP_BYTES } from "./strips";

/** Rounds two people's values of four features, and sets them side by side in 16 bits. */
function pairOf(even: v128, odd: v128, units: v128): v128 {
  // Adding 1.5 × 2²³ leaves the nearest integer in the low bits.
  const shift = f32x4.splat(12582912.0);
  const low = f32x4.add(f32x4.mul(even, units), shift);
  const high = i32x4.shl(f32x4.add(f32x4.mul(odd, units), shift), 16);
  return v128.shuffle<i16>(low, high, 0, 9, 2, 11, 4, 13, 6, 15);
}

/** Some people's unit residuals in 16 bits, and the probes that they are multiplied by. */
@unmanaged
export class Panel {
  private columns: usize;
  private rows: usize;
  private spare: usize;

  /** Without `members`, the people are everyone. */
  constructor(
    private residuals: Residuals<f32>,
    probes: i32,
    private people: i32,
    private members: usize = 0,
  ) {
    this.columns = allocate<i16>(paddedPeople(people) * residuals.tile.width);
    this.rows = createRows(probes, people);
    this.spare = allocate<f64>(people);
    if (!members) this.members = allocate<i32>(people);
    for (let i = 0; !members && i < people; i++) set<i32>(this.members, i, i);
  }

  /** `probe` has a value for everyone. */
  setProbe(index: i32, probe: usize): void {
    for (let m = 0; m < this.people; m++) set<f64>(this.spare, m, get<f64>(probe, get<i32>(this.members, m)));
    packRow(this.rows, index, this.spare, this.people);
  }

  /** The product of two vectors over everyone, taken among these people alone. */
  dotAmong(a: usize, b: usize): f64 {
    let sum: f64 = 0;
    for (let m = 0; m < this.people; m++)
      sum += get<f64>(a, get<i32>(this.members, m)) * get<f64>(b, get<i32>(this.members, m));
    return sum;
  }

  /** Takes the residuals that were last found. */
  pack(): void {
    const residuals = this.residuals;
    const members = this.members;
    const people = this.people;
    let to = at<i16>(this.columns, residuals.first * paddedPeople(people));
    for (let first = residuals.first; first < residuals.end; first += 8) {
      const column = residuals.column(first);
      const low = f32x4.mul(v128.load(at<f32>(residuals.units, first)), f32x4.splat(<f32>UNIT));
      const high = f32x4.mul(v128.load(at<f32>(residuals.units, first), 16), f32x4.splat(<f32>UNIT));
      for (let m = 0; m < people; m += 2, to += 32) {
        const even = column + get<usize>(members, m) * STRIP_BYTES;
        // A person who pads the last pair meets a zero in every row.
        const odd = column + get<usize>(members, min(m + 1, people - 1)) * STRIP_BYTES;
        v128.store(to, inline.always(pairOf(v128.load(even), v128.load(odd), low)));
        v128.store(to, inline.always(pairOf(v128.load(even, 16), v128.load(odd, 16), high)), 16);
      }
    }
  }

  /** Writes four probes' products with `count` features as four lines. Probes go in fours, and features in eights. */
  multiply(firstProbe: i32, firstFeature: i32, count: i32, lines: usize): void {
    const columns = at<i16>(this.columns, firstFeature * paddedPeople(this.people));
    product4x8(this.rows, firstProbe, columns, this.people, count, lines);
  }
}
