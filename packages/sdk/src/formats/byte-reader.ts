import { compression } from "#platform/gzip";
import { inflateChunks, isGzip, joinBytes, readBytes } from "./bytes.js";
import { truncated } from "./faults.js";
import { checkLimit, limits, MOST_INFLATION } from "./limits.js";
import { type Source, sourceOf } from "./source.js";

const EMPTY = new Uint8Array(0);

/** Reads a stream from front to back, copying only what straddles two buffers. */
export class ByteReader {
  private pending: Uint8Array = EMPTY;
  private scratch: Uint8Array = EMPTY;
  /** The inflater's buffers that have been read from, oldest first. */
  private readonly inflated: ArrayBuffer[] = [];
  private verified = false;

  constructor(
    readonly name: string,
    private readonly chunks: AsyncIterator<Uint8Array>,
    /** The most bytes that the stream could hold. */
    private room: number,
    readonly packed: boolean,
  ) {}

  /** Gzip is known by its first bytes, since files are often renamed. It is inflated `chunkSize` bytes at a time. */
  static async open(source: Source, chunkSize: number, mayBePacked = true): Promise<ByteReader> {
    const stored = new ByteReader(source.name, source.stream()[Symbol.asyncIterator](), source.size, false);
    const start = await stored.peek(3);
    if (!mayBePacked || !isGzip(start) || start[2] !== 8) return stored;
    const inflated = inflateChunks(source.name, stored.rest(), "gzip", chunkSize);
    return new ByteReader(source.name, inflated, source.size * MOST_INFLATION, true);
  }

  /** Refuses a claim of more bytes than the stream could hold. */
  expect(count: number): void {
    if (!(count >= 0 && count <= this.room)) throw truncated(this.name);
  }

  /** Up to `count` bytes, which are left to be read. */
  async peek(count: number): Promise<Uint8Array> {
    while (this.pending.length < count) {
      const next = await this.chunks.next();
      if (next.done) break;
      this.pending = this.pending.length ? joinBytes([this.pending, next.value]) : next.value;
    }
    return this.pending.subarray(0, count);
  }

  /** The next `count` bytes, valid until the next read. */
  async read(count: number): Promise<Uint8Array> {
    this.expect(count);
    this.room -= count;
    let filled = 0;
    while (filled + this.pending.length < count) {
      const next = await this.nextChunk();
      const { buffer, byteOffset, length } = this.pending;
      if (next.buffer === buffer && next.byteOffset === byteOffset + length) {
        this.pending = new Uint8Array(buffer, byteOffset, length + next.length);
      } else {
        filled = this.keep(this.pending, filled, count);
        this.pending = next;
        this.release();
      }
    }
    const last = this.pending.subarray(0, count - filled);
    this.pending = this.pending.subarray(last.length);
    if (filled === 0) return last;
    this.keep(last, filled, count);
    return this.scratch.subarray(0, count);
  }

  async skip(count: number): Promise<void> {
    this.expect(count);
    this.room -= count;
    let left = count;
    while (left > this.pending.length) {
      left -= this.pending.length;
      this.pending = await this.nextChunk();
      this.release();
    }
    this.pending = this.pending.subarray(left);
  }

  /** Reads a compressed stream to its end, where its checksum is. */
  async verify(): Promise<void> {
    if (!this.packed) return;
    let trailing = 0;
    for await (const chunk of this.rest()) {
      trailing += chunk.length;
      checkLimit(this.name, trailing, limits.trailingBytes, "bytes after the end of its data");
    }
    this.verified = true;
  }

  /** Frees the inflated memory behind all that has been read. */
  release(): void {
    // Until the stream ends, the newest buffer may still be filling.
    const spent = this.inflated.splice(0, this.inflated.length - (this.verified ? 0 : 1));
    for (const buffer of spent) compression.release?.(buffer);
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }

  private async *rest(): AsyncGenerator<Uint8Array> {
    try {
      if (this.pending.length) yield this.pending;
      this.pending = EMPTY;
      for (let next = await this.chunks.next(); !next.done; next = await this.chunks.next()) yield next.value;
    } finally {
      await this.close();
    }
  }

  private async nextChunk(): Promise<Uint8Array> {
    const next = await this.chunks.next();
    if (next.done) throw truncated(this.name);
    const buffer = next.value.buffer as ArrayBuffer;
    if (this.packed && this.inflated.at(-1) !== buffer) this.inflated.push(buffer);
    return next.value;
  }

  private keep(bytes: Uint8Array, at: number, count: number): number {
    if (bytes.length === 0) return at;
    if (this.scratch.length < count) this.scratch = new Uint8Array(count);
    this.scratch.set(bytes, at);
    return at + bytes.length;
  }
}

/** Runs `use` on the start of a file, inflating little more than it reads. */
export async function readStart<T>(
  source: Source,
  use: (reader: ByteReader) => Promise<T>,
  chunkSize = 1024,
): Promise<T> {
  const reader = await ByteReader.open(source, chunkSize);
  try {
    return await use(reader);
  } finally {
    await reader.close();
  }
}

const HELD_BYTES = 4 << 20;

/**
 * For a file whose header is read first and its data next. A small one is fetched once, and held only until its
 * second reading starts.
 */
export async function heldForTwoReads(source: Source): Promise<Source> {
  if (source.size > HELD_BYTES) return source;
  const held = Array<Source>(2).fill(sourceOf(source.name, await readBytes(source)));
  return { name: source.name, size: source.size, stream: () => (held.pop() ?? source).stream() };
}
