/** "deflate" is a zlib stream, as the web platform names it. Both carry a checksum. */
export type Wrapper = "gzip" | "deflate";

/** What each platform provides as `#platform/gzip`. */
export interface Compression {
  /** Throws on a truncated stream or a bad checksum. Works about `chunkSize` bytes ahead of its reader. */
  inflate(chunks: AsyncIterable<Uint8Array>, wrapper: Wrapper, chunkSize: number): AsyncIterable<Uint8Array>;
  deflate(bytes: Uint8Array, wrapper: Wrapper): Promise<Uint8Array>;
  /** Frees a buffer that `inflate` has finished filling. Every view of it becomes empty. */
  release?(buffer: ArrayBuffer): void;
}
