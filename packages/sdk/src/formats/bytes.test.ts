import { randomFillSync } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { compression as web } from "../platform/gzip.browser.js";
import { compression as node } from "../platform/gzip.node.js";
import { collect, gunzip, readBytes } from "./bytes.js";
import { sourceOf } from "./source.js";
import { gz, inChunks, join } from "./testing/files.js";

const plain = Uint8Array.from({ length: 100_000 }, (_, i) => (i * i) >> 7);

describe.each([
  ["Node", node],
  ["web", web],
])("%s compression", (_, compression) => {
  const inflate = (source, wrapper = "gzip") => collect("a", compression.inflate(source.stream(), wrapper, 4096), 1e6);

  test.each(["gzip", "deflate"])("round-trips %s in small chunks", async (wrapper) => {
    const packed = await compression.deflate(plain, wrapper);
    expect(Buffer.compare(await inflate(inChunks(sourceOf("a", packed), 99), wrapper), plain)).toBe(0);
  });

  test("writes gzip that zlib reads", async () => {
    expect(gunzipSync(await compression.deflate(plain, "gzip")).equals(plain)).toBe(true);
  });

  test("rejects a wrong checksum", async () => {
    const packed = gz(plain);
    packed[packed.length - 6] ^= 1;
    await expect(inflate(sourceOf("a", packed))).rejects.toThrow();
  });
});

test("a reader that stops early closes its source, which was not read far ahead", async () => {
  const packed = gz(randomFillSync(new Uint8Array(1 << 21)));
  let given = 0;
  const closed = new Promise((resolve) => {
    async function* chunks() {
      try {
        for (; given < packed.length; given += 4096) yield packed.subarray(given, given + 4096);
      } finally {
        resolve(true);
      }
    }
    const inflated = node.inflate(chunks(), "gzip", 4096)[Symbol.asyncIterator]();
    inflated.next().then(() => setTimeout(() => inflated.return(), 100));
  });
  expect(await closed).toBe(true);
  expect(given).toBeLessThan(packed.length / 8);
});

test("gzip members are joined, as bgzip needs", async () => {
  expect([...(await gunzip(join(gz(Uint8Array.of(1)), gz(Uint8Array.of(2)))))]).toEqual([1, 2]);
});

test("a zip bomb stops at the limit", async () => {
  const refused = { code: "too-large", culprit: "bomb.gz" };
  await expect(gunzip(gz(new Uint8Array(1 << 24)), "bomb.gz", 1000)).rejects.toMatchObject(refused);
});

test("a file past the limit is refused unread", async () => {
  const source = { name: "huge.mat", size: 2 ** 32, stream: () => expect.unreachable() };
  await expect(readBytes(source)).rejects.toMatchObject({ code: "too-large" });
});
