import { viewOf } from "../../bytes.js";
import { damaged, truncated } from "../../faults.js";

/** Reads on through a system file in its own byte order, and never past its end. */
export class Cursor {
  private readonly view: DataView;
  at = 0;

  constructor(
    readonly name: string,
    readonly bytes: Uint8Array,
    readonly littleEndian: boolean,
  ) {
    this.view = viewOf(bytes);
  }

  get left(): number {
    return this.bytes.length - this.at;
  }

  /** Moves on by `count` bytes, and gives the place where they start. */
  skip(count: number): number {
    if (!(count >= 0)) throw damaged(this.name, "one of its records has a negative length");
    if (count > this.left) throw truncated(this.name);
    this.at += count;
    return this.at - count;
  }

  take(count: number): Uint8Array {
    return this.bytes.subarray(this.skip(count), this.at);
  }

  byte(): number {
    return this.bytes[this.skip(1)];
  }

  int32(): number {
    return this.view.getInt32(this.skip(4), this.littleEndian);
  }

  int64(): number {
    return Number(this.view.getBigInt64(this.skip(8), this.littleEndian));
  }

  float64(): number {
    return this.view.getFloat64(this.skip(8), this.littleEndian);
  }

  over(bytes: Uint8Array): Cursor {
    return new Cursor(this.name, bytes, this.littleEndian);
  }
}
