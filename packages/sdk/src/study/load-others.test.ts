import { describe, expect, test } from "vitest";
import { readArray } from "../formats/read-array.js";
import { sourceOf } from "../formats/source.js";
import { loadOnSpace, loadStudy } from "./load.js";
import { neighboursOf } from "./neighbours.js";
import { fitsPattern } from "./opening/feature-names.js";
import { placeOf } from "./place.js";
import { codesOf, idOf, noise, npy, octahedron, overlay, range, tableOf, text } from "./testing/files.js";
import { writeFeatures } from "./write.js";

const N = 8;
const table = tableOf(N);
const load = (maps, options = {}, more = {}) => loadStudy({ maps, table, ...more }, options);
const value = (person, i, j = 0) => Math.round(64 * noise(person)(i, j, 0)) / 64 + 2;
const rowsOf = ({ rows }) => rows.map((row) => [...row]);
const namesOf = ({ space }) => range(space.elements.length).map((feature) => placeOf(space, feature).name);
const textOf = async (artefact) => new TextDecoder().decode(await artefact.bytes());

describe("arrays", () => {
  const vectors = range(N).map((person) => range(6).map((i) => (i === person ? 0 : value(person, i))));
  const transposed = range(6).flatMap((i) => vectors.map((vector) => vector[i]));

  test("people by features are read either way round, as files or as text, and zero is data", async () => {
    const stacks = [
      npy("all.npy", [N, 6], vectors.flat()),
      npy("all.npy", [6, N], transposed),
      text("all.csv", vectors),
    ];
    for (const stack of stacks) expect(rowsOf(await load([stack], { byOrder: true }))).toEqual(vectors);
    expect(rowsOf(await load(vectors.map((vector, person) => npy(`${idOf(person)}.npy`, [6], vector))))).toEqual(
      vectors,
    );
  });

  test("a column of named values for each person is matched by name", async () => {
    const lines = (person) => vectors[person].map((each, i) => [`region ${"abcdef"[i]}`, each]);
    const maps = range(N).map((person) =>
      text(`${idOf(person)}.csv`, [["region", "value"], ...(person === 2 ? lines(person).reverse() : lines(person))]),
    );
    const study = await load(maps);
    expect([rowsOf(study), namesOf(study)[1]]).toEqual([vectors, "region b"]);
  });

  test("a square array needs its axis named", async () => {
    const square = [npy("all.npy", [N, N], range(N * N))];
    await expect(load(square, { byOrder: true })).rejects.toThrow("--people-axis");
    expect(rowsOf(await load(square, { byOrder: true, peopleAxis: "last" }))[1].slice(0, 2)).toEqual([1, N + 1]);
  });

  test("a vector names nodes only when its order is given", async () => {
    const thirdEdge = async (edgeOrder) =>
      placeOf((await load([npy("all.npy", [N, 6], vectors.flat())], { byOrder: true, edgeOrder })).space, 2);
    expect(await thirdEdge(undefined)).toEqual({ index: 2 });
    expect((await thirdEdge("lower")).nodes).toEqual(["2", "1"]);
    expect((await thirdEdge("upper")).nodes).toEqual(["0", "3"]);
    await expect(
      load([npy("all.npy", [N, 5], range(5 * N))], { byOrder: true, edgeOrder: "lower" }),
    ).rejects.toMatchObject({ code: "not-edges" });
  });
});

describe("connectomes", () => {
  const cell = (person, i, j) => (i === j ? 1 : value(person, Math.max(i, j), Math.min(i, j)));
  const square = (person, order = range(4), at = cell) => order.map((i) => order.map((j) => at(person, i, j)));
  const edges = range(N).map((person) => range(4).flatMap((i) => range(i).map((j) => cell(person, i, j))));
  const each = (make) => range(N).map((person) => make(idOf(person), person));

  test("files, stacks and single triangles give the same edges", async () => {
    const upperOnly = (person, i, j) => (i < j ? cell(person, i, j) : 0);
    const infinite = (person, i, j) => (i === j ? Infinity : cell(person, i, j));
    const sets = [
      each((id, person) => npy(`${id}.npy`, [4, 4], square(person, range(4), infinite).flat())),
      each((id, person) => text(`${id}.csv`, square(person))),
      each((id, person) => text(`${id}.csv`, square(person, range(4), upperOnly))),
    ];
    for (const maps of sets) expect(rowsOf(await load(maps))).toEqual(edges);
    const first = npy("all.npy", [N, 4, 4], each((_, person) => square(person)).flat(2));
    const last = npy(
      "all.npy",
      [4, 4, N],
      range(16).flatMap((i) => each((_, person) => square(person).flat()[i])),
    );
    for (const stack of [first, last]) expect(rowsOf(await load([stack], { byOrder: true }))).toEqual(edges);
  });

  test("named nodes are matched by name, and results go back as a matrix", async () => {
    const labelled = (id, person) => {
      const order = person === 3 ? [2, 0, 3, 1] : range(4);
      return text(`${id}.csv`, [
        ["", ...order.map((i) => "abcd"[i])],
        ...square(person, order).map((row, i) => ["abcd"[order[i]], ...row]),
      ]);
    };
    const study = await load(each(labelled));
    expect([rowsOf(study), namesOf(study)[1]]).toEqual([edges, "c – a"]);
    expect((await textOf(writeFeatures(study, "r", range(6))[0])).split("\n")[3]).toBe("c\t1\t2\tn/a\t5");
    expect(namesOf(await load(each(labelled), { features: ["!b"] }))).toEqual(["c – a", "d – a", "d – c"]);
  });

  test("an array goes back as .npy, and a directed matrix is refused", async () => {
    const maps = each((id, person) => npy(`${id}.npy`, [4, 4], square(person).flat()));
    const [file] = writeFeatures(await load(maps), "r", range(6));
    const { shape, values } = await readArray(sourceOf(file.name, await file.bytes()));
    expect([shape, [...values.subarray(4, 8)]]).toEqual([
      [4, 4],
      [0, Number.NaN, 2, 4],
    ]);
    await expect(load(maps.with(2, npy("sub-03.npy", [4, 4], range(16))))).rejects.toMatchObject({
      code: "not-symmetric",
      culprit: "sub-03.npy",
    });
  });
});

