import { describe, expect, test } from "vitest";
import { describeFile } from "./describe-file.js";
import { elementCount } from "./layout.js";
import { openMaps } from "./open-maps.js";
import { readMesh } from "./read-mesh.js";
import * as make from "./testing/files.js";

const { cifti, dataArray, gifti, gz, mapsOf, pack, ramp, sourceIn } = make;
const open = (files) => openMaps(sourceIn(files));
const dscalar = cifti([2, 3], make.scalarAxis(0, "p", "q") + make.denseAxis(1), ramp(6));
const pconn = (values) => cifti([3, 3], make.parcelAxis("0,1"), values);
const symmetric = [0, 1, 2, 1, 0, 3, 2, 3, 0];
const afni = { "a+tlrc.HEAD": make.afniHead(), "a+tlrc.BRIK.gz": gz(make.afniBrik) };
const nodes = dataArray([2], [3, 8], { intent: "NODE_INDEX", type: "Int32" });

test.each([
  ["r.nii.gz", { "a.nii": make.nifti() }],
  ["r.dscalar.nii", { "a.dscalar.nii": dscalar }],
  ["r.pscalar.nii", { "a.pscalar.nii": cifti([1, 3], make.scalarAxis(0, "p") + make.parcelAxis(1), ramp(3)) }],
  ["r.pconn.nii", { "a.pconn.nii": pconn(symmetric) }],
  ["r.shape.gii", { "rh.a.shape.gii": gifti(dataArray([4], ramp(4))) }],
  ["r.func.gii", { "sparse.gii": gifti(nodes, dataArray([2], ramp(2))) }],
  ["r+tlrc.HEAD", afni],
  ["r.mgz", { "a.mgz": gz(make.mgh([3, 2, 2, 2], ramp(24))) }],
  ["r.curv", { "a.thickness": make.curv(ramp(4)) }],
])("results written as %s read back in the same layout", async (name, files) => {
  const file = await open(files);
  const values = new Float32Array(elementCount(file.layout)).map((_, i) => (i ? i / 4 : Number.NaN));
  const written = {};
  for (const artefact of file.write("r", values)) written[artefact.name] = await artefact.bytes();
  const result = await open(written);
  expect([result.name, result.layout, await mapsOf(result)]).toEqual([name, file.layout, [[...values]]]);
  await expect(file.write("r", values.subarray(1)).at(-1).bytes()).rejects.toThrow(RangeError);
});

describe("CIFTI", () => {
  test("gathers each map, with its parts in matrix order", async () => {
    const file = await open({ "a.dscalar.nii": dscalar });
    expect([file.mapNames, await mapsOf(file)]).toEqual([
      ["p", "q"],
      [
        [1, 3, 5],
        [2, 4, 6],
      ],
    ]);
    expect(file.layout.parts).toEqual([
      { structure: "right", vertexCount: 5, vertices: Int32Array.of(1, 4) },
      { structure: "thalamus_left", voxels: Int32Array.of(8) },
    ]);
  });

  test("reads a transposed file", async () => {
    const file = await open({ "a.nii": cifti([3, 2], make.denseAxis(0) + make.scalarAxis(1, "p", "q"), ramp(6)) });
    expect(await mapsOf(file)).toEqual([ramp(3), ramp(3, 4)]);
  });

  test("a pconn is its lower triangle, and must be symmetric", async () => {
    expect(await mapsOf(await open({ "a.pconn.nii": pconn(symmetric) }))).toEqual([[1, 2, 3]]);
    await expect(mapsOf(await open({ "a.pconn.nii": pconn(ramp(9)) }))).rejects.toThrow("between b and a");
  });

  test("a dense connectome is described but holds no maps, and CIFTI-1 is refused", async () => {
    const dconn = { "a.dconn.nii": cifti([3, 3], make.denseAxis("0,1"), ramp(9)) };
    expect(await describeFile(sourceIn(dconn))).toMatchObject({ shape: [3, 3], sum: 45 });
    await expect(open(dconn)).rejects.toThrow("does not hold maps");
    await expect(open({ "old.nii": cifti([3, 3], "", ramp(9), "1.0") })).rejects.toThrow("-cifti-version-convert");
  });
});

