import fc from "fast-check";
import { expect, test } from "vitest";
import { distanceMm } from "./place.js";
import { sphereBlock, spheresOf } from "./spheres.js";

const volume = (elements, shear = 0) => ({
  layout: {
    kind: "volume",
    grid: {
      shape: [6, 5, 4],
      oriented: true,
      affine: [
        [-2, shear, 0, 9],
        [0, 2, 0, 0],
        [0, 0, 3, 1],
        [0, 0, 0, 1],
      ],
    },
  },
  elements: Int32Array.from(elements),
});
const everyVoxel = Array.from({ length: 120 }, (_, voxel) => voxel);

function listed(space, radius, first = 0) {
  const count = space.elements.length - first;
  const { features, start, members } = sphereBlock(spheresOf(space, radius), first, count);
  return Array.from({ length: count }, (_, s) =>
    Array.from(members.subarray(start[s], start[s + 1]), (m) => features[m]),
  );
}

test("a sphere holds exactly the features within its radius, on any mask and from any first centre", () => {
  const cases = [
    fc.subarray(everyVoxel, { minLength: 4 }),
    fc.constantFrom(2, 3, 4.5, 6),
    fc.constantFrom(0, 1.5),
    fc.nat(3),
  ];
  fc.assert(
    fc.property(...cases, (elements, radius, shear, first) => {
      const space = volume(elements, shear);
      const all = elements.map((_, feature) => feature);
      const near = all.slice(first).map((centre) => all.filter((other) => distanceMm(space, centre, other) <= radius));
      expect(listed(space, radius, first)).toEqual(near);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("a disc follows a folded surface, and does not jump the gap", () => {
  // A ribbon folded back on itself: its ends are 0.5 mm apart in space and 6.5 mm apart along it.
  const spine = [
    [0, 0],
    [3, 0],
    [3, 0.5],
    [0, 0.5],
  ];
  const coordinates = Float32Array.from(spine.flatMap(([x, z]) => [x, 0, z, x, 1, z]));
  const triangles = Int32Array.from([0, 2, 4].flatMap((v) => [v, v + 1, v + 2, v + 1, v + 2, v + 3]));
  const vertices = Int32Array.from({ length: 8 }, (_, vertex) => vertex);
  const layout = { kind: "surface", parts: [{ structure: "left", vertexCount: 8, vertices }] };
  expect(listed({ layout, elements: vertices, meshes: [{ coordinates, triangles }] }, 3.6)[0]).toEqual([0, 1, 2, 4]);
  expect(() => spheresOf({ layout, elements: vertices }, 3)).toThrow(/--mesh/);
});

test("a radius below the voxel size, and features without positions, are refused", () => {
  expect(() => spheresOf(volume(everyVoxel), 1)).toThrow(/single voxel/);
  expect(() => spheresOf({ layout: { kind: "list", count: 1 }, elements: Int32Array.of(0) }, 6)).toThrow(
    /no positions/,
  );
});
