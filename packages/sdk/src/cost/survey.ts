// The size of a set of maps, from its headers and a few of its maps.

import { sumOf } from "../collections.js";
import { ignoreInputError } from "../errors.js";
import { primarySources } from "../formats/companions.js";
import { elementCount, type Layout } from "../formats/layout.js";
import type { MapFile, NumericArray } from "../formats/map-file.js";
import { extensionOf, formatOf, hemisphereOf } from "../formats/names.js";
import { isNumberType, widthOf } from "../formats/numbers.js";
import { openMaps } from "../formats/open-maps.js";
import { openArray } from "../formats/read-array.js";
import type { Source } from "../formats/source.js";
import { isInPieces } from "../study/opening/arrays.js";
import { filterByEntities } from "../study/people/entities.js";
import type { StudySettings } from "../study/specs.js";
import { tableShape, tablesDemand } from "./tables.js";

export interface MapSources {
  maps?: Source[];
  table?: Source[];
  mask?: Source[];
}

export interface Survey {
  /** How many maps are read. */
  count: number;
  /** Values in each, background included. */
  elements: number;
  features: number;
  binary: boolean;
  layout?: Layout;
  /** Bytes of all the maps once decompressed. */
  input: number;
  /** Bytes that reading holds, besides the values. */
  held: number;
  work: number;
}

/** How much larger a file is once decompressed, where it cannot be surveyed. */
const USUAL_GROWTH = 4;
/** Lesions differ so much that several are needed to tell where they fall. */
const MOST_SAMPLED = 16;
const WORK_PER_BYTE = { plain: 80, packed: 90 };
const WORK_PER_FILE = 4e7;
/** A map is held as it was stored, inflated, and four times over in the kernel. */
const HELD_PER_ELEMENT = 32;

const isCompressed = ({ name }: Source) => /\.(gz|mgz|npz|mat|gii)$/i.test(name);
const workOf = (files: Source[], input: number) =>
  files.length * WORK_PER_FILE + input * WORK_PER_BYTE[isCompressed(files[0]) ? "packed" : "plain"];

/** Marks where a map has values, and says whether they are all the same and how many edges its outline has. */
function outline(map: NumericArray, marked: Uint8Array) {
  let [level, isFlat, edges, inside] = [0, true, 0, false];
  for (let i = 0; i < map.length; i++) {
    const value = map[i];
    const has = value > 0 || value < 0;
    if (has !== inside) edges++;
    inside = has;
    if (!has) continue;
    marked[i] = 1;
    if (level === 0) level = value;
    else if (value !== level) isFlat = false;
  }
  return { isFlat, edges };
}

function countMarked(marked: Uint8Array): number {
  let count = 0;
  for (let i = 0; i < marked.length; i++) count += marked[i];
  return count;
}

/** Maps spread over the files, each of which is opened only when its turn comes. */
async function* someMaps(first: MapFile, files: Source[], settings: StudySettings): AsyncGenerator<NumericArray> {
  yield* first.maps();
  const step = Math.ceil(files.length / MOST_SAMPLED);
  for (let at = step; at < files.length; at += step) yield* (await openMaps(files[at], settings)).maps();
}

async function maskShare(mask: Source[] | undefined, settings: StudySettings): Promise<number> {
  if (!mask?.length || formatOf(mask[0].name) !== "image") return 1;
  for await (const map of (await openMaps(primarySources(mask)[0], settings)).maps()) {
    const marked = new Uint8Array(map.length);
    outline(map, marked);
    return countMarked(marked) / map.length;
  }
  return 1;
}

async function surveyImages(files: Source[], mask: Source[] | undefined, settings: StudySettings): Promise<Survey> {
  const first = await openMaps(files[0], settings);
  const { layout } = first;
  const sides = layout.kind === "surface" ? new Set(files.map(({ name }) => hemisphereOf(name))).size : 1;
  const count = Math.ceil((files.length / sides) * (settings.subMap === undefined ? first.count : 1));
  const marked = new Uint8Array(elementCount(layout));
  const enough = Math.min(MOST_SAMPLED, settings.minPeople ? count / settings.minPeople : MOST_SAMPLED, 2 + count / 8);
  const outlines: number[] = [];
  let [binary, width] = [true, 4];
  for await (const map of someMaps(first, files, settings)) {
    const { isFlat, edges } = outline(map, marked);
    outlines.push(edges);
    binary &&= isFlat;
    width = map.BYTES_PER_ELEMENT;
    if (outlines.length >= (binary || settings.minPeople ? Math.max(2, enough) : 2)) break;
  }
  const elements = sides * marked.length;
  const found = layout.kind === "edges" ? elements : sides * countMarked(marked);
  const input = files.length * first.count * marked.length * width;
  // Maps with one outline share it. Otherwise each keeps its own, and choosing the features takes as much again.
  const edges = outlines.reduce((a, b) => a + b, 0) / outlines.length;
  const ownOutlines = new Set(outlines).size > 1 ? 8 * edges * sides * count : 0;
  const isReadWhole = layout.kind !== "volume" && first.count > 1;
  return {
    count,
    elements,
    features: Math.max(1, Math.min(found, Math.ceil(elements * (await maskShare(mask, settings))))),
    binary,
    layout,
    input,
    held: HELD_PER_ELEMENT * elements + ownOutlines + (isReadWhole ? 2 * input : 0),
    work: workOf(files, input),
  };
}

