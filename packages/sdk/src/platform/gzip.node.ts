import { promisify } from "node:util";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import * as zlib from "node:zlib";
import type { Compression } from "../formats/compression.js";

/** Smaller buffers may be slices of a pool that all of Node shares. */
const LEAST_RELEASED_BYTES = 1 << 18;
let closedPort: MessagePort | undefined;

export const compression: Compression = {
  async *inflate(chunks, wrapper, chunkSize) {
    const inflater = (wrapper === "gzip" ? zlib.createGunzip : zlib.createInflate)({ chunkSize });
    // The stream's own iterator joins what is waiting into one new buffer. This queue passes it on uncopied.
    const ready: Uint8Array[] = [];
    let readyBytes = 0;
    let ended = false;
    let failure: unknown;
    let wake = () => {};
    inflater.on("data", (chunk: Buffer) => {
      ready.push(new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.length));
      readyBytes += chunk.length;
      if (readyBytes >= chunkSize) inflater.pause();
      wake();
    });
    const stop = (error?: unknown) => {
      ended = true;
      failure ??= error;
      wake();
    };
    inflater.on("end", stop).on("error", stop);

    const feed = async () => {
      for await (const chunk of chunks) {
        if (inflater.destroyed) return;
        await new Promise<void>((done) => {
          inflater.once("close", done).write(chunk, () => {
            inflater.off("close", done);
            done();
          });
        });
        if (inflater.destroyed) return;
      }
      inflater.end();
    };
    feed().catch(stop);

    try {
      for (;;) {
        const chunk = ready.shift();
        if (chunk) {
          readyBytes -= chunk.length;
          if (readyBytes < chunkSize) inflater.resume();
          yield chunk;
        } else if (failure) throw failure;
        else if (ended) return;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
    } finally {
      inflater.destroy();
    }
  },

  async deflate(bytes, wrapper) {
    // A megabyte for each of hundreds of small files would keep the collector busy.
    const options = { level: zlib.constants.Z_BEST_SPEED, chunkSize: Math.min(bytes.length + 64, 1 << 20) };
    const packed = await promisify(wrapper === "gzip" ? zlib.gzip : zlib.deflate)(bytes, options);
    return new Uint8Array(packed);
  },

  // The collector lets tens of megabytes of dead buffers pile up. One that is sent to a closed port goes at once.
  release(buffer) {
    if (buffer.byteLength < LEAST_RELEASED_BYTES) return;
    if (!closedPort) {
      closedPort = new MessageChannel().port1;
      closedPort.close();
    }
    closedPort.postMessage(null, [buffer]);
  },
};
