import { ByteReader } from "./byte-reader.js";
import { damaged, truncated } from "./faults.js";
import { checkLimit, limits, MOST_INFLATION } from "./limits.js";
import type { NumericArray } from "./map-file.js";
import { type Encoding, numberDecoder, widthOf } from "./numbers.js";
import type { Source } from "./source.js";

/** Numbers stored end to end in a file that may be gzipped. */
interface Run {
  source: Source;
  offset: number;
  /** One for all the pieces, or one for each. */
  encodings: Encoding[];
}

/** Streams afresh on each call. */
type Pieces = () => AsyncGenerator<NumericArray>;

/** A single piece up to this size is inflated into one buffer and never copied. */
const WHOLE_BYTES = 32 << 20;
const CHUNK_BYTES = 4 << 20;

/** Reads `length` numbers, `pieceLength` at a time. A length that the file cannot hold is refused at once. */
export function pieceReader({ source, offset, encodings }: Run, length: number, pieceLength: number): Pieces {
  const widths = encodings.reduce((sum, { type }) => sum + widthOf(type), 0);
  const end = offset + (length / encodings.length) * widths;
  checkLimit(source.name, end, limits.streamedBytes, "bytes");
  if (end > source.size * MOST_INFLATION) throw truncated(source.name);

  // With no header to vouch for them, voxels can begin like gzip by chance, and damaged gzip can pass for voxels.
  const namedGzip = /\.gz$/i.test(source.name);
  const mayBePacked = offset > 0 || source.size !== end || namedGzip;
  const mustBePacked = offset === 0 && source.size !== end && namedGzip;

  return async function* () {
    // The spare room lets the inflater reach the checksum without starting another buffer.
    const chunkSize = end <= (pieceLength >= length ? WHOLE_BYTES : CHUNK_BYTES) ? end + 4096 : CHUNK_BYTES;
    const reader = await ByteReader.open(source, chunkSize, mayBePacked);
    const decode = numberDecoder();
    try {
      reader.expect(end);
      if (mustBePacked && !reader.packed) throw damaged(source.name, "it does not start like a gzip file");
      await reader.skip(offset);
      for (let index = 0, left = length; left > 0; index++, left -= pieceLength) {
        const encoding = encodings[index % encodings.length];
        const bytes = await reader.read(Math.min(left, pieceLength) * widthOf(encoding.type));
        // Before the last piece is handed over, since its reader need not ask again.
        if (left <= pieceLength) await reader.verify();
        yield decode(bytes, encoding);
      }
      reader.release();
    } finally {
      await reader.close();
    }
  };
}

export function checkStack(name: string, mapLength: number, count: number): void {
  checkLimit(name, mapLength, limits.mapElements, "values in one map");
  checkLimit(name, count, limits.mapsPerFile, "maps in one file");
}

/** Reads `count` maps, one at a time. */
export function stackReader(run: Run, mapLength: number, count: number): Pieces {
  checkStack(run.source.name, mapLength, count);
  return pieceReader(run, mapLength * count, mapLength);
}