describe("tables of features", () => {
  const side = (hemi, people = range(N), cellOf = value) =>
    text(`${hemi}.tsv`, [
      [
        `${hemi}.aparc.thickness`,
        `${hemi}_cuneus_thickness`,
        `${hemi}_insula_thickness`,
        `${hemi}_MeanThickness_thickness`,
        "eTIV",
      ],
      ...people.map((person) => [
        idOf(person),
        ...range(3).map((i) => cellOf(person, i, hemi.charCodeAt(0))),
        1.5e6 + person,
      ]),
    ]);
  const both = [side("lh"), side("rh", range(N).reverse())];

  test("are joined by id, and whole-brain columns are set aside by name", async () => {
    const study = await load(both);
    expect(namesOf(study)).toEqual([
      "lh_cuneus_thickness",
      "lh_insula_thickness",
      "rh_cuneus_thickness",
      "rh_insula_thickness",
    ]);
    expect(study.rows[1][2]).toBe(value(1, 0, 114));
    expect(study.warnings.find(({ code }) => code === "whole-brain-columns").message).toMatch(
      /lh_MeanThickness.*eTIV.*rh_MeanThickness/,
    );
    expect(await textOf(writeFeatures(study, "r", [0.1, 2, 3, 4])[0])).toMatch(
      /^name\tvalue\nlh_cuneus_thickness\t0.1\n/,
    );
  });

  test("--features picks by pattern, and a stored space by name", async () => {
    const picked = await load(both, { features: ["LH_*", "!insula", "eTIV"] });
    expect(namesOf(picked)).toEqual(["lh_cuneus_thickness", "eTIV"]);
    expect(rowsOf(await loadOnSpace(picked.space, { maps: both.toReversed(), table }))).toEqual(rowsOf(picked));
    await expect(load(both, { features: ["cuneas"] })).rejects.toMatchObject({ culprit: "--features" });
    expect(["a*c", "?bc*", "*b", "a*b*c*"].map((pattern) => fitsPattern("ABC", pattern))).toEqual([
      true,
      true,
      false,
      true,
    ]);
  });

  test("someone absent from one table is dropped with the reason", async () => {
    const study = await load([side("lh"), side("rh", range(N - 1))]);
    expect([study.space.elements.length, study.dropped]).toEqual([
      4,
      [{ id: "sub-08", reason: "no value for 2 of 4 features" }],
    ]);
  });

  test("the row numbers that pandas saves are no feature", async () => {
    const rows = range(N).map((person) => [person, idOf(person), value(person, 0), value(person, 1)]);
    const study = await load([text("all.csv", [["", "id", "a", "b"], ...rows])]);
    expect([namesOf(study), codesOf(study)]).toEqual([["a", "b"], ["row-numbers"]]);
  });

  test("one table can hold the score too, which is then no feature", async () => {
    const rows = range(N).map((person) => [
      idOf(person),
      person,
      person % 2 ? "f" : "m",
      value(person, 0),
      value(person, 1),
    ]);
    const all = [text("all.csv", [["id", "score", "sex", "a", "b"], ...rows])];
    const study = await loadStudy({ maps: all, table: all }, { needs: ["score"] });
    expect([namesOf(study), codesOf(study)]).toEqual([
      ["a", "b"],
      ["model-columns", "text-columns"],
    ]);
  });
});

describe("surfaces", () => {
  const half = (person, side) => range(6).map((vertex) => (vertex === 5 && side ? 0 : value(person, vertex, side)));
  const files = range(N).flatMap((person) =>
    [1, 0].map((side) => overlay(`${idOf(person)}_hemi-${"LR"[side]}.func.gii`, half(person, side))),
  );
  const expected = range(N).map((person) => [...half(person, 0), ...half(person, 1).slice(0, 5)]);

  test("both hemispheres make one study, with each mesh on its own side", async () => {
    const study = await load(files, {}, { mesh: [octahedron("rh.surf.gii", 30), octahedron("lh.surf.gii", -30)] });
    expect(rowsOf(study)).toEqual(expected);
    expect(placeOf(study.space, 6)).toEqual({ structure: "right", vertex: 0, mm: [31, 0, 0] });
    expect(neighboursOf(study.space).links.length).toBe(24 + 16);
    expect(writeFeatures(study, "r", study.rows[0]).map((file) => file.name)).toEqual([
      "r_hemi-L.func.gii",
      "r_hemi-R.func.gii",
    ]);
  });

  test("two stacks do too", async () => {
    const stacks = [0, 1].map((side) =>
      overlay(`${"lr"[side]}h.all.func.gii`, ...range(N).map((person) => half(person, side))),
    );
    expect(rowsOf(await load(stacks, { byOrder: true }))).toEqual(expected);
  });

  test("a missing hemisphere or mesh is named", async () => {
    await expect(load(files.slice(1))).rejects.toMatchObject({ culprit: "sub-01_hemi-L.func.gii" });
    await expect(load(files, {}, { mesh: [octahedron("lh.surf.gii")] })).rejects.toThrow("right side");
  });
});
