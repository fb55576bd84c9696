import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeFile } from "../describe-file.js";
import { openMaps } from "../open-maps.js";
import { sourceOf } from "../source.js";
import * as make from "../testing/files.js";
import { qformAffine, qformOf } from "./qform.js";
import { encodeNifti } from "./write.js";

const { gz, mapsOf, nifti, pack, ramp, SFORM, sourceIn } = make;
const open = (bytes, name = "a.nii") => openMaps(sourceOf(name, bytes));
const rowsOf = (file) => file.layout.grid.affine.slice(0, 3).flat();
const written = async (file) => gunzipSync(await file.write("r", new Float32Array(12))[0].bytes());

describe("NIfTI", () => {
  test.each(["Uint8", "Int8", "Int16", "Uint16", "Int32", "BigInt64", "Float32", "Float64"])(
    "scales %s in either byte order",
    async (type) => {
      for (const little of [true, false]) {
        const file = await open(nifti({ type, little, more: [[112, "Float32", [0.5, -1]]] }));
        expect(await mapsOf(file)).toEqual([ramp(12).map((value) => value / 2 - 1)]);
      }
    },
  );

  test("streams a stack whose volumes straddle the inflater's buffers, and can do so twice", async () => {
    const grid = { shape: [101, 99, 53], affine: (await open(nifti())).layout.grid.affine, oriented: true };
    const length = 101 * 99 * 53;
    const values = new Int32Array(length * 5).map((_, i) => i >> 9);
    const file = await open(gz(encodeNifti(grid, values, 5)), "a.nii.gz");
    for (const _ of [1, 2]) {
      let at = 0;
      for await (const map of file.maps()) {
        expect(map.every((value, i) => value === values[at + i])).toBe(true);
        at += map.length;
      }
      expect(at).toBe(values.length);
    }
  });

  test("gzip is known by its content, whatever the name", async () => {
    expect(await mapsOf(await open(gz(nifti()), "a.NII"))).toEqual([ramp(12)]);
    expect(await mapsOf(await open(nifti(), "a.nii.gz"))).toEqual([ramp(12)]);
  });

  test("a bad checksum is found before the only map is handed over", async () => {
    const packed = gz(nifti({ shape: [40, 40, 40] }, ramp(64_000)));
    packed[packed.length - 5] ^= 1;
    const first = (await open(packed, "a.nii.gz")).maps()[Symbol.asyncIterator]().next();
    await expect(first).rejects.toMatchObject({ code: "damaged-file", culprit: "a.nii.gz" });
  });

  test("a header that claims too much is refused on opening", async () => {
    await expect(open(gz(nifti({ shape: [500, 500, 500] })))).rejects.toMatchObject({ code: "truncated-file" });
    await expect(open(nifti({ shape: [30_000, 30_000, 9] }))).rejects.toMatchObject({ code: "too-large" });
  });

  test("says what is wrong with colours and with a placeholder", async () => {
    await expect(open(make.niftiHeader({ type: 128 }))).rejects.toThrow("holds colours");
    await expect(open("version https://git-lfs.github.com/spec/v1\n")).rejects.toThrow("git lfs pull");
  });

  test("a qform and sform of opposite hands can be described but not analysed", async () => {
    const source = sourceOf("flipped.nii", nifti({ codes: [1, 4] }));
    await expect(openMaps(source)).rejects.toMatchObject({ code: "handedness-conflict", culprit: "flipped.nii" });
    expect((await describeFile(source)).warnings).toMatchObject([{ code: "handedness-conflict" }]);
  });

  test("an empty sform gives way to the qform", async () => {
    const file = await open(nifti({ codes: [1, 1], sform: [], pixdim: [-1, 2, 3, 4] }));
    expect(rowsOf(file)).toEqual([2, 0, 0, 0, 0, 3, 0, 0, 0, 0, -4, 0]);
    expect(file.warnings).toMatchObject([{ code: "unusable-affine" }]);
  });

  test("metres become millimetres, unless they can only have been millimetres", async () => {
    const inMetres = (sform) => open(nifti({ sform, more: [[123, "Uint8", [1]]] }));
    expect(rowsOf(await inMetres(SFORM.map((mm) => mm / 1000)))).toEqual(SFORM.map((mm) => expect.closeTo(mm, 4)));
    expect(rowsOf(await inMetres(SFORM))).toEqual(SFORM);
  });

  test("results keep the space code, and claim none where there was none", async () => {
    const codes = (bytes) => [bytes.readInt16LE(252), bytes.readInt16LE(254)];
    expect(codes(await written(await open(nifti())))).toEqual([4, 4]);
    expect(codes(await written(await open(nifti({ codes: [0, 0] }))))).toEqual([0, 0]);
  });

  test("any rotation survives the trip through a qform, and a shear gets none", () => {
    const term = fc.integer({ min: -5, max: 5 });
    const property = fc.property(fc.tuple(term, term, term, term), fc.constantFrom(1, -1), (terms, hand) => {
      fc.pre(terms.some(Boolean));
      const [, ...bcd] = terms.map((value) => value / Math.hypot(...terms));
      const affine = qformAffine([...bcd, 1, 2, 3], [1, 2, 3], hand);
      expect(qformAffine(qformOf(affine), [1, 2, 3], hand).flat()).toEqual(
        affine.flat().map((v) => expect.closeTo(v, 6)),
      );
    });
    fc.assert(property, { seed: 1 });
    expect(
      qformOf([
        [1, 0.2, 0, 0],
        [0, 1, 0, 0],
        [0, 0, 1, 0],
      ]),
    ).toBeUndefined();
  });
});

