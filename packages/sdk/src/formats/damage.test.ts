import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../errors.js";
import { describeFile } from "./describe-file.js";
import { elementCount } from "./layout.js";
import { formatOf } from "./names.js";
import { openMaps } from "./open-maps.js";
import { readArray } from "./read-array.js";
import { readMesh } from "./read-mesh.js";
import * as make from "./testing/files.js";

const { gz, mapsOf, pack, ramp, sourceIn } = make;
const runs = { seed: 3, numRuns: 50 };

const volumes = make.nifti({ shape: [3, 2, 2, 2] }, ramp(24));
const voxels = pack("Int16", ramp(12));
const numbers = make.npy("<f4", [2, 3], pack("Float32", ramp(6)), true);
const x = (name = "x") => make.matNumbers(name, [2, 3], ramp(6));
const spmMat = make.matV4("mat", [4, 4], [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 1, 1, 1]);
const points = make.dataArray([3, 3], ramp(9), { intent: "POINTSET", encoding: "ASCII" });
const triangle = make.dataArray([1, 3], [0, 1, 2], { intent: "TRIANGLE", type: "Int32", encoding: "Base64Binary" });

// The first file of each is the one that gets damaged. A checksum covers all the values of those marked `summed`.
const samples = [
  { files: { "a.nii": volumes } },
  { files: { "a.nii.gz": gz(volumes) }, summed: true },
  { files: { "b.hdr": make.niftiHeader({ magic: "ni1" }), "b.img": voxels } },
  { files: { "c.hdr": make.analyzeHeader(), "c.img": voxels } },
  { files: { "c.img": voxels, "c.hdr": make.analyzeHeader() } },
  { files: { "c.img.gz": gz(voxels), "c.hdr": make.analyzeHeader() }, summed: true },
  { files: { "d.mat": spmMat, "d.img": voxels, "d.hdr": make.analyzeHeader() }, open: "d.img" },
  { files: { "a.dscalar.nii": make.cifti([2, 3], make.scalarAxis(0, "p", "q") + make.denseAxis(1), ramp(6)) } },
  { files: { "a.pconn.nii": make.cifti([3, 3], make.parcelAxis("0,1"), [1, 2, 3, 2, 1, 4, 3, 4, 1]) } },
  { files: { "a.func.gii": make.gifti(make.dataArray([4], ramp(4)), make.dataArray([4, 2], ramp(8))) } },
  { files: { "a.surf.gii": make.gifti(points, triangle) } },
  { files: { "a+tlrc.HEAD": make.afniHead(), "a+tlrc.BRIK": make.afniBrik } },
  { files: { "a+tlrc.BRIK": make.afniBrik, "a+tlrc.HEAD": make.afniHead() } },
  { files: { "a.mgh": make.mgh([3, 2, 2, 1], ramp(12)) } },
  { files: { "a.mgz": gz(make.mgh([6, 1, 1, 2], ramp(12))) }, summed: true },
  { files: { "lh.curv": make.curv(ramp(5)) } },
  { files: { "lh.white": make.surface([0, 1, 2]) } },
  { files: { "lh.aparc.annot": make.annot(["unknown", "insula"]) } },
  { files: { "a.npy": numbers } },
  { files: { "stored.npz": make.npz({ "w.npy": numbers, "x.npy": numbers }, 0) }, summed: true },
  { files: { "deflated.npz": make.npz({ "w.npy": numbers, "x.npy": numbers }, 6) }, summed: true },
  { files: { "v4.mat": make.matV4("x", [2, 3], ramp(6)) } },
  { files: { "struct.mat": make.matV5(make.matStruct("s", "f", x(""), x(""))) }, array: "s.f" },
  { files: { "sparse.mat": make.matV5(make.matSparse("x")) } },
  { files: { "v7.mat": make.matV5(make.matCompressed(make.matText("t")), make.matCompressed(x())) }, summed: true },
  { files: { "cell.mat": make.matV5(make.matCompressed(make.matCell("x", x(""), x("")))) }, summed: true },
  { files: { "v73.mat": await make.matV73() }, array: "c" },
];

/** All that can be read from a file. Whatever comes back must at least agree with itself. */
async function readAll(source, array) {
  if (formatOf(source.name) === "mesh") return readMesh(source);
  if (formatOf(source.name) === "array") {
    const { shape, values } = await readArray(source, { array });
    expect(values.length).toBe(shape.reduce((product, side) => product * side, 1));
    return { shape, values };
  }
  const file = await openMaps(source);
  const maps = await mapsOf(file);
  expect(maps.map((map) => map.length)).toEqual(Array(file.count).fill(elementCount(file.layout)));
  return { layout: file.layout, maps };
}

function refusal(error) {
  if (!(error instanceof InputError)) throw error;
  return error;
}

describe.each(samples.map((sample) => [Object.keys(sample.files)[0], sample]))("%s", (name, sample) => {
  const { files, open = name, array = "x", summed } = sample;
  const intact = files[name];
  const sourceWith = (bytes) => sourceIn({ [open]: files[open], ...files, [name]: bytes });
  const outcomeOf = async (bytes) => {
    await describeFile(sourceWith(bytes)).catch(refusal);
    return readAll(sourceWith(bytes), array).catch(refusal);
  };

  test("reads the same in chunks of any size", async () => {
    const whole = await readAll(sourceWith(intact), array);
    for (const size of [1, 7, 64]) expect(await readAll(make.inChunks(sourceWith(intact), size), array)).toEqual(whole);
  });

  test("cut short, it is refused by name or gives the right values", async () => {
    const right = await readAll(sourceWith(intact), array);
    const property = fc.asyncProperty(fc.nat(intact.length - 1), async (length) => {
      const outcome = await outcomeOf(intact.subarray(0, length));
      if (outcome instanceof InputError) expect(outcome.message).toContain(name);
      else expect(outcome).toEqual(right);
    });
    await fc.assert(property, runs);
  });

  test(`corrupted, it is refused or gives ${summed ? "the right values" : "a whole result"}`, async () => {
    const right = await readAll(sourceWith(intact), array);
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 0x39, 0x7f, 0x80, 0xff));
    const changes = fc.array(fc.tuple(fc.nat(intact.length - 1), byte), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(fc.noBias(changes), async (edits) => {
      const bytes = intact.slice();
      for (const [at, value] of edits) bytes[at] = value;
      const outcome = await outcomeOf(bytes);
      if (outcome instanceof InputError) expect(outcome.fix).not.toBe("");
      else if (summed) expect(outcome).toEqual(right);
    });
    await fc.assert(property, runs);
  });
});
