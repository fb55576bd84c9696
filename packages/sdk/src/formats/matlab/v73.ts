import type { Dataset, DatasetRegion, Entity, File, Group, Reference } from "h5wasm";
import { loadHdf5, withTimeLimit } from "#platform/hdf5";
import { InputError } from "../../errors.js";
import { damaged, unsupported } from "../faults.js";
import { checkLimit, limits, sizeOf } from "../limits.js";
import type { NumericArray } from "../map-file.js";
import { isNumberType } from "../numbers.js";
import { densify, type MatValue, textOfUnits, type Variables, valueCounter } from "./value.js";

const TYPE_OF_CLASS = new Map([
  ["double", "float64"],
  ["single", "float32"],
  ["logical", "bool"],
]);
const [HDF5_INTEGER, HDF5_FLOAT, HDF5_REFERENCE] = [0, 1, 7];

type Found = Entity | DatasetRegion | null;
type WithFile = <T>(use: (root: File) => T) => T;

const isGroup = (entity: Found): entity is Group => entity !== null && "keys" in entity;
const isDataset = (entity: Found): entity is Dataset => entity !== null && "slice" in entity;

/** The library's own file system holds the bytes only while they are in use, so nothing is left to close. */
async function fileOpener(name: string, bytes: Uint8Array): Promise<WithFile> {
  if (!loadHdf5) {
    const fix = "Save it in MATLAB with save(..., '-v7'), or use the truer command or site.";
    throw unsupported(name, "is a MATLAB v7.3 file, which this server cannot read", fix);
  }
  const hdf5 = await loadHdf5();
  const library = await hdf5.ready;
  library.activate_throwing_error_handler();
  // Some corrupt files send the library into an endless loop.
  const seconds = limits.hdf5Seconds + limits.hdf5SecondsPerMb * Math.round(bytes.length / 2 ** 20);
  return (use) => {
    library.FS.createDataFile("/", "input.mat", bytes, true, false, true);
    try {
      const finished = withTimeLimit(seconds, () => {
        const root = new hdf5.File("/input.mat", "r");
        try {
          return use(root);
        } finally {
          root.close();
        }
      });
      if (finished) return finished.result;
      throw damaged(name, `its HDF5 data was still not read after ${seconds} seconds`);
    } catch (error) {
      throw error instanceof InputError ? error : damaged(name, "its HDF5 data is cut short or corrupt");
    } finally {
      library.FS.unlink("/input.mat");
    }
  };
}

function numbersIn(name: string, dataset: Entity | null): NumericArray {
  if (!isDataset(dataset)) return new Float64Array(0);
  const { shape, size, type } = dataset.metadata;
  if (type !== HDF5_INTEGER && type !== HDF5_FLOAT) throw damaged(name, `${dataset.path} does not hold numbers`);
  // The library holds a second copy, in a memory of 2 GB.
  checkLimit(name, sizeOf(name, shape ?? [], 0) * size, limits.hdf5ArrayBytes, "bytes in one v7.3 array");
  const { value } = dataset;
  if (value instanceof BigInt64Array || value instanceof BigUint64Array) {
    return new Float64Array(value.length).map((_, index) => Number(value[index]));
  }
  return ArrayBuffer.isView(value) ? (value as NumericArray) : Float64Array.of(Number(value));
}

/** Version 7.3 is HDF5 with every array's axes reversed, so HDF5's row-major order is MATLAB's column-major. */
export async function readV73(name: string, bytes: Uint8Array): Promise<Variables> {
  const withFile = await fileOpener(name, bytes);
  const meet = valueCounter(name);
  const containers = new Set<string>();
  const readLater = (path: string) => withFile((root) => numbersIn(name, root.get(path)));

  function referenced(dataset: Dataset, depth: number): MatValue[] {
    checkLimit(name, sizeOf(name, dataset.shape ?? [], 0), limits.arraysPerFile, "arrays");
    return ([dataset.value].flat() as Reference[]).map((item) => readValue(dataset.dereference(item), depth));
  }

  function structOf(group: Group, depth: number): MatValue {
    const fields = group.keys().map((field): [string, MatValue[]] => {
      const member = group.get(field);
      // In an array of structs, each field is a list of references with no class of its own.
      const listed = isDataset(member) && member.metadata.type === HDF5_REFERENCE && !member.attrs.MATLAB_class;
      return [field, listed ? referenced(member, depth + 1) : [readValue(member, depth + 1)]];
    });
    return { kind: "struct", fields };
  }

  function readValue(entity: Found, depth: number): MatValue {
    meet(depth);
    if (!isGroup(entity) && !isDataset(entity)) return { kind: "other", what: "a link" };
    const { attrs, path } = entity;
    const matlabClass = String(attrs.MATLAB_class?.value ?? (isGroup(entity) ? "struct" : "double"));
    if (attrs.MATLAB_empty) return { kind: "numbers", shape: [0, 0], type: "float64", read: () => new Float64Array(0) };

    if (matlabClass === "struct" || matlabClass === "cell") {
      if (containers.has(path)) throw damaged(name, `${path} is reached twice`);
      containers.add(path);
      return isGroup(entity) ? structOf(entity, depth) : { kind: "cell", items: referenced(entity, depth + 1) };
    }
    const type = isNumberType(matlabClass) ? matlabClass : TYPE_OF_CLASS.get(matlabClass);
    if (matlabClass === "char") return { kind: "other", what: "text", text: async () => textOfUnits(readLater(path)) };
    if (!type) return { kind: "other", what: "a MATLAB object" };

    const data = isGroup(entity) ? entity.get("data") : entity;
    if (isDataset(data) && data.metadata.type > HDF5_FLOAT) return { kind: "other", what: "complex numbers" };
    if (isDataset(entity)) {
      return { kind: "numbers", shape: (entity.shape ?? []).toReversed(), type, read: () => readLater(path) };
    }
    const shape = [Number(attrs.MATLAB_sparse?.value), numbersIn(name, entity.get("jc")).length - 1];
    sizeOf(name, shape, 0);
    const parts = ["ir", "jc", "data"].map((part) => `${path}/${part}`);
    return { kind: "numbers", shape, type, read: () => densify(name, shape, parts.map(readLater)) };
  }

  return withFile((root) =>
    root
      .keys()
      .filter((variable) => !variable.startsWith("#"))
      .map((variable) => [variable, readValue(root.get(variable), 0)]),
  );
}