describe("Analyze", () => {
  const pair = {
    "a.IMG": pack("Int16", ramp(12)),
    "a.hdr": make.analyzeHeader([
      [253, "Int16", [2, 1, 2]],
      [112, "Float32", [2]],
    ]),
  };
  const matrix = [5, 0, 0, 0, 0, 6, 0, 0, 0, 0, 7, 0, -10, -12, -14, 1];
  const openWith = (more, options) => openMaps(sourceIn({ ...pair, ...more }), options);

  test("takes SPM's origin and scale, and claims no side", async () => {
    const file = await openWith({});
    expect(await mapsOf(file)).toEqual([ramp(12).map((value) => 2 * value)]);
    expect(rowsOf(file)).toEqual([-2, 0, 0, 2, 0, 3, 0, 0, 0, 0, 4, -4]);
    expect(await describeFile(sourceIn(pair))).toMatchObject({ format: "Analyze", affineAssumed: true });
  });

  test.each([
    ["left", -2],
    ["right", 2],
  ])("analyzeX %s sets the side", async (analyzeX, step) => {
    const { affine, oriented } = (await openWith({}, { analyzeX })).layout.grid;
    expect([affine[0], oriented]).toEqual([[step, 0, 0, -step], true]);
  });

  test("an SPM .mat outranks analyzeX, and says so", async () => {
    const file = await openWith({ "a.mat": make.matV4("mat", [4, 4], matrix, false) }, { analyzeX: "left" });
    expect(rowsOf(file)).toEqual([5, 0, 0, -5, 0, 6, 0, -6, 0, 0, 7, -7]);
    expect(file.warnings).toMatchObject([{ code: "analyze-x-ignored" }]);
  });

  test("SPM99's M gives the position but not the side", async () => {
    const { affine, oriented } = (await openWith({ "a.mat": make.matV4("M", [4, 4], matrix) })).layout.grid;
    expect([affine[0], oriented]).toEqual([[-5, 0, 0, 5], false]);
  });

  test("voxels that begin like gzip are still voxels", async () => {
    const [[first]] = await mapsOf(await openWith({ "a.IMG": pack("Uint16", [0x8b1f, ...ramp(11, 8)]) }));
    expect(first).toBe(2 * (0x8b1f - 0x10000));
  });

  test("names the missing half of a pair", async () => {
    await expect(open(pair["a.IMG"], "d/a.img")).rejects.toMatchObject({ code: "missing-file", culprit: "d/a.hdr" });
  });
});
