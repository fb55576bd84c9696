import { inflate, readBytes } from "../bytes.js";
import { requireSibling } from "../companions.js";
import { inOnePiece, type StoredArray } from "../contents.js";
import { Cursor } from "../cursor.js";
import { damaged, unsupported } from "../faults.js";
import { checkLimit, limits, sizeOf } from "../limits.js";
import type { NumericArray } from "../map-file.js";
import { baseName } from "../names.js";
import { decodeNumbers, isNumberType, widthOf } from "../numbers.js";
import type { Source } from "../source.js";
import { parseNumbers } from "../text-numbers.js";
import { metadataOf, textOf, type XmlElement } from "../xml.js";

export interface DataArray extends StoredArray {
  /** In lower case and without its prefix: "pointset", "triangle", "shape". */
  intent: string;
  /** The name that the file gives it. */
  title?: string;
}

/** Each encoding's name in the standard, and the name of its constant in gifticlib, which some files use. */
const ASCII = ["ASCII", "GIFTI_ENCODING_ASCII"];
const BASE64 = ["Base64Binary", "GIFTI_ENCODING_B64BIN"];
const ZIPPED = ["GZipBase64Binary", "GIFTI_ENCODING_B64GZ"];
const EXTERNAL = ["ExternalFileBinary", "GIFTI_ENCODING_EXTBIN"];

function fromBase64(name: string, text: string): Uint8Array {
  let characters: string;
  try {
    characters = atob(text);
  } catch {
    throw damaged(name, "its base64 data is corrupt");
  }
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

/** Reads the files that hold external arrays, each once, and only from the GIFTI file's own folder. */
export function externalReader(source: Source): (path: string) => Promise<Uint8Array> {
  const files = new Map<string, Promise<Uint8Array>>();
  return (path) => {
    const name = baseName(path.replaceAll("\\", "/"));
    const bytes = files.get(name) ?? requireSibling(source, name).then((file) => readBytes(file));
    files.set(name, bytes);
    return bytes;
  };
}

export function dataArrayOf(
  name: string,
  element: XmlElement,
  index: number,
  readExternal: (path: string) => Promise<Uint8Array>,
): DataArray {
  const { attributes } = element;
  const { Encoding: encoding, DataType = "", Endian = "Little", ArrayIndexingOrder = "Row", Intent = "" } = attributes;
  const type = DataType.replace("NIFTI_TYPE_", "").toLowerCase();
  if (!isNumberType(type)) throw unsupported(name, "holds values that are not real numbers", "Save it as float32.");
  const axes = Number(attributes.Dimensionality);
  if (!(axes >= 1 && axes <= 6) || !/little|big/i.test(Endian) || !/row|col/i.test(ArrayIndexingOrder)) {
    throw damaged(name, "the description of one of its arrays is corrupt");
  }
  const shape = Array.from({ length: axes }, (_, axis) => Number(attributes[`Dim${axis}`]));
  const size = sizeOf(name, shape);
  checkLimit(name, size, limits.mapElements, "values in one array");
  const byteLength = size * widthOf(type);
  const text = textOf(element, "Data");

  async function storedBytes(): Promise<Uint8Array> {
    if (BASE64.includes(encoding)) return fromBase64(name, text);
    // Despite the name, the standard means a zlib stream. A few writers took it at its word.
    if (ZIPPED.includes(encoding)) {
      const packed = fromBase64(name, text);
      return inflate(packed, packed[0] === 0x1f ? "gzip" : "deflate", name, byteLength);
    }
    if (!EXTERNAL.includes(encoding)) throw damaged(name, "one of its arrays has an unknown encoding");
    const bytes = await readExternal(attributes.ExternalFileName ?? "");
    return new Cursor(name, bytes, true, Number(attributes.ExternalFileOffset ?? 0)).take(byteLength);
  }

  const read = async (): Promise<NumericArray> => {
    if (ASCII.includes(encoding)) {
      const values = parseNumbers(name, "its data", text, size);
      return type === "float32" ? new Float32Array(values) : values;
    }
    const bytes = await storedBytes();
    if (bytes.length !== byteLength) throw damaged(name, "one of its arrays is not the size that it claims");
    return decodeNumbers(bytes, { type, littleEndian: /little/i.test(Endian) });
  };

  // Text with a line for each row is read as it looks, since writers mark it column-major too.
  const laidOutInRows =
    ASCII.includes(encoding) && axes === 2 && text.trim().split("\n", shape[0] + 1).length === shape[0];
  const intent = Intent.replace("NIFTI_INTENT_", "").toLowerCase();
  return {
    name: `${index + 1}`,
    intent,
    title: metadataOf(element, "Name"),
    shape,
    type,
    rowMajor: /row/i.test(ArrayIndexingOrder) || laidOutInRows,
    values: inOnePiece(read),
  };
}
