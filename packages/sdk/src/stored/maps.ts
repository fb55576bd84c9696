// A result's maps as one gzipped file: the header's length, a JSON header, and then the bytes of each array in turn.
import { decodeText, gunzip, gzip, joinBytes, readBytes, viewOf } from "../formats/bytes.js";
import { elementCount } from "../formats/layout.js";
import type { Source } from "../formats/source.js";
import type { MapSet } from "../study/study.js";
import { checkFormat, damaged } from "./document.js";

const MAPS_FORMAT = 1;

const arrayTypes = [Float32Array, Float64Array, Int32Array, Uint32Array, Uint8Array];

/** Each step from the one before: ascending indices become mostly ones, which gzip shrinks to almost nothing. */
const steps = (values: Int32Array) => values.map((value, index) => value - (index ? values[index - 1] : 0));

function undoSteps(values: Int32Array): Int32Array {
  for (let index = 1; index < values.length; index++) values[index] += values[index - 1];
  return values;
}

export function encodeMaps({ space, layers }: MapSet): Promise<Uint8Array> {
  const arrays: Uint8Array[] = [];
  const json = JSON.stringify({ formatVersion: MAPS_FORMAT, space, layers }, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const stored = value instanceof Int32Array ? steps(value) : value;
    arrays.push(new Uint8Array(stored.buffer, stored.byteOffset, stored.byteLength));
    return { arrayType: value.constructor.name, bytes: value.byteLength };
  });
  const header = new TextEncoder().encode(json);
  return gzip(joinBytes([new Uint8Array(Uint32Array.of(header.length).buffer), header, ...arrays]));
}

/** Turns a failure of any step into the one message that helps. */
async function attempt<T>(name: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch {
    throw damaged(name, "its maps cannot be read");
  }
}

export async function decodeMaps(source: Source): Promise<MapSet> {
  const packed = await readBytes(source);
  const bytes = await attempt(source.name, () => gunzip(packed));
  let at = 4;
  const take = (length: number) => {
    if (!(length >= 0 && at + length <= bytes.length)) throw new RangeError("The file ends early.");
    at += length;
    return new Uint8Array(bytes.subarray(at - length, at));
  };
  const header = await attempt(source.name, () => decodeText(take(viewOf(bytes).getUint32(0, true))));
  checkFormat(source.name, await attempt(source.name, () => JSON.parse(header).formatVersion), MAPS_FORMAT);
  return attempt(source.name, () => {
    const { space, layers }: MapSet = JSON.parse(header, (_, value) => {
      const type = arrayTypes.find(({ name }) => name === value?.arrayType);
      const array = type && new type(take(value.bytes).buffer);
      return array instanceof Int32Array ? undoSteps(array) : (array ?? value);
    });
    const elements = elementCount(space.layout);
    const fits =
      space.elements.every((element) => element >= 0 && element < elements) &&
      Object.values(layers).every((layer) => layer.length === space.elements.length);
    if (!fits) throw new RangeError("The layers do not fit the space.");
    // JSON has no undefined, so a part without a mesh came back as null.
    return {
      space: space.meshes ? { ...space, meshes: space.meshes.map((mesh) => mesh ?? undefined) } : space,
      layers,
    };
  });
}
