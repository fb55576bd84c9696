import { ascii, readUnpacked } from "../bytes.js";
import type { Contents } from "../contents.js";
import { truncated, unsupported } from "../faults.js";
import type { Source } from "../source.js";
import { readV4 } from "./v4.js";
import { readV5 } from "./v5.js";
import { contentsOf } from "./value.js";

export async function read(source: Source): Promise<Contents> {
  const { name } = source;
  const bytes = await readUnpacked(source);
  // Later versions open with text, so that a zero here marks version 4.
  if (bytes.subarray(0, 4).includes(0)) return contentsOf(name, "MAT v4", readV4(name, bytes));
  const header = ascii(bytes.subarray(0, 128));
  const version = header.slice(124);
  if (version === "\0\x01IM" || version === "\x01\0MI") {
    return contentsOf(name, "MAT v5", await readV5(name, bytes, version.endsWith("IM")));
  }
  if (version === "\0\x02IM" || version === "\x02\0MI") {
    const { readV73 } = await import("./v73.js");
    return contentsOf(name, "MAT v7.3", await readV73(name, bytes));
  }
  if (header.length < 128 && header.startsWith("MATLAB")) throw truncated(name);
  throw unsupported(
    name,
    "is not a MATLAB file, though FSL and Octave give their text files the same extension",
    "Save it from MATLAB or Octave with the option -v7.",
  );
}
