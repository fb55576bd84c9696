import { readUnpacked } from "../bytes.js";
import type { Reader } from "../contents.js";
import { Cursor } from "../cursor.js";
import { damaged, unsupported } from "../faults.js";
import { vertexArray, vertexMaps } from "./curv.js";

const UNLABELLED = -1;
const VERSION_2 = -2;
const BACKGROUND = /unknown|medial.?wall|background|\?\?\?|^none$|^$/i;

interface Region {
  index: number;
  name: string;
  /** Red, green and blue packed into one number, which is how a vertex names its region. */
  colour: number;
}

function readRegions(cursor: Cursor): Region[] {
  if (cursor.int32() !== 1) throw unsupported(cursor.name, "has no colour table", "Save it with one.");
  let count = cursor.int32();
  const numbered = count === VERSION_2;
  if (!numbered && count <= 0) throw damaged(cursor.name, "its colour table is of an unknown version");
  if (numbered) cursor.int32();
  // The name of the file that the table came from.
  cursor.take(cursor.int32());
  if (numbered) count = cursor.int32();
  const regions: Region[] = [];
  while (regions.length < count) {
    const index = numbered ? cursor.int32() : regions.length;
    const name = cursor.text(cursor.int32());
    const [red, green, blue] = cursor.numbers("int32", 4);
    regions.push({ index, name, colour: red + (green << 8) + (blue << 16) });
  }
  return regions;
}

/** A parcellation. Each vertex gets the number of its region in the colour table. */
export const read: Reader = async (source) => {
  const { name } = source;
  const cursor = new Cursor(name, await readUnpacked(source), false);
  const vertexCount = cursor.int32();
  const pairs = cursor.numbers("int32", 2 * vertexCount);
  const regions = readRegions(cursor);
  const indexOfColour = new Map(regions.toReversed().map(({ colour, index }) => [colour, index]));
  const values = new Int32Array(vertexCount).fill(UNLABELLED);
  for (let at = 0; at < pairs.length; at += 2) {
    if (pairs[at] < 0 || pairs[at] >= vertexCount) throw damaged(name, "it labels a vertex that it does not have");
    values[pairs[at]] = (pairs[at + 1] ? indexOfColour.get(pairs[at + 1]) : undefined) ?? UNLABELLED;
  }

  // In an atlas zero is no region, so a table that starts with a real one is counted from 1.
  const shift = regions.some((region) => region.index === 0 && !BACKGROUND.test(region.name)) ? 1 : 0;
  return {
    format: "FreeSurfer annot",
    arrays: [vertexArray(values)],
    asMaps: async () => ({
      ...vertexMaps(
        name,
        values.map((index) => Math.max(0, index + shift)),
      ),
      labels: new Map(regions.map((region) => [region.index + shift, region.name])),
    }),
  };
};
