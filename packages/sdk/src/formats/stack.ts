import { ByteReader } from "./byte-reader.js";
import { truncated } from "./faults.js";
import { checkLimit, limits, MOST_INFLATION } from "./limits.js";
import type { NumericArray } from "./map-file.js";
import { type Encoding, numberDecoder, widthOf } from "./numbers.js";
import type { Source } from "./source.js";

/** Maps of one length, stored end to end in a file that may be gzipped. */
export interface Stack {
  source: Source;
  offset: number;
  mapLength: number;
  count: number;
  /** One for all the maps, or one for each. */
  encodings: Encoding[];
}

/** A single map up to this size is inflated into one buffer and never copied. */
const WHOLE_BYTES = 32 << 20;
const CHUNK_BYTES = 4 << 20;

/** Checks what a header claims, and returns a function that streams the maps afresh on each call. */
export function stackReader(stack: Stack): () => AsyncGenerator<NumericArray> {
  const { source, offset, mapLength, count, encodings } = stack;
  checkLimit(source.name, mapLength, limits.mapElements, "values in one map");
  checkLimit(source.name, count, limits.mapsPerFile, "maps in one file");
  const widths = encodings.reduce((sum, { type }) => sum + widthOf(type), 0);
  const end = offset + mapLength * widths * (count / encodings.length);
  checkLimit(source.name, end, limits.streamedBytes, "bytes");
  if (end > source.size * MOST_INFLATION) throw truncated(source.name);

  return async function* () {
    // The spare room lets the inflater reach the checksum without starting another buffer.
    const chunkSize = end <= (count === 1 ? WHOLE_BYTES : CHUNK_BYTES) ? end + 4096 : CHUNK_BYTES;
    // Headerless voxels can begin like gzip by chance.
    const mayBePacked = source.size !== end || /\.(gz|mgz)$/i.test(source.name);
    const reader = await ByteReader.open(source, chunkSize, mayBePacked);
    const decode = numberDecoder();
    try {
      reader.expect(end);
      await reader.skip(offset);
      for (let index = 0; index < count; index++) {
        const encoding = encodings[index % encodings.length];
        const bytes = await reader.read(mapLength * widthOf(encoding.type));
        // Before the last map is handed over, since its reader need not ask again.
        if (index === count - 1) await reader.verify();
        yield decode(bytes, encoding);
      }
    } finally {
      await reader.close();
    }
  };
}
