// A result's files as one zip.
import { Zip, type ZipInputFile, ZipPassThrough } from "fflate";
import type { RunContext } from "../context.js";
import { InputError } from "../errors.js";
import { gzip, viewOf } from "../formats/bytes.js";
import type { Artefact } from "../formats/source.js";
import { checkArtefactName } from "./names.js";

const COMPRESSED = /\.(gz|mgz|npz|png|pdf|truer)$/;
/** What a zip can hold without its 64-bit extension, with room for the directory. */
const MOST = { files: 0xffff, bytes: 4e9 };

const tooLarge = () =>
  new InputError("too-large", {
    culprit: "--out",
    problem: "The result is too large for one zip, which holds up to 4 GB in 65,535 files.",
    fix: "Run the analysis from the command line, with --out.",
  });

/** Compression works beside the main thread, so the next few files are made meanwhile. */
const AT_ONCE = 4;
const DEFLATED = 8;

/** Makes a file, and returns what adds it to a zip. */
async function memberOf(artefact: Artefact): Promise<(zip: Zip) => void> {
  const { name } = artefact;
  checkArtefactName(name);
  const bytes = await artefact.bytes();
  if (COMPRESSED.test(name)) {
    return (zip) => {
      const member = new ZipPassThrough(name);
      zip.add(member);
      member.push(bytes, true);
    };
  }
  // The platform's gzip holds what a zip needs: ten bytes of header, the deflated data, its checksum and its size.
  const packed = await gzip(bytes);
  const crc = viewOf(packed).getUint32(packed.length - 8, true);
  return (zip) => {
    const member: ZipInputFile = { filename: name, size: bytes.length, crc, compression: DEFLATED };
    zip.add(member);
    member.ondata?.(null, packed.slice(10, -8), true);
  };
}

export async function* zipChunks(
  artefacts: Artefact[],
  { signal, onProgress }: RunContext,
): AsyncGenerator<Uint8Array> {
  if (artefacts.length > MOST.files) throw tooLarge();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    bytes += chunk.length;
    chunks.push(chunk);
  });
  const begun: ReturnType<typeof memberOf>[] = [];
  for (let done = 0; done < artefacts.length; done++) {
    signal?.throwIfAborted();
    onProgress?.({ stage: "Writing files", done, total: artefacts.length });
    for (const artefact of artefacts.slice(done + begun.length, done + AT_ONCE)) {
      const member = memberOf(artefact);
      // A failure is met when its file's turn comes, if it does.
      member.catch(() => {});
      begun.push(member);
    }
    (await begun.shift())?.(zip);
    if (bytes > MOST.bytes) throw tooLarge();
    yield* chunks.splice(0);
  }
  zip.end();
  yield* chunks;
}
