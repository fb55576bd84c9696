import fc from "fast-check";
import { expect, test } from "vitest";
import { encodeNpy } from "./arrays/npy.js";
import { listArrays, readArray } from "./read-array.js";
import { sourceOf } from "./source.js";
import * as make from "./testing/files.js";

const { matCell, matCompressed, matNumbers, matStruct, matV5, npy, npz, pack, ramp } = make;
const byRows = [1, 3, 5, 2, 4, 6];
const x = (name) => matNumbers(name, [2, 3], ramp(6));
const fortran = npy(">i2", [2, 3], pack("Int16", ramp(6), false), true);

async function read(name, bytes, array) {
  const { shape, values } = await readArray(sourceOf(name, bytes), { array });
  return [shape, [...values]];
}

test.each([
  ["a.npy", fortran],
  ["stored.npz", npz({ "x.npy": fortran, "ids.npy": npy("<U1", [1], "a\0\0\0") }, 0)],
  ["deflated.npz", npz({ "x.npy": fortran }, 6)],
  ["v4.mat", make.matV4("x", [2, 3], ramp(6), false)],
  ["v5.mat", matV5(make.matText("note"), matNumbers("n", [1, 1], [9]), x("x"))],
  ["v7.mat", matV5(matCompressed(x("x")))],
])("the one array of %s comes row by row", async (name, bytes) => {
  expect(await read(name, bytes)).toEqual([[2, 3], byRows]);
});

test("a Fortran array of any shape comes in the order of its indices", async () => {
  const shapes = fc.array(fc.integer({ min: 1, max: 7 }), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(shapes, async (shape) => {
    // Each value is its own position in the file, and the last axis must run fastest.
    let expected = [0];
    let stride = 1;
    for (const side of shape) {
      expected = expected.flatMap((at) => ramp(side, 0).map((i) => at + i * stride));
      stride *= side;
    }
    expect(await read("a.npy", npy("<i4", shape, pack("Int32", ramp(stride, 0)), true))).toEqual([shape, expected]);
  });
  await fc.assert(property, { seed: 1 });
});

test("reads half floats", async () => {
  const [, values] = await read("a.npy", npy("<f2", [5], pack("Uint16", [0x3c00, 0xc500, 1, 0x7c00, 0x7e00])));
  expect(values).toEqual([1, -5, 2 ** -24, Number.POSITIVE_INFINITY, Number.NaN]);
});

test("what encodeNpy writes is aligned and reads back", async () => {
  const bytes = encodeNpy([3, 2], Float32Array.from(ramp(6)));
  expect([(bytes.length - 24) % 64, await read("a.npy", bytes)]).toEqual([0, [[3, 2], ramp(6)]]);
});

test("MATLAB members have dotted names, and equal ones stack", async () => {
  const bytes = matV5(matCompressed(matStruct("s", "f", x(""), x(""))), matCell("c", make.matText(""), x("")));
  expect((await listArrays(sourceOf("a.mat", bytes))).map(({ name }) => name)).toEqual([
    "s.1.f",
    "s.2.f",
    "s.f",
    "c.2",
  ]);
  expect(await read("a.mat", bytes, "s.f")).toEqual([
    [2, 2, 3],
    [...byRows, ...byRows],
  ]);
  await expect(read("a.mat", bytes)).rejects.toThrow("s.1.f (2 × 3)");
  await expect(read("a.mat", bytes, "c.1")).rejects.toThrow("holds text in c.1");
  await expect(read("a.mat", bytes, "S.F")).rejects.toThrow("Did you mean s.f?");
});

test("a sparse matrix is filled in", async () => {
  expect(await read("a.mat", matV5(make.matSparse("x")))).toEqual([
    [2, 2],
    [0, 6, 5, 0],
  ]);
});

test("v7.3 gives MATLAB's axis order", async () => {
  const bytes = await make.matV73();
  expect(await read("a.mat", bytes, "x")).toEqual([[2, 3], byRows]);
  expect(await read("a.mat", bytes, "c")).toEqual([
    [2, 2, 3],
    [...byRows, ...byRows],
  ]);
});

test.each([
  ["a.npy", npy("|O", [1], "pickle"), "pickled"],
  ["a.npy", npy("<f8", [1e5, 1e5], ""), "limit"],
  ["a.npy", npy("<f8", [1e4, 1e4], ""), "truncated"],
  ["design.mat", "/NumWaves 2\n/NumPoints 30\n", "FSL"],
  ["a.mat", matV5(ramp(40).reduce((inner, depth) => matCell(depth < 40 ? "" : "c", inner), x(""))), "nesting"],
])("%s is refused with the reason", async (name, bytes, reason) => {
  await expect(read(name, bytes)).rejects.toThrow(reason);
});
