import { joined, type Vector } from "../stats/linear.js";
import type { Kernel } from "./kernel.js";
import { RowReader, type Rows } from "./rows.js";

export type { Rows };

/** About this many values, as 16-bit integers, stay in a core's own cache. */
const TILE_VALUES = 2 ** 18;

/** A function of the study's shape alone, so that nothing about the machine changes the order of a sum. */
export function tileWidthFor(people: number, features: number): number {
  const fitting = Math.min(2048, Math.max(512, 64 * Math.floor(TILE_VALUES / people / 64)));
  return Math.min(fitting, 8 * Math.ceil(features / 8));
}

export const tileWidth = (rows: Rows): number => tileWidthFor(rows.length, rows[0].length);

export const tileCount = (rows: Rows): number => Math.ceil(rows[0].length / tileWidth(rows));

/** The kernel's window on the study: one run of features at a time, for everyone. */
export class TileWindow {
  readonly handle: number;
  readonly features: number;
  private readonly starts: number[];
  private readonly reader: RowReader;

  constructor(
    private readonly kernel: Kernel,
    rows: Rows,
    readonly width = tileWidth(rows),
  ) {
    this.reader = new RowReader(rows);
    this.features = rows[0].length;
    this.handle = kernel.createTile(rows.length, this.width);
    this.starts = rows.map((_, person) => kernel.tileRow(this.handle, person) >>> 2);
  }

  /** The kernel's fit that leaves x − Σ writers[j] × (readers[j] · x). For an ordinary one, give an orthonormal basis. */
  fit(readers: readonly Vector[], writers = readers): number {
    const put = (vectors: readonly Vector[]) => this.kernel.put(Float64Array, joined(vectors));
    return this.kernel.createWeightedFit(this.starts.length, readers.length, put(readers), put(writers));
  }

  private heap(): Float32Array {
    return new Float32Array(this.kernel.memory.buffer);
  }

  /** Copies in the tile that starts at this feature, and returns how many features it holds. */
  load(first: number): number {
    const count = Math.min(this.width, this.features - first);
    this.reader.copy(first, count, this.heap(), this.starts);
    this.kernel.tileHolds(this.handle, count);
    return count;
  }

  /** One person's values as the kernel has left them. */
  row(person: number, count: number): Float32Array {
    return this.heap().subarray(this.starts[person], this.starts[person] + count);
  }

  /** Loads each tile in turn and calls `visit`, yielding the share done scaled by `share`. */
  *sweep(visit: (first: number) => void, share = 1): Generator<number> {
    for (let first = 0; first < this.features; first += this.width) {
      const count = this.load(first);
      visit(first);
      yield (share * (first + count)) / this.features;
    }
  }
}
