import { constants, gunzipSync, gzipSync, inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { compression } from "./gzip.browser.js";

/** As the standard has it, and unlike Node's: a byte past the end of the first member is an error. */
function OneMemberStream() {
  let [input, given, end] = [Buffer.alloc(0), 0, Number.POSITIVE_INFINITY];
  return new TransformStream({
    transform(chunk, controller) {
      input = Buffer.concat([input, chunk]);
      if (input.length <= 10) return;
      const { buffer, engine } = inflateRawSync(input.subarray(10), {
        finishFlush: constants.Z_SYNC_FLUSH,
        info: true,
      });
      if (engine.bytesWritten < input.length - 10) end = engine.bytesWritten + 18;
      for (; given < buffer.length; given++) controller.enqueue(buffer.subarray(given, given + 1));
      if (input.length >= end) gunzipSync(input.subarray(0, end));
      if (input.length > end) throw new TypeError("Junk found after end of compressed data.");
    },
    flush: () => void gunzipSync(input),
  });
}

vi.stubGlobal("DecompressionStream", OneMemberStream);
afterAll(() => vi.unstubAllGlobals());

async function inflated(bytes: Uint8Array, step = bytes.length): Promise<Buffer> {
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += step) yield bytes.subarray(at, at + step);
  }
  const parts = [];
  for await (const part of compression.inflate(chunks(), "gzip", 1024)) parts.push(part);
  return Buffer.concat(parts);
}

test("members are joined wherever the chunks end, even those that are empty or hold gzip", async () => {
  const content = fc.oneof(fc.uint8Array({ maxLength: 40 }), fc.constant(gzipSync("inner")));
  const members = fc.array(content, { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(members, fc.constantFrom(0, 6), fc.integer({ min: 1, max: 90 }), async (parts, level, step) => {
      const packed = Buffer.concat(parts.map((part) => gzipSync(part, { level })));
      expect(await inflated(packed, step)).toEqual(Buffer.concat(parts));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("a member that is cut short or fails its checksum is refused, whatever follows it", async () => {
  const [first, second] = [gzipSync("first"), gzipSync("second")];
  const changed = first.map((byte, at) => (at === first.length - 6 ? ~byte : byte));
  for (const parts of [
    [changed, second],
    [first.subarray(0, -4), second],
    [first, second.subarray(0, -1)],
  ]) {
    await expect(inflated(Buffer.concat(parts))).rejects.toThrow();
  }
});
