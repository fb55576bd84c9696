// Small files built byte by byte from each format's specification, with none of the SDK's own writers.
import { deflateSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { primarySources } from "../companions.js";
import { sourceOf } from "../source.js";

const WIDTHS = { Uint8: 1, Int8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Float32: 4, Float64: 8, BigInt64: 8 };

export function pack(type, values, little = true) {
  const view = new DataView(new ArrayBuffer(values.length * WIDTHS[type]));
  values.forEach((value, i) => {
    view[`set${type}`](i * WIDTHS[type], type === "BigInt64" ? BigInt(value) : value, little);
  });
  return new Uint8Array(view.buffer);
}

export const join = (...parts) =>
  new Uint8Array(Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part, "latin1") : part))));
export const gz = (bytes) => join(gzipSync(bytes));
export const ramp = (length, first = 1) => Array.from({ length }, (_, i) => first + i);

/** The first of these files, able to find the others. */
export function sourceIn(files) {
  const sources = Object.entries(files).map(([name, content]) => sourceOf(name, content));
  const [kept] = primarySources(sources);
  return { ...sources[0], sibling: kept.sibling };
}

export const inChunks = (source, size) => ({
  ...source,
  async *stream() {
    for await (const bytes of source.stream()) {
      for (let at = 0; at < bytes.length; at += size) yield bytes.slice(at, at + size);
    }
  },
});

export async function mapsOf(file) {
  const maps = [];
  for await (const map of file.maps()) maps.push([...map]);
  return maps;
}

function record(size, little, fields) {
  const bytes = new Uint8Array(size);
  for (const [offset, type, values] of fields) bytes.set(type ? pack(type, values, little) : join(values), offset);
  return bytes;
}

const NIFTI_TYPES = { Uint8: 2, Int16: 4, Int32: 8, Float32: 16, Float64: 64, Int8: 256, Uint16: 512, BigInt64: 1024 };
export const SFORM = [-2, 0, 0, 10, 0, 3, 0, -20, 0, 0, 4, 30];

export function niftiHeader({
  shape = [3, 2, 2],
  type = "Int16",
  little = true,
  magic = "n+1",
  codes = [0, 4],
  pixdim = [1, 2, 3, 4],
  sform = SFORM,
  more = [],
} = {}) {
  return record(352, little, [
    [0, "Int32", [348]],
    [40, "Int16", [shape.length, ...shape]],
    [70, "Int16", [NIFTI_TYPES[type] ?? type]],
    [76, "Float32", pixdim],
    [108, "Float32", [magic === "n+1" ? 352 : 0]],
    [252, "Int16", codes],
    [280, "Float32", sform],
    [344, "", magic],
    ...more,
  ]);
}

export const nifti = (options = {}, values = ramp(12)) =>
  join(niftiHeader(options), pack(options.type ?? "Int16", values, options.little));

export const analyzeHeader = (more = []) => niftiHeader({ magic: "", codes: [0, 0], sform: [], more }).subarray(0, 348);

export function cifti(shape, axes, values, version = 2) {
  const xml = `<CIFTI Version="${version}"><Matrix>${axes}</Matrix></CIFTI>`;
  const size = Math.ceil((xml.length + 8) / 16) * 16;
  const header = record(544 + size, true, [
    [0, "Int32", [540]],
    [4, "", "n+2\0\r\n\x1a\n"],
    [12, "Int16", [16, 32]],
    [16, "BigInt64", [6, 1, 1, 1, 1, ...shape, 1]],
    [168, "BigInt64", [544 + size]],
    [504, "Int32", [3000]],
    [540, "Int32", [1, size, 32]],
    [552, "", xml],
  ]);
  return join(header, pack("Float32", values));
}

const axis = (sides, kind, inner) =>
  `<MatrixIndicesMap AppliesToMatrixDimension="${sides}" IndicesMapToDataType="CIFTI_INDEX_TYPE_${kind}">${inner}</MatrixIndicesMap>`;
export const scalarAxis = (side, ...names) =>
  axis(side, "SCALARS", names.map((name) => `<NamedMap><MapName>${name}</MapName></NamedMap>`).join(""));
export const parcelAxis = (sides) => axis(sides, "PARCELS", '<Parcel Name="a"/><Parcel Name="b"/><Parcel Name="c"/>');
export const denseAxis = (sides) =>
  axis(
    sides,
    "BRAIN_MODELS",
    `<Volume VolumeDimensions="3,2,2"><TransformationMatrixVoxelIndicesIJKtoXYZ MeterExponent="-3">${SFORM.join(" ")} 0 0 0 1</TransformationMatrixVoxelIndicesIJKtoXYZ></Volume>
<BrainModel IndexOffset="2" IndexCount="1" BrainStructure="CIFTI_STRUCTURE_THALAMUS_LEFT" ModelType="CIFTI_MODEL_TYPE_VOXELS"><VoxelIndicesIJK>2 0 1</VoxelIndicesIJK></BrainModel>
<BrainModel IndexOffset="0" IndexCount="2" BrainStructure="CIFTI_STRUCTURE_CORTEX_RIGHT" ModelType="CIFTI_MODEL_TYPE_SURFACE" SurfaceNumberOfVertices="5"><VertexIndices>1 4</VertexIndices></BrainModel>`,
  );

