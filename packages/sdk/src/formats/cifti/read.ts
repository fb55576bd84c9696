import { readStart } from "../byte-reader.js";
import { decodeText, viewOf } from "../bytes.js";
import type { Contents, Maps } from "../contents.js";
import { edgeLayout } from "../edges.js";
import { damaged, unsupported } from "../faults.js";
import type { Layout } from "../layout.js";
import { checkLimit, limits, sizeOf } from "../limits.js";
import type { NumericArray } from "../map-file.js";
import { HEADER_BYTES, type Header } from "../nifti/header.js";
import { type Encoding, widthOf } from "../numbers.js";
import type { Source } from "../source.js";
import { checkStack, pieceReader } from "../stack.js";
import { labelsOf, readXml, textOf } from "../xml.js";
import { type Axis, axesOf, denseLayout, gridOf, namedMaps, parcelNames, secondsPerMap } from "./axes.js";
import { CIFTI_EXTENSION, connectomeWriter, scalarWriter } from "./write.js";

const PIECE_LENGTH = 1 << 18;

type Pieces = () => AsyncIterable<NumericArray>;

const readExtension = (source: Source, header: Header, dataOffset: number): Promise<string> =>
  readStart(
    source,
    async (reader) => {
      let at = HEADER_BYTES[header.version] + 4;
      await reader.skip(at);
      while (at + 8 <= dataOffset) {
        const start = viewOf(await reader.read(8));
        const size = start.getInt32(0, header.littleEndian);
        at += size;
        if (size < 8 || at > dataOffset) break;
        if (start.getInt32(4, header.littleEndian) === CIFTI_EXTENSION) {
          checkLimit(source.name, size, limits.textBytes, "bytes of XML");
          const bytes = await reader.read(size - 8);
          return decodeText(bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes);
        }
        await reader.skip(size - 8);
      }
      throw damaged(source.name, "it is marked as CIFTI but has no CIFTI extension");
    },
    1 << 20,
  );

/** CIFTI stores all the maps' values for one place together. This gathers them so that each map is in one run. */
async function transposed(pieces: Pieces, count: number, length: number): Promise<NumericArray> {
  let all: NumericArray | undefined;
  let done = 0;
  for await (const piece of pieces()) {
    if (piece.length === length && count === 1) return piece;
    all ??= new (piece.constructor as new (length: number) => NumericArray)(count * length);
    const places = piece.length / count;
    for (let map = 0; map < count; map++) {
      for (let place = 0; place < places; place++) all[map * length + done + place] = piece[place * count + map];
    }
    done += places;
  }
  return all as NumericArray;
}

function connectome(name: string, [rows, columns]: Axis[], matrix: () => Promise<NumericArray>): Maps {
  const nodes = parcelNames(name, rows);
  if (JSON.stringify(parcelNames(name, columns)) !== JSON.stringify(nodes)) {
    throw unsupported(name, "joins two different sets of parcels", "Give a square connectome.");
  }
  const size = nodes.length;
  checkStack(name, size * size, 1);
  const layout = edgeLayout(size, "lower", nodes);
  const { from, to } = layout;
  async function* maps() {
    const values = await matrix();
    const edges = new Float64Array(from.length);
    for (let edge = 0; edge < edges.length; edge++) {
      const lower = values[from[edge] * size + to[edge]];
      const upper = values[to[edge] * size + from[edge]];
      if (!Object.is(lower, upper) && !(Math.abs(lower - upper) <= 1e-6 + 1e-4 * Math.abs(lower))) {
        const pair = `${nodes[from[edge]]} and ${nodes[to[edge]]}`;
        throw unsupported(name, `is not symmetric between ${pair}`, "Average it with its transpose first.");
      }
      edges[edge] = lower;
    }
    yield edges;
  }
  return { layout, count: 1, maps, write: connectomeWriter(rows, layout) };
}

/** CIFTI-2, whose matrix is the fifth and later axes of a NIfTI-2 image. */
export async function readCifti(source: Source, header: Header, offset: number, encoding: Encoding): Promise<Contents> {
  const { name } = source;
  const root = readXml(name, await readExtension(source, header, offset), "CIFTI");
  if (Number.parseFloat(root.attributes.Version) !== 2) {
    throw unsupported(name, "is not CIFTI-2", "Convert it with wb_command -file-convert -cifti-version-convert.");
  }
  const shape = header.shape.slice(4);
  const size = sizeOf(name, shape);
  if (shape.length < 2 || size !== sizeOf(name, header.shape)) throw damaged(name, "its header gives no CIFTI matrix");
  checkLimit(name, shape[0], limits.mapElements, "values in one row");
  const axes = axesOf(name, root, shape);
  const run = { source, offset, encodings: [encoding] };
  const pieces = pieceReader(run, size, shape[0] * Math.ceil(PIECE_LENGTH / shape[0]));
  const places = axes.filter(({ kind }) => kind === "brain_models" || kind === "parcels");
  const grid = places[0] && gridOf(name, places[0]);

  async function asMaps(): Promise<Maps> {
    checkLimit(name, size * widthOf(encoding.type), limits.wholeBytes, "bytes");
    const matrix = () => transposed(pieces, shape[0], shape[1]);
    if (axes.length === 2 && axes.every(({ kind }) => kind === "parcels")) return connectome(name, axes, matrix);
    const other = axes.find((axis) => axis !== places[0]);
    if (axes.length !== 2 || places.length !== 1 || !other) {
      const fix = "Give scalars, labels, a series or a parcel connectome; wb_command -cifti-parcellate makes one.";
      throw unsupported(name, "is a kind of CIFTI file that does not hold maps", fix);
    }
    const [brain] = places;
    checkStack(name, brain.length, other.length);
    const layout: Layout =
      brain.kind === "parcels"
        ? { kind: "list", count: brain.length, names: parcelNames(name, brain) }
        : denseLayout(name, brain, grid);
    const named = namedMaps(name, other);
    async function* gathered() {
      const all = await matrix();
      for (let at = 0; at < size; at += brain.length) yield all.subarray(at, at + brain.length);
    }
    return {
      layout,
      count: other.length,
      mapNames: named?.map((map) => textOf(map, "MapName").trim()),
      secondsPerMap: secondsPerMap(other),
      labels: labelsOf(named?.[0]),
      maps: brain === axes[0] ? pieceReader(run, size, brain.length) : gathered,
      write: scalarWriter(brain),
    };
  }

  const arrays = [{ name: "matrix", shape, type: encoding.type, rowMajor: false, values: pieces }];
  return { format: "CIFTI-2", arrays, grid, asMaps };
}
