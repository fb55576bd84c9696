import type { Compression } from "../formats/compression.js";

/** A decompression stream inflates all that it is given at once, so this bounds what a zip bomb can take. */
const SLICE_BYTES = 1 << 15;

export const compression: Compression = {
  async *inflate(chunks, wrapper) {
    const { readable, writable } = new DecompressionStream(wrapper);
    const reader = readable.getReader();
    const writer = writable.getWriter();
    const feed = async () => {
      for await (const chunk of chunks) {
        for (let at = 0; at < chunk.length; at += SLICE_BYTES) await writer.write(chunk.slice(at, at + SLICE_BYTES));
      }
      await writer.close();
    };
    // A failure on the writing side reaches the caller through the reader.
    feed().catch((error) => writer.abort(error).catch(() => {}));
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
    } finally {
      reader.cancel().catch(() => {});
    }
  },

  async deflate(bytes, wrapper) {
    const packed = new Blob([bytes.slice()]).stream().pipeThrough(new CompressionStream(wrapper));
    return new Uint8Array(await new Response(packed).arrayBuffer());
  },
};