/** One file holds everyone along its first axis, or else along its last. A square is a connectome. */
function splitShape(shape: number[], files: number, rows: number | undefined, { peopleAxis }: StudySettings) {
  const sides = shape.filter((side) => side !== 1);
  const isLast = peopleAxis
    ? peopleAxis === "last"
    : sides.length === 3
      ? sides[0] === sides[1] && sides[1] !== sides[2]
      : rows !== undefined && Math.abs(sides[1] - rows) < Math.abs(sides[0] - rows);
  const count = files > 1 || sides.length < 2 ? files : ((isLast ? sides.pop() : sides.shift()) ?? 1);
  const elements = sides.reduce((a, b) => a * b, 1);
  const isSquare = sides.length === 2 && sides[0] === sides[1];
  return { count, elements, features: isSquare ? (elements - sides[0]) / 2 : elements, isLast };
}

async function surveyArrays(files: Source[], table: Source[] | undefined, settings: StudySettings): Promise<Survey> {
  const array = await openArray(files[0], settings);
  const rows = table?.length ? (await tableShape(table[0])).rows - 1 : undefined;
  const { isLast, ...split } = splitShape(array.shape, files.length, rows, settings);
  const each = array.shape.reduce((a, b) => a * b, isNumberType(array.type) ? widthOf(array.type) : 8);
  const input = each * files.length;
  // Otherwise it is held as it is stored, and once more to turn it. Only a .npy file is not itself read whole.
  const isStreamed = files.length === 1 && isInPieces(array, isLast ? "last" : "first");
  const whole = (isStreamed ? 0 : 2 * each) + (extensionOf(files[0].name) === "npy" ? 0 : 2 * files[0].size);
  return {
    ...split,
    binary: false,
    input,
    held: HELD_PER_ELEMENT * split.elements + whole,
    work: workOf(files, input),
  };
}

async function surveyTexts(files: Source[]): Promise<Survey> {
  const { rows, columns } = await tableShape(files[0]);
  const { input = 0, held = 0, serialWork = 0 } = tablesDemand(files);
  const isOneEach = files.length > 2;
  const [count, features] = isOneEach ? [files.length, rows * columns] : [rows, columns * files.length];
  const atOnce = isOneEach ? Math.min(1, 8 / files.length) : 1;
  return { count, elements: features, features, binary: false, input, held: held * atOnce, work: serialWork };
}

/** With no files given, the table names them or holds the features itself. */
async function namedFiles(tables: Source[], settings: StudySettings): Promise<Source[]> {
  const [{ readTable }, { fileColumnsOf }] = await Promise.all([
    import("../formats/tables/read-table.js"),
    import("../study/people/file-column.js"),
  ]);
  const files: Source[] = [];
  for (const table of settings.features?.length ? [] : tables) {
    const [column] = fileColumnsOf(
      await readTable(table, settings),
      tables.length > 1 ? undefined : settings.fileColumn,
    );
    for (const cell of new Set(column?.cells)) {
      const file = cell && (await table.sibling?.(cell.replaceAll("\\", "/")));
      if (file) files.push(file);
    }
  }
  return files.length ? files : tables;
}

const NO_MAPS: Survey = { count: 0, elements: 0, features: 0, binary: false, input: 0, held: 0, work: 0 };

/** Everyone who has a map is counted, even if a missing score or --where will leave them out. */
export async function surveyMaps({ maps, table, mask }: MapSources, settings: StudySettings): Promise<Survey> {
  const files = maps?.length
    ? filterByEntities(primarySources(maps), settings.entities)
    : await namedFiles(table ?? [], settings);
  if (!files.length) return NO_MAPS;
  const format = formatOf(files[0].name);
  if (format === "table") return surveyTexts(files);
  return format === "array" ? surveyArrays(files, table, settings) : surveyImages(files, mask, settings);
}

/**
 * For files that need not be maps, such as a mesh or several named matrices. Each that cannot be surveyed is costed as
 * one square matrix of doubles, which errs high.
 */
export async function surveyAnyFiles(files: Source[], settings: StudySettings): Promise<Survey> {
  const survey = await surveyMaps({ maps: files }, settings).catch(ignoreInputError);
  if (survey) return survey;
  const input = USUAL_GROWTH * sumOf(files, ({ size }) => size);
  const elements = input / files.length / 8;
  return {
    count: files.length,
    elements,
    features: elements / 2,
    binary: false,
    input,
    held: 2 * input,
    work: 100 * input,
  };
}
