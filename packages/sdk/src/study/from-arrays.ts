import { InputError } from "../errors.js";
import { elementCount, type Layout, type Mesh } from "../formats/layout.js";
import { selectRows } from "../formats/tables/columns.js";
import { meanOf } from "../stats/linear.js";
import { countOf } from "../wording.js";
import { compareIds } from "./people/ids.js";
import { allocateRows, firstIntegers } from "./rows.js";
import type { Dropped, Study } from "./study.js";
import { writerFor } from "./write.js";

export interface StudyArrays {
  /** One per map. Without them people are numbered from 1 and keep their order. */
  ids?: readonly string[];
  /** One map per person, in the layout's element order. NaN is missing; zero is data. */
  maps: readonly ArrayLike<number>[];
  /** One value per person in each column, in the order of `maps`. Null and NaN are missing. */
  columns: Record<string, ArrayLike<number | string | null>>;
  /** Defaults to a bare list of features. */
  layout?: Layout;
  /** For a surface: the mesh of each part. */
  meshes?: (Mesh | undefined)[];
}

const badArrays = (culprit: string, problem: string, fix: string) =>
  new InputError("bad-arrays", { culprit, problem, fix });

function checkSizes({ ids, maps, columns }: StudyArrays, elements: number): void {
  if (!maps.length) throw badArrays("maps", "There are no maps.", "Give one map per person.");
  for (const [name, values] of [["ids", ids ?? maps] as const, ...Object.entries(columns)]) {
    if (values.length === maps.length) continue;
    const problem = `"${name}" has ${countOf(values.length, "value")} for ${countOf(maps.length, "map")}.`;
    throw badArrays(name, problem, "Give one value per person.");
  }
  const odd = maps.findIndex((map) => map.length !== elements);
  if (odd >= 0) {
    const problem = `maps[${odd}] has ${countOf(maps[odd].length, "value")}, not ${elements}.`;
    throw badArrays(`maps[${odd}]`, problem, "Give every map one value per element of the layout.");
  }
  if (ids && new Set(ids).size < ids.length) {
    const twice = ids.find((id, i) => ids.indexOf(id) < i) as string;
    throw badArrays(twice, `The id "${twice}" is given twice.`, "Give each person an id of their own.");
  }
}

function isBinary(map: ArrayLike<number>): boolean {
  for (let i = 0; i < map.length; i++) if (map[i] !== 0 && map[i] !== 1 && !Number.isNaN(map[i])) return false;
  return true;
}

const cellOf = (value: number | string | null | undefined): string | null =>
  typeof value === "number" ? (Number.isFinite(value) ? String(value) : null) : value?.trim() || null;

/** A study from arrays in memory, which are copied. Features that anyone lacks are left out. */
export function createStudy(arrays: StudyArrays): Study {
  const { maps, columns, meshes, layout = { kind: "list", count: maps[0]?.length ?? 0 } } = arrays;
  const count = elementCount(layout);
  checkSizes(arrays, count);
  const { ids: given } = arrays;
  const order = maps.map((_, person) => person);
  if (given) order.sort((a, b) => compareIds(given[a], given[b]));
  const binary = maps.every(isBinary);

  let elements = firstIntegers(count);
  const sorted = order.map((person) => maps[person]);
  const means = Float64Array.from(sorted, meanOf);
  sorted.forEach((map, person) => {
    if (!Number.isFinite(means[person])) elements = elements.filter((element) => Number.isFinite(map[element]));
  });
  if (!elements.length) throw badArrays("maps", "No feature has a value in every map.", "Leave out the empty maps.");

  const rows = allocateRows(maps.length, elements.length, binary);
  sorted.forEach((map, person) => {
    const row = rows[person];
    if (elements.length === count) row.set(map);
    else {
      for (let feature = 0; feature < row.length; feature++) row[feature] = map[elements[feature]];
      means[person] = meanOf(row);
    }
  });
  const ids = order.map((person) => given?.[person] ?? String(person + 1));
  return {
    ids,
    rows,
    table: {
      name: "the table",
      rowCount: maps.length,
      rowNames: ids,
      columns: Object.entries(columns).map(([name, values]) => ({ name, cells: order.map((i) => cellOf(values[i])) })),
    },
    space: { layout, elements, ...(meshes && { meshes }) },
    binary,
    globalSignal: binary ? means.map((mean) => Math.round(mean * elements.length)) : means,
    dropped: [],
    warnings: [],
    write: writerFor(layout),
  };
}

/** The people at the positions in `keep`, sharing their rows with `study`. `dropped` is added to its list. */
export const selectPeople = (study: Study, keep: readonly number[], dropped: readonly Dropped[] = []): Study => ({
  ...study,
  ids: keep.map((person) => study.ids[person]),
  rows: keep.map((person) => study.rows[person]),
  table: selectRows(study.table, keep),
  globalSignal: Float64Array.from(keep, (person) => study.globalSignal[person]),
  dropped: [...study.dropped, ...dropped],
});
