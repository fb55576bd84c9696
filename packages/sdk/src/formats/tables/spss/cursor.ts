import { viewOf } from "../../bytes.js";
import { Cursor } from "../../cursor.js";

/** Reads on through a system file, or one of its records, in the file's byte order. */
export class SpssCursor extends Cursor {
  byte(): number {
    return this.take(1)[0];
  }

  float64(): number {
    return viewOf(this.take(8)).getFloat64(0, this.littleEndian);
  }

  over(bytes: Uint8Array): SpssCursor {
    return new SpssCursor(this.name, bytes, this.littleEndian);
  }
}
