import { decodeText, viewOf } from "./bytes.js";
import { truncated } from "./faults.js";
import type { NumericArray } from "./map-file.js";
import { decodeNumbers, type NumberType, widthOf } from "./numbers.js";

/** Reads through bytes in memory. Running past their end is the file's fault. */
export class Cursor {
  constructor(
    readonly name: string,
    private readonly bytes: Uint8Array,
    readonly littleEndian: boolean,
    public at = 0,
  ) {}

  get left(): number {
    return this.bytes.length - this.at;
  }

  take(count: number): Uint8Array {
    if (!(this.at >= 0 && count >= 0 && count <= this.left)) throw truncated(this.name);
    this.at += count;
    return this.bytes.subarray(this.at - count, this.at);
  }

  uint16(): number {
    return viewOf(this.take(2)).getUint16(0, this.littleEndian);
  }

  int32(): number {
    return viewOf(this.take(4)).getInt32(0, this.littleEndian);
  }

  uint32(): number {
    return this.int32() >>> 0;
  }

  uint64(): number {
    return Number(viewOf(this.take(8)).getBigUint64(0, this.littleEndian));
  }

  numbers(type: NumberType, count: number): NumericArray {
    return decodeNumbers(this.take(count * widthOf(type)), { type, littleEndian: this.littleEndian });
  }

  /** The text before the first zero in the next `count` bytes. */
  text(count: number): string {
    const bytes = this.take(count);
    return decodeText(bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes);
  }
}
