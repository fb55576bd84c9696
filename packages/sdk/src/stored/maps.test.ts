import fc from "fast-check";
import { expect, test } from "vitest";
import { sourceOf } from "../formats/source.js";
import { decodeMaps, encodeMaps } from "./maps.js";

test("maps come back as they were stored, meshes and missing values included", () =>
  fc.assert(
    fc.asyncProperty(
      fc.float32Array({ maxLength: 40 }),
      fc.int32Array(),
      fc.string(),
      async (values, triangles, structure) => {
        const elements = Int32Array.from(values.keys());
        const part = { structure, vertexCount: values.length, vertices: elements };
        const space = {
          layout: { kind: "surface", parts: [part] },
          elements,
          meshes: [undefined, { coordinates: values, triangles }],
        };
        const maps = { space, layers: { r: values } };
        expect(await decodeMaps(sourceOf("maps.truer", await encodeMaps(maps)))).toStrictEqual(maps);
      },
    ),
    { seed: 1, numRuns: 50 },
  ));

test("layers that do not fit their space are refused", async () => {
  const maps = {
    space: { layout: { kind: "list", count: 2 }, elements: Int32Array.of(0, 1) },
    layers: { r: new Float32Array(3) },
  };
  await expect(decodeMaps(sourceOf("maps.truer", await encodeMaps(maps)))).rejects.toThrow("maps.truer is damaged");
});