export function dataArray(shape, values, { intent = "NONE", encoding = "GZipBase64Binary", ...options } = {}) {
  const { type = "Float32", order = "Row", little = true, attributes = "" } = options;
  const bytes = pack(type, values, little);
  const binary = Buffer.from(encoding.startsWith("GZip") ? deflateSync(bytes) : bytes).toString("base64");
  return `<DataArray Intent="NIFTI_INTENT_${intent}" DataType="NIFTI_TYPE_${type.toUpperCase()}" ${attributes}
ArrayIndexingOrder="${order}MajorOrder" Dimensionality="${shape.length}" ${shape.map((side, i) => `Dim${i}="${side}"`).join(" ")}
Encoding="${encoding}" Endian="${little ? "Little" : "Big"}Endian"><Data>${encoding === "ASCII" ? values.join(" ") : binary}</Data></DataArray>`;
}

export const gifti = (...inner) => join(`<?xml version="1.0"?><GIFTI Version="1.0">${inner.join("")}</GIFTI>`);

export const afniHead = (changes = {}) =>
  join(
    ...Object.entries({
      ORIENT_SPECIFIC: [2, 4, 0],
      ORIGIN: [10, 20, 30],
      DELTA: [-2, 3, 4],
      SCENE_DATA: [2, 11, 1],
      DATASET_RANK: [3, 2],
      DATASET_DIMENSIONS: [3, 2, 1],
      BRICK_TYPES: [1, 3],
      BRICK_FLOAT_FACS: [0.5, 0],
      BRICK_LABS: "sub-1~sub-2",
      BYTEORDER_STRING: "MSB_FIRST",
      ...changes,
    }).map(([name, value]) =>
      typeof value === "string"
        ? `\ntype = string-attribute\nname = ${name}\ncount = ${value.length + 1}\n'${value}~\n`
        : `\ntype = float-attribute\nname = ${name}\ncount = ${value.length}\n ${value.join(" ")}\n`,
    ),
  );
export const afniBrik = join(pack("Int16", ramp(6), false), pack("Float32", ramp(6), false));

export const mgh = (shape, values) =>
  join(
    record(284, false, [
      [0, "Int32", [1, ...shape, 3]],
      [28, "Int16", [1]],
      [30, "Float32", [2, 2, 2, -1, 0, 0, 0, 0, -1, 0, 1, 0, 5, 6, 7]],
    ]),
    pack("Float32", values, false),
  );

const int32 = (...values) => pack("Int32", values, false);
export const curv = (values) => join("\xff\xff\xff", int32(values.length, 0, 1), pack("Float32", values, false));
export const surface = (corners) =>
  join("\xff\xff\xfemade by a test\n\n", int32(3, 1), pack("Float32", ramp(9), false), int32(...corners));
export const annot = (names) =>
  join(
    int32(3, 0, 7, 1, 9 << 8, 2, 0, 1, -2, 2, 0, 2),
    ...names.map((name, i) => join(int32(i, name.length + 1), `${name}\0`, int32(i ? 0 : 7, i ? 9 : 0, 0, 0))),
  );

export function npy(descr, shape, data, fortran = false) {
  const text = `{'descr': '${descr}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape},), }\n`;
  return join("\x93NUMPY\x01\0", pack("Uint16", [text.length]), text, data);
}
export const npz = (members, level) => zipSync(members, { level, mtime: new Date(2020, 0) });

export const matV4 = (name, [rows, columns], values, little = true) =>
  join(
    pack("Int32", [little ? 0 : 1000, rows, columns, 0, name.length + 1], little),
    `${name}\0`,
    pack("Float64", values, little),
  );

const element = (type, data) => join(pack("Int32", [type, data.length]), data, new Uint8Array(-data.length & 7));
const matrix = (matlabClass, name, shape, ...body) =>
  element(
    14,
    join(
      element(6, pack("Int32", [matlabClass, 0])),
      element(5, pack("Int32", shape)),
      element(1, join(name)),
      ...body,
    ),
  );
export const matNumbers = (name, shape, values) => matrix(6, name, shape, element(9, pack("Float64", values)));
export const matText = (name) => matrix(4, name, [1, 2], element(16, join("hi")));
export const matCell = (name, ...items) => matrix(1, name, [1, items.length], ...items);
export const matStruct = (name, field, ...items) =>
  matrix(2, name, [1, items.length], element(5, pack("Int32", [8])), element(1, join(field.padEnd(8, "\0"))), ...items);
export const matSparse = (name) =>
  matrix(
    5,
    name,
    [2, 2],
    element(5, pack("Int32", [1, 0])),
    element(5, pack("Int32", [0, 1, 2])),
    element(9, pack("Float64", [5, 6])),
  );
export const matCompressed = (variable) =>
  join(pack("Int32", [15, deflateSync(variable).length]), deflateSync(variable));
export const matV5 = (...variables) => join("MATLAB 5.0 MAT-file".padEnd(124), "\0\x01IM", ...variables);

/** Holds `x`, which is [1 3 5; 2 4 6], and a cell `c` of it twice. */
export async function matV73() {
  const hdf5 = await import("h5wasm");
  const { FS } = await hdf5.ready;
  const file = new hdf5.File("made.h5", "w");
  const x = file.create_dataset({ name: "x", data: Float64Array.from(ramp(6)), shape: [3, 2] });
  x.create_attribute("MATLAB_class", "double");
  const data = [x.create_reference(), x.create_reference()];
  file.create_dataset({ name: "c", data, shape: [2, 1] }).create_attribute("MATLAB_class", "cell");
  file.close();
  return join("MATLAB 7.3 MAT-file".padEnd(124), "\0\x02IM".padEnd(388, "\0"), FS.readFile("made.h5"));
}
