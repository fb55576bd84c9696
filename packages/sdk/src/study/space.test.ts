import { expect, test } from "vitest";
import { edgeLayout } from "../formats/edges.js";
import { createStudy, selectPeople } from "./from-arrays.js";
import { voxelAt } from "./grid.js";
import { neighboursOf } from "./neighbours.js";
import { distanceMm, featureKind, measureOf, placeOf } from "./place.js";
import { gridOf, OCTAHEDRON, range } from "./testing/files.js";

const linksOf = ({ start, links }, feature) =>
  [...links.subarray(start[feature], start[feature + 1])].sort((a, b) => a - b);
const spaceOf = (layout, elements, meshes?) => ({ layout, elements: Int32Array.from(elements), meshes });

test("a study from arrays is sorted by id, keeps zeros and leaves out what anyone lacks", () => {
  const study = createStudy({
    ids: ["s10", "s2"],
    maps: [
      [1, Number.NaN, 0],
      [3, 4, 5],
    ],
    columns: { age: [Number.NaN, 20], sex: ["f", null] },
  });
  expect(study.ids).toEqual(["s2", "s10"]);
  expect(study.rows.map((row) => [...row])).toEqual([
    [3, 5],
    [1, 0],
  ]);
  expect([...study.space.elements, ...study.globalSignal]).toEqual([0, 2, 4, 0.5]);
  expect(study.table.columns.map((column) => column.cells)).toEqual([
    ["20", null],
    [null, "f"],
  ]);
  const one = selectPeople(study, [1], [{ id: "s2", reason: "left" }]);
  expect([one.ids, one.table.columns[1].cells, one.dropped.length]).toEqual([["s10"], ["f"], 1]);
});

test("arrays that do not fit together are refused", () => {
  expect(() => createStudy({ maps: [[1, 2], [1]], columns: {} })).toThrow("maps[1]");
  expect(() => createStudy({ maps: [[1], [2]], columns: { age: [1] } })).toThrow('"age"');
  expect(() => createStudy({ ids: ["a", "a"], maps: [[1], [2]], columns: {} })).toThrow("twice");
});

test.each([
  [6, 1],
  [18, 2],
  [26, 3],
])("%i neighbours are those a direct search finds", (connectivity, reach) => {
  const grid = gridOf([4, 3, 5]);
  const elements = range(60).filter((element) => element % 7 !== 3);
  const neighbours = neighboursOf(spaceOf({ kind: "volume", grid }, elements), connectivity);
  const some = range(elements.length - 2).filter((feature) => feature % 3);
  const amongSome = neighboursOf(spaceOf({ kind: "volume", grid }, elements), connectivity, some);
  const apart = (a, b) => voxelAt(grid, a).reduce((sum, index, axis) => sum + (index - voxelAt(grid, b)[axis]) ** 2, 0);
  elements.forEach((element, feature) => {
    const near = range(elements.length).filter(
      (other) => other !== feature && apart(element, elements[other]) <= reach,
    );
    expect(linksOf(neighbours, feature)).toEqual(near);
    expect(linksOf(amongSome, feature)).toEqual(
      some.includes(feature) ? near.filter((other) => some.includes(other)) : [],
    );
  });
});

test("vertices meet along the mesh, weigh their area, and keep apart from other structures", () => {
  const parts = [
    { structure: "left", vertexCount: 6, vertices: Int32Array.of(0, 1, 2, 4) },
    { structure: "thalamus", voxels: Int32Array.of(0, 1) },
    { structure: "putamen", voxels: Int32Array.of(2) },
  ];
  const layout = { kind: "surface", parts, grid: gridOf([3, 1, 1]) };
  const space = spaceOf(layout, range(7), [OCTAHEDRON]);
  const neighbours = neighboursOf(space);
  expect(range(7).map((feature) => linksOf(neighbours, feature))).toEqual([
    [2, 3],
    [2, 3],
    [0, 1, 3],
    [0, 1, 2],
    [5],
    [4],
    [],
  ]);
  const vertexArea = (4 * Math.sqrt(3)) / 6;
  expect(neighbours.weights[0]).toBeCloseTo(vertexArea);
  expect(measureOf(space, [0, 1, 6])).toEqual({ areaMm2: expect.closeTo(2 * vertexArea), volumeMm3: 8 });
  expect(placeOf(space, 3)).toEqual({ structure: "left", vertex: 4, mm: [0, 0, 1] });
  expect(placeOf(space, 6)).toEqual({ structure: "putamen", voxel: [2, 0, 0], mm: [-6, -12, -8] });
  expect(() => neighboursOf(spaceOf(layout, range(7)))).toThrow("--mesh");
});

test("a grid without sides has distances but no coordinates", () => {
  const space = spaceOf({ kind: "volume", grid: gridOf([5, 5, 1], 2, [0, 0, 0], false) }, [0, 23]);
  expect(placeOf(space, 1)).toEqual({ voxel: [3, 4, 0] });
  expect(distanceMm(space, 0, 1)).toBe(10);
});

test("edges meet at their nodes, and lists meet nowhere", () => {
  const space = spaceOf(edgeLayout(3, "upper", ["a", "b", "c"]), [0, 2]);
  expect([featureKind(space), placeOf(space, 1).name, [...neighboursOf(space).links]]).toEqual([
    "edge",
    "b – c",
    [0, 1, 1, 2],
  ]);
  expect(() => neighboursOf(spaceOf({ kind: "list", count: 3 }, [0]))).toThrow("--edge-order");
  expect(() => neighboursOf(spaceOf({ kind: "list", count: 1, names: ["a"] }, [0]))).toThrow("Named columns");
});
