import { affineFrom, isUsable } from "../affine.js";
import { damaged } from "../faults.js";
import type { Grid, Layout, SurfacePart, Vector3, VoxelPart } from "../layout.js";
import { checkLimit, limits, sizeOf } from "../limits.js";
import { indicesBelow } from "../surface.js";
import { parseNumbers } from "../text-numbers.js";
import { childOf, childrenOf, textOf, type XmlElement } from "../xml.js";

/** What runs along one side of the matrix. */
export interface Axis {
  /** "brain_models", "parcels", "scalars", "series" or "labels". */
  kind: string;
  length: number;
  element: XmlElement;
}

export function axesOf(name: string, root: XmlElement, shape: number[]): Axis[] {
  const elements = childrenOf(childOf(root, "Matrix"), "MatrixIndicesMap");
  return shape.map((length, side) => {
    const element = elements.find(({ attributes }) =>
      attributes.AppliesToMatrixDimension?.split(",").some((applies) => Number(applies) === side),
    );
    const kind = element?.attributes.IndicesMapToDataType?.replace("CIFTI_INDEX_TYPE_", "").toLowerCase();
    if (!element || !kind) throw damaged(name, "its XML does not describe every side of its matrix");
    return { kind, length, element };
  });
}

const mismatch = (name: string) => damaged(name, "its XML and its matrix disagree");

export function gridOf(name: string, { element }: Axis): Grid | undefined {
  const volume = childOf(element, "Volume");
  if (!volume) return undefined;
  const sides = (volume.attributes.VolumeDimensions ?? "").replaceAll(",", " ");
  const shape = [...parseNumbers(name, "its grid's dimensions", sides, 3)] as Vector3;
  checkLimit(name, sizeOf(name, shape), limits.mapElements, "voxels in its grid");
  const matrix = childOf(volume, "TransformationMatrixVoxelIndicesIJKtoXYZ");
  const entries = parseNumbers(name, "its affine", matrix?.text ?? "", 16);
  const mmPerUnit = 10 ** (Number(matrix?.attributes.MeterExponent ?? -3) + 3);
  const affine = affineFrom((row, column) => entries[4 * row + column] * mmPerUnit);
  if (!isUsable(affine)) throw damaged(name, "its affine is degenerate");
  return { shape, affine, oriented: true };
}

function voxelsOf(name: string, indices: Float64Array, [nx, ny, nz]: Vector3): Int32Array {
  const voxels = new Int32Array(indices.length / 3);
  for (let n = 0; n < voxels.length; n++) {
    const [i, j, k] = [indices[3 * n], indices[3 * n + 1], indices[3 * n + 2]];
    const inside = i >>> 0 === i && j >>> 0 === j && k >>> 0 === k && i < nx && j < ny && k < nz;
    if (!inside) throw damaged(name, "it lists a voxel outside its grid");
    voxels[n] = i + nx * (j + ny * k);
  }
  return voxels;
}

function partOf(name: string, model: XmlElement, grid?: Grid): SurfacePart | VoxelPart {
  const { BrainStructure = "unknown", ModelType, IndexCount, SurfaceNumberOfVertices } = model.attributes;
  const structure = BrainStructure.replace(/^CIFTI_STRUCTURE_(CORTEX_(?=LEFT$|RIGHT$))?/, "").toLowerCase();
  const count = Number(IndexCount);
  if (ModelType === "CIFTI_MODEL_TYPE_VOXELS" && grid) {
    const indices = parseNumbers(name, "a list of voxels", textOf(model, "VoxelIndicesIJK"), 3 * count);
    return { structure, voxels: voxelsOf(name, indices, grid.shape) };
  }
  if (ModelType !== "CIFTI_MODEL_TYPE_SURFACE") throw mismatch(name);
  const vertexCount = sizeOf(name, [Number(SurfaceNumberOfVertices)]);
  checkLimit(name, vertexCount, limits.mapElements, "vertices");
  const listed = parseNumbers(name, "a list of vertices", textOf(model, "VertexIndices"), count);
  return { structure, vertexCount, vertices: indicesBelow(name, "its vertices", listed, vertexCount) };
}

export function denseLayout(name: string, axis: Axis, grid?: Grid): Layout {
  const offsetOf = ({ attributes }: XmlElement) => Number(attributes.IndexOffset);
  const models = childrenOf(axis.element, "BrainModel").sort((a, b) => offsetOf(a) - offsetOf(b));
  let length = 0;
  for (const model of models) {
    if (offsetOf(model) !== length) throw mismatch(name);
    length += sizeOf(name, [Number(model.attributes.IndexCount)]);
  }
  if (length !== axis.length) throw mismatch(name);
  const parts = models.map((model) => partOf(name, model, grid));
  return { kind: "surface", parts, ...(parts.some((part) => "voxels" in part) && { grid }) };
}

export function parcelNames(name: string, { element, length }: Axis): string[] {
  const names = childrenOf(element, "Parcel").map(({ attributes }, index) => attributes.Name || `${index + 1}`);
  if (names.length !== length) throw mismatch(name);
  return names;
}

/** A series names none. */
export function namedMaps(name: string, { kind, element, length }: Axis): XmlElement[] | undefined {
  const maps = kind === "series" ? undefined : childrenOf(element, "NamedMap");
  if ((maps?.length ?? Number(element.attributes.NumberOfSeriesPoints)) !== length) throw mismatch(name);
  return maps;
}

export function secondsPerMap({ element }: Axis): number | undefined {
  const { SeriesUnit, SeriesStep, SeriesExponent = 0 } = element.attributes;
  const step = Number(SeriesStep) * 10 ** Number(SeriesExponent);
  return SeriesUnit === "SECOND" && step > 0 && step < Infinity ? step : undefined;
}