describe("GIFTI", () => {
  test.each(["ASCII", "Base64Binary", "GZipBase64Binary"])(
    "reads a matrix in %s, in either order",
    async (encoding) => {
      const read = async (options) =>
        mapsOf(await open({ "a.gii": gifti(dataArray([3, 2], ramp(6), { encoding, ...options })) }));
      expect(await read({ order: "Row", little: false })).toEqual([
        [1, 3, 5],
        [2, 4, 6],
      ]);
      expect(await read({ order: "Column" })).toEqual([ramp(3), ramp(3, 4)]);
    },
  );

  test("takes external data from its own folder only", async () => {
    const attributes = 'ExternalFileName="../../a.dat" ExternalFileOffset="4"';
    const files = { "a.gii": gifti(dataArray([2], [], { encoding: "ExternalFileBinary", attributes })) };
    expect(await mapsOf(await open({ ...files, "a.dat": pack("Float32", ramp(3)) }))).toEqual([[2, 3]]);
    await expect(open({ ...files, "../../a.dat": pack("Float32", ramp(3)) })).rejects.toMatchObject({
      code: "missing-file",
    });
  });

  test("its metadata outranks its name, and labels are kept", async () => {
    const side = "<MetaData><MD><Name>AnatomicalStructurePrimary</Name><Value>CortexRight</Value></MD></MetaData>";
    const table = '<LabelTable><Label Key="2"><![CDATA[a<b]]></Label></LabelTable>';
    const file = await open({
      "lh.gii": gifti(side, table, dataArray([2], [2, 0], { intent: "LABEL", type: "Int32" })),
    });
    expect(file).toMatchObject({ labels: new Map([[2, "a<b"]]), warnings: [{ code: "hemisphere-conflict" }] });
    expect(file.layout.parts[0].structure).toBe("right");
  });

  test("refuses deep nesting, and an array that inflates past its size", async () => {
    await expect(open({ "a.gii": gifti("<a>".repeat(50_000)) })).rejects.toMatchObject({ code: "too-large" });
    await expect(open({ "a.gii": gifti(dataArray([2], ramp(9000))) })).rejects.toMatchObject({ culprit: "a.gii" });
  });
});

test("AFNI sub-bricks have their own types, scales and names, on axes in any order", async () => {
  const file = await open(afni);
  expect([file.mapNames, await mapsOf(file)]).toEqual([
    ["sub-1", "sub-2"],
    [ramp(6).map((value) => value / 2), ramp(6)],
  ]);
  expect(file.layout.grid.affine.flat()).toEqual([0, 0, -4, -30, 2, 0, 0, -10, 0, 3, 0, 20, 0, 0, 0, 1]);
});

describe("FreeSurfer", () => {
  test("an MGH volume is placed by its centre, and a single row is a surface", async () => {
    const { layout } = await open({ "a.mgh": make.mgh([3, 2, 2, 1], ramp(12)) });
    expect(layout.grid.affine.flat()).toEqual([-2, 0, 0, 8, 0, 0, 2, 4, 0, -2, 0, 9, 0, 0, 0, 1]);
    const overlay = await open({ "rh.a.mgh": make.mgh([6, 1, 1, 2], ramp(12)) });
    expect(overlay).toMatchObject({ count: 2, layout: { parts: [{ structure: "right", vertexCount: 6 }] } });
  });

  test("zero in an annot is never a real region", async () => {
    const read = async (names) => {
      const file = await open({ "lh.a.annot": make.annot(names) });
      return (await mapsOf(file))[0].map((value) => value && file.labels.get(value));
    };
    expect(await read(["unknown", "insula"])).toEqual([0, "insula", 0]);
    expect(await read(["cuneus", "insula"])).toEqual(["cuneus", "insula", 0]);
  });

  test("reads a surface, whose triangles must use its own vertices", async () => {
    const read = (corners) => readMesh(sourceIn({ "lh.white": make.surface(corners) }));
    const mesh = { coordinates: Float32Array.from(ramp(9)), triangles: Int32Array.of(2, 1, 0), structure: "left" };
    expect(await read([2, 1, 0])).toEqual(mesh);
    await expect(read([0, 1, 3])).rejects.toMatchObject({ code: "damaged-file" });
  });
});

test("a description ignores NaN and counts it", async () => {
  const described = (values) => describeFile(sourceIn({ "lh.curv": make.curv(values) }));
  expect(await described([-1, Number.NaN, 4])).toMatchObject({ min: -1, max: 4, sum: 3, nanCount: 1, affine: null });
  expect(await described([Number.NaN])).toMatchObject({ min: null, max: null, sum: 0 });
});
