import fc from "fast-check";
import { expect, test } from "vitest";
import { withKernel } from "../engine/local.js";
import { soleLosses } from "./reading/coverage.js";
import { copyValues } from "./reading/packed.js";
import { createPacker } from "./reading/packer.js";
import { elementsOf, heldByAtLeast, intersect, runsOf, subtract, unite, wholeRange } from "./runs.js";
import { range } from "./testing/files.js";

const SIZE = 40;
const set = fc.subarray(range(SIZE));
const where = (holds) => runsOf(range(SIZE).filter(holds));

test("runs combine as sets do", () => {
  fc.assert(
    fc.property(set, set, set, (a, b, c) => {
      const [ra, rb, rc] = [a, b, c].map(runsOf);
      const holders = (i) => [a, b, c].filter((each) => each.includes(i));
      expect([...elementsOf(ra)]).toEqual(a);
      expect(intersect(ra, rb)).toEqual(where((i) => a.includes(i) && b.includes(i)));
      expect(unite(ra, rb)).toEqual(where((i) => a.includes(i) || b.includes(i)));
      expect(subtract(ra, rb)).toEqual(where((i) => a.includes(i) && !b.includes(i)));
      expect(heldByAtLeast([ra, rb, rc], 2)).toEqual(where((i) => holders(i).length >= 2));
      const alone = (own) => range(SIZE).filter((i) => holders(i).length === 2 && !own.includes(i)).length;
      expect(soleLosses([ra, rb, rc])).toEqual([a, b, c].map(alone));
    }),
    { seed: 1 },
  );
});

const stretch = fc.tuple(
  fc.constantFrom(0, -0, 1, -3, 100, 0.25, Number.NaN, Infinity),
  fc.integer({ min: 1, max: 70 }),
);
const types = [Uint8Array, Int8Array, Uint16Array, Int16Array, Uint32Array, Int32Array, Float32Array, Float64Array];

test.each(types)("packing loses nothing of a %o", (type) =>
  withKernel((kernel) => {
    const packer = createPacker(kernel);
    const property = fc.property(fc.array(stretch, { minLength: 1 }), fc.boolean(), (stretches, isMasked) => {
      const map = type.from(stretches.flatMap(([value, length]) => Array(length).fill(value)));
      const kept = range(map.length).filter((i) => !isMasked || i % 37 < 30);
      const packed = packer.pack(map, { kind: "list", count: map.length }, isMasked ? runsOf(kept) : undefined);
      const back = new Float32Array(map.length);
      copyValues(packed, wholeRange(map.length), back);
      const expected = Float32Array.from(map, (value, i) => (kept.includes(i) && Number.isFinite(value) && value) || 0);
      expect(back).toEqual(expected);
      expect([...elementsOf(packed.gaps)]).toEqual(kept.filter((i) => !Number.isFinite(map[i])));
    });
    fc.assert(property, { seed: 2, numRuns: 40 });
  }),
);
