import type { Compression, Wrapper } from "../formats/compression.js";

type Slice = Uint8Array<ArrayBuffer>;

/** A decompression stream inflates all that it is given at once, so this bounds what a zip bomb can take. */
const SLICE_BYTES = 1 << 15;

/** The input in slices, also cut wherever the header of another gzip member could start. */
async function* slicesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Slice> {
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const slice = chunk.subarray(start, start + SLICE_BYTES);
      let cut = slice.indexOf(0x1f, 1);
      while (cut > 0 && ((slice[cut + 1] ?? 0x8b) !== 0x8b || (slice[cut + 2] ?? 8) !== 8)) {
        cut = slice.indexOf(0x1f, cut + 1);
      }
      const length = cut > 0 ? cut : slice.length;
      start += length;
      // A stream refuses shared memory.
      yield slice.buffer instanceof ArrayBuffer ? (slice.subarray(0, length) as Slice) : slice.slice(0, length);
    }
  }
}

/**
 * A gzip file can hold several members, as bgzip and cat make, but a stream refuses whatever follows the first.
 * This inflates one, and returns the slice that starts the next.
 */
async function* inflateMember(first: Slice, rest: AsyncIterator<Slice>, wrapper: Wrapper) {
  const { readable, writable } = new DecompressionStream(wrapper);
  const reader = readable.getReader();
  const writer = writable.getWriter();
  let refused: Slice | undefined;
  let lastWord = -1;
  const feed = async () => {
    for (let slice: Slice | undefined = first; slice; slice = (await rest.next()).value) {
      refused = slice;
      await writer.write(slice);
      refused = undefined;
      for (const byte of slice.subarray(-4)) lastWord = (lastWord >>> 8) | (byte << 24);
    }
    await writer.close();
  };
  // A failure on the writing side reaches the caller through the reader.
  const fed = feed().catch((error) => writer.abort(error).catch(() => {}));
  let size = 0;
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      size += next.value.length;
      yield next.value;
    }
  } catch (error) {
    await fed;
    // A member ends with its size, in 32 bits. The stream has taken that, so it has passed the checksum before it.
    if (wrapper === "gzip" && refused?.[0] === 0x1f && lastWord === (size | 0)) return refused;
    throw error;
  } finally {
    reader.cancel().catch(() => {});
  }
}

export const compression: Compression = {
  async *inflate(chunks, wrapper) {
    const slices = slicesOf(chunks);
    try {
      let first: Slice | undefined = (await slices.next()).value ?? new Uint8Array(0);
      while (first) first = yield* inflateMember(first, slices, wrapper);
    } finally {
      slices.return(undefined).catch(() => {});
    }
  },

  async deflate(bytes, wrapper) {
    const packed = new Blob([bytes.slice()]).stream().pipeThrough(new CompressionStream(wrapper));
    return new Uint8Array(await new Response(packed).arrayBuffer());
  },
};
