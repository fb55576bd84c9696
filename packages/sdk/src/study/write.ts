import { type Edges, squareOf } from "../formats/edges.js";
import { elementCount, type Grid, type Layout } from "../formats/layout.js";
import type { MapWriter } from "../formats/map-file.js";
import type { Artefact } from "../formats/source.js";
import { tableArtefact } from "../formats/tables/write.js";
import type { Study } from "./study.js";

type Values = Parameters<MapWriter>[1];

// The encoders load when a file is written, because the SDK's index imports this module.
const npyArtefact = (stem: string, shape: number[], values: () => Values): Artefact[] => [
  { name: `${stem}.npy`, bytes: async () => (await import("../formats/arrays/npy.js")).encodeNpy(shape, values()) },
];

const volumeWriter =
  (grid: Grid): MapWriter =>
  (stem, values) => [
    {
      name: `${stem}.nii.gz`,
      bytes: async () => (await import("../formats/nifti/write.js")).niftiWriter(grid)(stem, values)[0].bytes(),
    },
  ];

/** Nine digits give back any 32-bit float, and seven usually do. */
const shortest = (value: number) => Number(value.toPrecision(Math.fround(+value.toPrecision(7)) === value ? 7 : 9));

export const vectorWriter: MapWriter = (stem, values) => npyArtefact(stem, [values.length], () => values);

/** A TSV file with a row for each element. */
export function columnWriter(layout: Layout): MapWriter {
  const names = layout.kind === "list" ? layout.names : undefined;
  const header = layout.kind === "edges" ? ["from", "to"] : [names ? "name" : "index"];
  const placeOf = (i: number) =>
    layout.kind === "edges" ? [layout.nodes[layout.from[i]], layout.nodes[layout.to[i]]] : [names?.[i] ?? i];
  return (stem, values) => [
    tableArtefact(`${stem}.tsv`, [...header, "value"], () =>
      Array.from(values, (v, i) => [...placeOf(i), shortest(v)]),
    ),
  ];
}

export function squareWriter(layout: Edges, format: "npy" | "tsv"): MapWriter {
  const { nodes } = layout;
  const side = nodes.length;
  if (format === "npy") return (stem, values) => npyArtefact(stem, [side, side], () => squareOf(layout, values));
  return (stem, values) => [
    tableArtefact(`${stem}.tsv`, ["node", ...nodes], () => {
      const square = squareOf(layout, values);
      return nodes.map((node, i) => [node, ...Array.from(square.subarray(i * side, (i + 1) * side), shortest)]);
    }),
  ];
}

/** A writer for maps that came from no file. */
export function writerFor(layout: Layout): MapWriter {
  if (layout.kind === "volume") return volumeWriter(layout.grid);
  if (layout.kind === "edges") return squareWriter(layout, "npy");
  return layout.kind === "list" && layout.names ? columnWriter(layout) : vectorWriter;
}

/** Writes one value per feature in the study's own space and format, with `outside` at every other element. */
export function writeFeatures(
  { space, write }: Pick<Study, "space" | "write">,
  stem: string,
  values: ArrayLike<number>,
  outside = Number.NaN,
): Artefact[] {
  const type = values instanceof Int32Array && Number.isInteger(outside) ? Int32Array : Float32Array;
  const blank = () => new type(elementCount(space.layout));
  const files = () => {
    const whole = blank();
    if (outside !== 0) whole.fill(outside);
    const { elements } = space;
    for (let feature = 0; feature < elements.length; feature++) whole[elements[feature]] = values[feature];
    return write(stem, whole);
  };
  // Only the names are needed until a file is saved, and an untouched array takes no memory.
  return write(stem, blank()).map(({ name }, index) => ({ name, bytes: () => files()[index].bytes() }));
}
