import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeFile } from "../../packages/sdk/src/formats/describe-file.js";
import { openMaps } from "../../packages/sdk/src/formats/open-maps.js";
import { listArrays, readArray } from "../../packages/sdk/src/formats/read-array.js";
import { readMesh } from "../../packages/sdk/src/formats/read-mesh.js";
import { readContents } from "../../packages/sdk/src/formats/readers.js";
import { fileSource } from "../../packages/sdk/src/node/sources.js";
import { data } from "./harness.js";

const { files } = JSON.parse(readFileSync(data("formats", "expected.json"), "utf8"));
const open = (path) => fileSource(data("formats", path));
const near = (value) => (value === null ? Number.NaN : expect.closeTo(value, 9 - Math.log10(1 + Math.abs(value))));

async function allOf(pieces) {
  const copies = [];
  for await (const piece of pieces) copies.push([...piece]);
  return copies;
}

async function expectArray(source, array, expected) {
  expect(await describeFile(source, { array })).toMatchObject({
    shape: expected.shape,
    min: near(expected.min),
    max: near(expected.max),
    sum: near(expected.sum),
    nanCount: expected.nan_count,
    ...(expected.affine && { affine: expected.affine.map((row) => row.map(near)) }),
  });
  const { arrays } = await readContents(source, {});
  const stored = arrays.find(({ name }) => name === array) ?? arrays[0];
  const values = (await allOf(stored.values())).flat();
  for (const { index, value } of expected.samples) {
    const slowestFirst = stored.rowMajor ? [...index.keys()] : [...index.keys()].reverse();
    expect(values[slowestFirst.reduce((at, axis) => at * stored.shape[axis] + index[axis], 0)]).toEqual(near(value));
  }
}

const images = Object.keys(files).filter((path) => !path.startsWith("tables/") && !path.endsWith("testfile3.mat"));

test.each(images)("%s gives its listed values", async (path) => {
  const source = await open(path);
  const { arrays, darrays } = files[path];
  const listed = arrays ? Object.entries(arrays) : darrays?.map((array, index) => [`${index + 1}`, array]);
  for (const [name, expected] of listed ?? [[undefined, files[path]]]) await expectArray(source, name, expected);
});

test("the members of a v7.3 struct array, listed by their HDF5 paths, are reached by their MATLAB names", async () => {
  const source = await open("mat/testfile3.mat");
  const members = { A: "raw1.1.HSmooth", B: "raw1.2.HSmooth", C: "raw1.3.HSmooth", D: "raw1.4.HSmooth" };
  for (const [path, name] of Object.entries(members)) {
    await expectArray(source, name, files["mat/testfile3.mat"].arrays[`#refs#/${path}`]);
  }
});

test.each(images.filter((path) => /dscalar|pscalar|ptseries|dlabel/.test(path)))("%s opens as maps", async (path) => {
  const file = await openMaps(await open(path));
  const maps = await allOf(file.maps());
  expect([maps.length, maps[0].length]).toEqual(files[path].shape);
  for (const { index, value } of files[path].samples) expect(maps[index[0]][index[1]]).toBe(value);
  expect(file.mapNames).toEqual(files[path].axes[0].first_names);
});

test("a pconn opens as the edges of its lower triangle", async () => {
  const file = await openMaps(await open("cifti/example.pconn.nii"));
  const [edges] = await allOf(file.maps());
  expect(edges).toHaveLength((156 * 155) / 2);
  expect(edges[(73 * 72) / 2 + 49]).toBe(files["cifti/example.pconn.nii"].samples[2].value);
});

test("surface files know their hemisphere", async () => {
  const mesh = await readMesh(await open("gifti/pial_left.gii.gz"));
  expect([mesh.structure, mesh.coordinates.length, mesh.triangles.length]).toEqual(["left", 3 * 10242, 3 * 20480]);
  const { layout } = await openMaps(await open("mgh/lh.curv.fwhm10.fsaverage.mgz"));
  expect(layout.parts.map((part) => [part.structure, part.vertexCount])).toEqual([["left", 163842]]);
});

test("MATLAB struct arrays of RDMs equal their NumPy conversions", async () => {
  const mat = await fileSource(data("kriegeskorte92", "92_modelRDMs.mat"));
  const { name } = (await listArrays(mat)).find(({ shape }) => shape.join() === "8,92,92");
  const converted = await readArray(await fileSource(data("kriegeskorte92", "models.npy")));
  expect((await readArray(mat, { array: name })).values).toEqual(converted.values);
});
